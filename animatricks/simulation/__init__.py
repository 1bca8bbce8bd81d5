"""Who does what, and when: from a Scene to each character's Performance."""

from animatricks.simulation.locked import Locked, pinned
from animatricks.simulation.opening.cast import animal_body
from animatricks.simulation.opening.crowd_sampling import drawn
from animatricks.simulation.opening.repertoire import Repertoire, load_repertoire
from animatricks.simulation.opening.setup import Setup, empty_set, located, set_up
from animatricks.simulation.opening.spawning import warn_of_move
from animatricks.simulation.performance import Performance, Read, WorldDelta
from animatricks.simulation.plan_choice import PlannedDirective, plan_scene
from animatricks.simulation.reservations import Claim, slot_claims
from animatricks.simulation.scheduler import Scheduler, Staged, stage
from animatricks.simulation.session import Session

__all__ = [
    "Claim",
    "Locked",
    "Performance",
    "PlannedDirective",
    "Read",
    "Repertoire",
    "Scheduler",
    "Session",
    "Setup",
    "Staged",
    "WorldDelta",
    "animal_body",
    "drawn",
    "empty_set",
    "load_repertoire",
    "located",
    "pinned",
    "plan_scene",
    "set_up",
    "slot_claims",
    "stage",
    "warn_of_move",
]
