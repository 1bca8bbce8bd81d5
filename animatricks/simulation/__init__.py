"""Who does what, and when: from a Scene to each character's Performance."""

from animatricks.simulation.cast import animal_body
from animatricks.simulation.crowd_sampling import drawn
from animatricks.simulation.locked import Locked, pinned
from animatricks.simulation.performance import Performance, Read, WorldDelta
from animatricks.simulation.plan_choice import PlannedDirective, plan_scene
from animatricks.simulation.repertoire import Repertoire, load_repertoire
from animatricks.simulation.reservations import Claim, slot_claims
from animatricks.simulation.scheduler import Scheduler, Staged, stage
from animatricks.simulation.session import Session
from animatricks.simulation.setup import Setup, empty_set, located, set_up
from animatricks.simulation.spawning import warn_of_move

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
