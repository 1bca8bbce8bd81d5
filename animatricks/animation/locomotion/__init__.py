"""Root motion, footsteps and foot locks."""

from animatricks.animation.locomotion.braking import (
    REACTING,
    braked,
    corner_of,
    first_direction,
    joined,
    overlaps,
    revised,
    slowing_time,
)
from animatricks.animation.locomotion.foot_lock import held_foot, holding
from animatricks.animation.locomotion.foot_paths import RATE, FootPath, sole_points
from animatricks.animation.locomotion.footsteps import Footprint, Footstep, home_print
from animatricks.animation.locomotion.locomotion_curves import (
    LocomotionCurves,
    knee_relief,
    pelvis_drop,
    solve_curves,
)
from animatricks.animation.locomotion.resuming import WARM_UP, ShownSteps, offset_left, solving_grid
from animatricks.animation.locomotion.rides import carriage, rides_in
from animatricks.animation.locomotion.root_motion import (
    ground_path,
    leftwards,
    pivot_time,
    polyline_length,
    root_heading,
    root_position,
    rounding_for,
    sample_root,
    slowed,
    timetable,
    top_speed,
    travel_time,
)
from animatricks.animation.locomotion.stairs import carried_height, slow_stretches
from animatricks.animation.locomotion.transitions import MIDDLE, deviations, fitted, frailty, transition_seconds
from animatricks.animation.locomotion.walker import usual_step

__all__ = [
    "MIDDLE",
    "RATE",
    "REACTING",
    "WARM_UP",
    "FootPath",
    "Footprint",
    "Footstep",
    "LocomotionCurves",
    "ShownSteps",
    "braked",
    "carriage",
    "carried_height",
    "corner_of",
    "deviations",
    "first_direction",
    "fitted",
    "frailty",
    "ground_path",
    "held_foot",
    "holding",
    "home_print",
    "joined",
    "knee_relief",
    "leftwards",
    "offset_left",
    "overlaps",
    "pelvis_drop",
    "pivot_time",
    "polyline_length",
    "revised",
    "rides_in",
    "root_heading",
    "root_position",
    "rounding_for",
    "sample_root",
    "slow_stretches",
    "slowed",
    "slowing_time",
    "sole_points",
    "solve_curves",
    "solving_grid",
    "timetable",
    "top_speed",
    "transition_seconds",
    "travel_time",
    "usual_step",
]
