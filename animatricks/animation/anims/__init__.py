"""Anims: `seq`, `par`, `repeat` and the moves that they hold, each laid out from a CharacterState into a Timeline."""

from animatricks.animation.anims.breaking_off import broken_off, restoring, with_rivals
from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import (
    Anim,
    Faster,
    Lasting,
    Later,
    Masked,
    Par,
    Repeat,
    Seq,
    Using,
    Wait,
)
from animatricks.animation.anims.fitted_gesture import MakeGesture
from animatricks.animation.anims.follow_through import FollowThrough, giving_way, is_above_the_feet
from animatricks.animation.anims.gestures import lay_out_gesture, overlaid
from animatricks.animation.anims.guiding import GUIDE_KEYS, GUIDE_STRIDE, guided_hand, guided_move
from animatricks.animation.anims.idle_choice import ChooseIdlePose
from animatricks.animation.anims.manner import InManner, manner_span
from animatricks.animation.anims.moves import (
    AssumePosture,
    FollowPath,
    PlaceObject,
    PlayClip,
    RotateTo,
    is_sidled,
    way_from,
)
from animatricks.animation.anims.presence import Appear, Vanish, in_the_wings, presence_span
from animatricks.animation.anims.reach_clearance import trunk_clearance
from animatricks.animation.anims.reach_planning import plan_assist
from animatricks.animation.anims.reaching import AtRest, MoveHandle, ReleaseHandle
from animatricks.animation.anims.running_on import RunOn, ahead_of_rest, root_free_at, root_moves, without_idle_turns
from animatricks.animation.anims.solids import Solid, Solids
from animatricks.animation.anims.warping import Beneath, HandsAbove, PlayBetween, Warped, swept_points
from animatricks.animation.anims.weight_shift import ShiftWeight, imbalance, weighing

__all__ = [
    "GUIDE_KEYS",
    "GUIDE_STRIDE",
    "Anim",
    "Appear",
    "AssumePosture",
    "AtRest",
    "Beneath",
    "CharacterState",
    "ChooseIdlePose",
    "Faster",
    "FollowPath",
    "FollowThrough",
    "HandsAbove",
    "InManner",
    "Lasting",
    "Later",
    "MakeGesture",
    "Masked",
    "MoveHandle",
    "Par",
    "PlaceObject",
    "PlayBetween",
    "PlayClip",
    "ReleaseHandle",
    "Repeat",
    "RotateTo",
    "RunOn",
    "Seq",
    "ShiftWeight",
    "Solid",
    "Solids",
    "Using",
    "Vanish",
    "Wait",
    "Warped",
    "ahead_of_rest",
    "broken_off",
    "giving_way",
    "guided_hand",
    "guided_move",
    "imbalance",
    "in_the_wings",
    "is_above_the_feet",
    "is_sidled",
    "lay_out_gesture",
    "manner_span",
    "overlaid",
    "plan_assist",
    "presence_span",
    "restoring",
    "root_free_at",
    "root_moves",
    "swept_points",
    "trunk_clearance",
    "way_from",
    "weighing",
    "with_rivals",
    "without_idle_turns",
]
