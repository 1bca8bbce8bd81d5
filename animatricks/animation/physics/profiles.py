"""Tuning for the simulated figure. Its joints' limits, strengths and gains are the table in `anatomy`.

A length in "legs" is a multiple of the leg's length. A "blur" is a Gaussian's standard deviation.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class RagdollProfile:
    """The figure's mass, collision shapes and friction."""

    body_mass_index: float = 22.9  # 70 kg at 1.75 m
    armature: float = 0.01  # kg·m² added to each hinge, at that size
    least_extent: float = 0.06  # legs: the size of a link, for its inertia
    most_extent: float = 0.55  # legs
    least_hull: float = 0.012  # legs, half the side of the smallest collision shape
    sole_depth: float = 0.012  # legs of the foot's skin that the flat sole replaces
    sole_half_width: float = 0.42  # share of the foot's width
    sole_length: float = 0.93  # share of the foot's length
    grip: float = 1.0  # friction of soles and palms
    cloth: float = 0.55  # friction of the rest
    set_friction: float = 0.3  # a contact takes the greater of its two frictions
    contact_spring: tuple[float, float] = (0.012, 1)  # MuJoCo's `solref`: seconds, and a damping ratio
    limit_spring: tuple[float, float] = (0.01, 1)  # likewise, at a joint's limit
    ground_cell: float = 0.05  # metres between the heights of uneven ground
    overlap: float = 0.003  # metres: links that start deeper in each other may pass through
    limp: float = 0.1  # the stiffness of a figure that no controller will take
    impact_blur: float = 0.03  # seconds; flesh and clothes take the edge off an impact
    arm_blur: float = 0.045  # seconds; an arm that was pinned by the floor would whip round as it comes free


@dataclass(frozen=True)
class SupervisorProfile:
    """When a simulation is over."""

    longest: float = 20.0  # seconds, when it is left to the controllers to finish
    push_lasts: float = 0.2  # seconds
    settling: float = 2.0  # seconds for which a figure that no controller will take is left to come to rest
    rest_speed: float = 0.01  # of the centre of mass, over √(g · leg)
    standing_height: float = 0.8  # legs, of the centre of mass


@dataclass(frozen=True)
class BalanceProfile:
    """Standing, and the catch step."""

    sole_side: float = 0.13  # share of the foot's length, from the sole's middle, that can bear weight
    sole_heel: float = 0.37  # likewise, backwards
    sole_toes: float = 0.46  # and forwards
    bearing_height: float = 0.01  # metres: a sole that is lower counts as support
    lifted_height: float = 0.004  # metres: a followed animation's foot that has risen further bears no weight
    friction: float = 0.55  # that the solve counts on
    safe_edge: float = 0.85  # share of the way to a sole's edge; weight on the edge itself tips the foot
    eagerness: float = 1.0  # times as far again as the capture point has strayed that the weight is put
    overstep: float = 1.05  # times as far as the capture point that a step goes
    step_lift: float = 0.045  # legs
    longest_step: float = 0.75  # legs
    narrowest_step: float = 0.14  # legs between the feet
    step_widening: float = 0.045  # legs
    straightest: float = 0.995  # legs from hip to ankle


@dataclass(frozen=True)
class TaskWeights:
    """The inverse dynamics' objectives. A pair is a weight, and a natural frequency in radians a second."""

    dynamics: float = 100.0  # the equations of motion
    over_feet: float = 1.7  # the centre of pressure
    even_load: float = 0.05  # spreads the weight over the soles' corners
    planted: tuple[float, float] = (10.0, 15.0)  # a standing foot stays put
    flat: tuple[float, float] = (2.8, 15.0)  # and flat
    swing: tuple[float, float] = (2.0, 24.0)  # a stepping foot follows its path
    swing_level: tuple[float, float] = (0.3, 20.0)  # and stays level
    height: tuple[float, float] = (2.0, 12.0)  # of the pelvis
    pelvis: tuple[float, float] = (0.7, 12.0)  # its rotation
    trunk: tuple[float, float] = (0.5, 14.0)  # the pose above the legs
    legs: tuple[float, float] = (0.03, 10.0)  # the pose of a leg that stands or steps
    free_leg: tuple[float, float] = (0.5, 14.0)  # the pose of a leg that does neither


@dataclass(frozen=True)
class DragProfile:
    """Cleaning up feet that the simulation drags."""

    speeds: tuple[float, float] = (0.015, 0.08)  # metres a second over which a foot comes to count as dragged
    window: float = 0.25  # seconds for which it then counts
    blur: float = 0.06  # seconds
    choice_blur: float = 0.04  # seconds, in choosing the foot to hold
    fade: float = 0.15  # seconds at either end of the simulation
    clearance: float = 0.035  # legs by which a dragged foot is lifted
    most_held: float = 0.06  # legs by which a held foot may lag
    # legs from the lower ankle up to the hips, over which a body counts as upright
    upright: tuple[float, float] = (0.6, 0.8)


RAGDOLL = RagdollProfile()
SUPERVISOR = SupervisorProfile()
BALANCE = BalanceProfile()
TASKS = TaskWeights()
DRAG = DragProfile()
