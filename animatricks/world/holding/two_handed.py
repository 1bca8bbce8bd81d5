"""Things that take both hands: where the palms go, where the carrier stands, and where the thing is carried."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, between_palms, compose, relative
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import Body
from animatricks.world.things import Thing, heading_of

_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)
_FLAT = 0.1  # metres of height below which a palm does not fit on a thing's side
_NEAR = 0.12  # of its depth, by which the hands are nearer than its middle; another pair of hands then fits beyond them
_WRIST_TO_PALM = 0.075  # metres
_PITCHES = (12.0, 40.0, 66.0)  # degrees that the fingers point down, from a counter to the floor
_WRIST_OUT = quat.from_degrees(9.0, 0.0, 0.0)  # keeps the forearms off the corners of a wide thing
_OFF_BELLY = 0.045  # metres between a carried thing and its carrier
_BELOW_ELBOWS = 0.07, 0.16  # arms, for the palms under a flat thing and on a tall one
_FOREARMS = 0.42  # arms; the least from the shoulders' plane to the palms, or the elbows would stick out behind


@dataclass(frozen=True, eq=False)
class TwoHandedGrip:
    """In the thing's own space."""

    palms: dict[str, Frame]  # by side
    pose: str
    heading: float  # the way that the carrier faces

    @property
    def in_hands(self) -> Frame:
        """The thing's pose in the socket between the palms."""
        return relative(between_palms(self.palms["left"], self.palms["right"]), _ORIGIN)


def _mirrored(at: Vec3, rotation: Array, pose: str, turn: float, about: Vec3) -> TwoHandedGrip:
    """From the right palm of someone who faces +Z, turned about an upright axis."""
    right = vec.column(at), vec.column(rotation)
    left = right[0] * vec.column((-1, 1, 1)), quat.mirror(right[1])
    turned = vec.column(about), vec.column(quat.about(vec.Y, turn))
    palms = {"left": compose(turned, left), "right": compose(turned, right)}
    return TwoHandedGrip(palms, pose, turn if at[0] < 0 else turn + math.pi)


def _by_its_sides(thing: Thing, turn: float, pitch: float | None) -> TwoHandedGrip:
    """For a type that lists no grips. With no `pitch`, it is the grip that it is carried by."""
    low, high = thing.bounds
    width, height, depth = np.abs(vec.turn(high - low, turn)).tolist()
    x, z, about = -width / 2, -_NEAR * depth, (float(thing.middle[0]), float(low[1]), float(thing.middle[2]))
    if height >= _FLAT:
        y = 0.055 if pitch is None else max(height - 0.06, 0.055 + 0.001 * pitch)
        z = min(z, _WRIST_TO_PALM - depth / 2)  # the forearms then pass outside it, however wide it is
        flat_on = quat.from_degrees(8.0 if pitch is None else pitch, 0.0, 90.0)
        return _mirrored((x - 0.009, y, z), quat.multiply(flat_on, _WRIST_OUT), "hand_on_side", turn, about)
    if pitch is None:  # the fingers go under its edge
        return _mirrored((x + 0.004, -0.012, z), quat.from_degrees(0.0, 28.0, 148.0), "hand_pinch", turn, about)
    over_the_rim = x - 0.006, max(height + 0.012, 0.052 + 0.0003 * pitch), z
    return _mirrored(over_the_rim, quat.from_degrees(0.3 * pitch, 0.0, 55.0), "hand_over", turn, about)


def two_handed_grips(thing: Thing) -> list[TwoHandedGrip]:
    """Every way that it can be taken."""
    if not thing.spec.grips:
        return [_by_its_sides(thing, quarter * math.pi / 2, pitch) for quarter in range(4) for pitch in _PITCHES]
    grips = []
    for grip in thing.spec.grips:
        (x, y, z), count = grip.at, {"none": 1, "half": 2, "any": 4}[grip.turns]
        # The right hand is at -X of someone whose fingers point along +Z, whichever side the type names.
        x = -math.copysign(x, quat.rotate(quat.from_degrees(*grip.rotation), vec.Z)[2] + 0.1)
        turns = (index * math.tau / count for index in range(count))
        grips += [
            _mirrored((x, y, z), quat.from_degrees(*grip.rotation), grip.pose, turn, (0.0, 0.0, 0.0)) for turn in turns
        ]
    return grips


def easiest_two_handed(state: CharacterState, thing: Thing, frame: Frame) -> TwoHandedGrip:
    """For the thing at `frame` in the world: from this side of it, with the straightest wrists."""
    shoulder = state.body.joints["leftUpperArm"][1]

    def strain(grip: TwoHandedGrip) -> float:
        askew = abs(float(curves.wrap_angle(heading_of(frame[1]) + grip.heading - state.root[1])))
        palm, rotation = compose(frame, grip.palms["right"])
        forearm = np.interp(float(palm[1, 0] - state.root[0][1]) / shoulder, (0.3, 0.75), (-0.95, -0.1))
        return 4 * askew + abs(float(quat.rotate(rotation, vec.Z)[1, 0] - forearm))

    return min(two_handed_grips(thing), key=strain)


def carrying_grip(state: CharacterState, thing: Thing, frame: Frame) -> TwoHandedGrip:
    taken = easiest_two_handed(state, thing, frame)
    return taken if thing.spec.grips else _by_its_sides(thing, taken.heading, None)


def near_side(thing: Thing, heading: float) -> float:
    """Metres from its origin back to the side that meets someone who faces this way in its space."""
    return -float(vec.turn(box_points(thing), -heading)[2].min())


def box_points(thing: Thing) -> Array:
    """The corners and the middles of its bounds' edges and faces, (3, 27)."""
    return np.array(np.meshgrid(*np.linspace(*thing.bounds, 3).T)).reshape(3, -1)


def carried_pose(body: Body, thing: Thing, grip: TwoHandedGrip) -> Frame:
    """Before the belly of someone who stands, in the root's frame. A tall thing is held lower, to see over it."""
    _, waist, belly = body.marks["belly"]
    palms = vec.turn((grip.palms["left"][0] + grip.palms["right"][0])[:, 0] / 2, -grip.heading)
    above = float(thing.bounds[1][1]) - palms[1]
    elbow = body.joints["leftUpperArm"][1] - body.distance("leftUpperArm", "leftLowerArm")
    easy = elbow - body.arm * float(np.interp(above, (0.05, 0.25), _BELOW_ELBOWS))
    level = max(min(easy, body.joints["neck"][1] - above), waist - 0.25 * body.arm)
    ahead = max(
        belly + _OFF_BELLY + near_side(thing, grip.heading),
        body.joints["leftUpperArm"][2] + _FOREARMS * body.arm - palms[2],
    )
    return vec.column((-palms[0], level - palms[1], ahead)), vec.column(quat.about(vec.Y, -grip.heading))


def carried_points(state: CharacterState, thing: Thing, frame: Frame) -> Array:
    """Points (3, N) of a thing that is now at `frame`, in the root's frame, once it is carried."""
    pose = carried_pose(state.body, thing, carrying_grip(state, thing, frame))
    return compose(pose, (box_points(thing), quat.identity(1)))[0]
