"""One character's match: the search, the root warped on to the reserved path, the feet, and who has which part."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, median_filter, minimum_filter1d

from animatricks.animation.biped import ArmObstacle
from animatricks.animation.clips import Performer
from animatricks.animation.ik import Rig, compose, root_frame, shifted_hips
from animatricks.animation.locomotion import RATE, FootPath, offset_left
from animatricks.animation.matching.arm_poses import with_arm_poses
from animatricks.animation.matching.blending import Curves, blended, leg_shortfall
from animatricks.animation.matching.clearance import add_furniture, knee_rise, lean_clear, tables_of, touches
from animatricks.animation.matching.costs import StepCosts
from animatricks.animation.matching.course import Course, course_of, pelvis_of
from animatricks.animation.matching.footing import TakenFoot, drawn_in, hand_over, locked_feet, on_toes, unflicked
from animatricks.animation.matching.playing import Piece, Run, pieced, played_shift, played_turns, runs_of
from animatricks.animation.matching.profiles import CLEARANCE, COSTS, FOOTING, PLAY
from animatricks.animation.matching.repertoire import repertoire_of
from animatricks.animation.matching.resting_hands import kept_in_place, wrist_shift
from animatricks.animation.matching.search import FITTED, Choice, search
from animatricks.animation.timeline import LEG, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, Body, RigPose
from animatricks.core.model.capture import CAPTURE_RATE

_SHORT = 0.016  # metres by which a seated leg may fall short of its foot
_TOUCH = 0.004  # metres by which a pop must be worse than the fitted pose's
_WATCHED = {  # metres of a pop that shows
    **dict.fromkeys(("hips", "head", "leftHand", "rightHand"), 0.023),
    **dict.fromkeys(("leftLowerLeg", "rightLowerLeg", "leftToes", "rightToes"), 0.034),
}
_JOLT = 100 / CAPTURE_RATE**2  # metres by which a step may differ from the one before
_SEATED = 0.0, 0.35  # over which the hips pass from the take's place to the seat's
_STRIDE = round(1.4 * RATE)  # samples that take in both steps of one
_AROUND = 0.5  # seconds either side of a touch in which its take is not tried again


@dataclass(frozen=True, eq=False)
class Match:
    choice: Choice
    curves: Curves


def match_takes(
    performer: Performer,
    spans: tuple[Span, ...],
    fitted: RigPose,
    times: Array,
    solids: Sequence[ArmObstacle],
    shown: tuple[Match, float] | None = None,
) -> Match:
    """`fitted` and `solids` are at `times`, CAPTURE_RATE a second. It carries on from a match `shown` up to a time."""
    body, course = performer.body, course_of(performer, spans, fitted, times)
    if (repertoire := repertoire_of(performer.captures, performer.style)).only_hangs:
        course = replace(course, claims=with_arm_poses(body, course))
    costs = StepCosts(performer, repertoire, course)
    tables = tables_of(body, course, solids)
    add_furniture(body, costs, course, solids, tables.top)
    kept = _kept(costs, *shown) if shown else None
    for attempt in range(CLEARANCE.rounds + 1):
        choice = search(costs, kept, math.ceil(PLAY.margin / costs.seconds))
        made = _curves(performer, course, runs_of(costs, choice), tables.legroom)
        if not made.pieces:
            break
        at_table = pieced(made.pieces, times, lambda x, own: np.full(len(own), costs.repertoire.at_table[x.number]))
        overreaching = _fit_body(performer, made, course, solids, np.where(at_table, tables.top, np.nan))
        rig = blended(performer, made, fitted, times)
        touching, arms = touches(rig, course, solids)
        if attempt == CLEARANCE.rounds or not (wrong := overreaching | touching | arms | _pops(rig, fitted)).any():
            break
        if attempt:  # a hand that cannot get round a table's edge in one take could not in another
            course, wrong = _legs_alone(course, arms), overreaching | touching | (wrong & ~(arms & course.is_sat))
        _bar(costs, choice, times[wrong], attempt == CLEARANCE.rounds - 1)
    if shown:
        _give_way(body.leg, made, times[course.claims.whole & (times >= shown[1])])
        made = _joined(made, shown[0].curves, shown[1])
    return Match(choice, made)


def _legs_alone(course: Course, stuck: Array) -> Course:
    """A sitter whose arms are `stuck` (T,) keeps the takes' legs, under the fitted trunk, until it is next needed."""
    flags = np.zeros(len(stuck), bool)
    for first, after in curves.runs(~course.claims.parts["pelvis"] & course.is_sat):
        flags[first:after] = stuck[first:after].any()
    return replace(course, claims=course.claims.from_hips_up(flags))


def _fit_body(
    performer: Performer, made: Curves, course: Course, solids: Sequence[ArmObstacle], tables: Array
) -> Array:
    """Adds what suits the takes to this body and its furniture. Gives when (T,) its legs are too short for them."""
    body, times, values = performer.body, course.times, made.values
    shortfall, seat = leg_shortfall(performer, made, course), made.at("seat", times)
    values["drop"] = _dropped(curves.interpolate(times, shortfall * (1 - seat), made.times))
    rig = upright = blended(performer, made, course.fitted, times)
    if (lean := lean_clear(rig, course, solids)).any():
        values["lean"] = curves.interpolate(times, lean, made.times)
    rises = {side: knee_rise(upright, side, course, solids) for side in SIDES}
    for side in (side for side in SIDES if rises[side].any()):
        _raise_heel(body, side, values, _finely(times, rises[side], made.times))
    if lean.any() or np.any(list(rises.values())):
        rig = blended(performer, made, course.fitted, times)
    pace = vec.length(np.gradient(values["root"], axis=1)) * RATE * (1 - values["seat"])
    reaches = {x: _finely(times, rig.positions[f"{x}UpperLeg"], made.times) - values[f"{x}_ankle"] for x in SIDES}
    lower = [unflicked(body, reaches[x], values[f"{x}_free"], pace)[1] * values[f"{x}_share"] for x in SIDES]
    further = _dropped(np.maximum(*lower))
    further += _unbounced(body.leg, made, _finely(times, pelvis_of(rig.positions)[1], made.times) - further, pace)
    values["drop"] += further
    for side in SIDES:
        reach = reaches[side] - vec.stack(0.0, further, 0.0)
        values[f"{side}_ankle"] += unflicked(body, reach, values[f"{side}_free"], pace)[0]
        shift = wrist_shift(rig, upright, side, course, tables) * (1 - made.at(f"{side}_arm", times))
        shift += kept_in_place(rig, course.fitted, side) * made.at(f"{side}_posed", times)
        values[f"{side}_wrist"] = _finely(times, shift, made.times)
    return np.asarray(((shortfall > _SHORT) & (seat > 0.9)) | (made.at("drop", times) > PLAY.most_drop * body.leg))


def _raise_heel(body: Body, side: str, values: dict[str, Array], rise: Array) -> None:
    names = [f"{side}_{name}" for name in ("ankle", "foot", "toes")]
    pitch = np.minimum(rise / (body.ball(side)[2] - body.joints[f"{side}Foot"][2]), FOOTING.most_heel)
    path = on_toes(body, side, FootPath(*(values[name] for name in names)), pitch)
    values.update(zip(names, (path.ankle, path.rotation, path.toe_bend)))


def _pops(rig: Rig, fitted: RigPose) -> Array:
    """When (T,) one frame's step of a joint is unlike its neighbours', as in a glitch or a hurried take."""

    def sizes(positions: dict[str, Array]) -> Array:
        steps = np.diff([positions[role] for role in _WATCHED], axis=-1)
        odd, changes = steps - median_filter(steps, (1, 1, 3), mode="nearest"), np.diff(steps, prepend=steps[..., :1])
        return np.asarray(np.linalg.norm([odd, changes], axis=2))

    limits = np.array([list(_WATCHED.values()), [_JOLT] * len(_WATCHED)])[..., None]
    return np.insert(
        (sizes(rig.positions) > np.maximum(limits, sizes(fitted.positions) + _TOUCH)).any((0, 1)), 0, False
    )


def _kept(costs: StepCosts, old: Match, now: float) -> Choice | None:
    count = int(np.searchsorted(costs.times, now + PLAY.reacting)) + 1
    first = int(costs.numbers[0] - old.choice.numbers[0])
    if first < 0 or first + count > len(old.choice.numbers):
        return None
    return Choice(*(values[first : first + count] for values in vars(old.choice).values()))


def _bar(costs: StepCosts, choice: Choice, times: Array, altogether: bool) -> None:
    """Round these times, the takes that were chosen are not tried again, or else none is."""
    nodes, reach = costs.repertoire, math.ceil(_AROUND / costs.seconds)
    for step in np.unique(np.searchsorted(costs.times, times).clip(0, len(costs.times) - 1)):
        around = range(max(step - reach, 0), min(step + reach + 1, len(costs.times)))
        chosen = choice.node[around]
        is_tried = np.isin(nodes.take, nodes.take[chosen[chosen != FITTED]])
        for each in around:
            costs.is_free[each] &= not altogether
            costs.extra[each] = np.maximum(costs.extra.get(each, 0.0), np.float32(COSTS.obstacle) * is_tried)


def _dropped(shortfall: Array) -> Array:
    """Smoothing alone would cut the dips short, and the knees would snap straight in them."""
    held = maximum_filter1d(shortfall.clip(0), round(PLAY.dip * RATE) | 1)
    return np.asarray(gaussian_filter1d(held, PLAY.dip * RATE / 3.5, mode="nearest"), np.float32)


def _unbounced(leg: float, made: Curves, height: Array, pace: Array) -> Array:
    """Metres (N,) off the top of each step, where dips for a longer stride would make a walk bounce."""

    def allowed(piece: Piece, times: Array) -> Array:
        take = piece.take
        is_own = take.kind in ("walk", "run") or take.manner
        return np.full(len(times), leg * max(PLAY.most_bob, float(np.ptp(take.shift[1])) if is_own else 0.0))

    walking = curves.ramp(pace, *FOOTING.walking) * made.values["body"] * (1 - made.values["pelvis"])
    walking *= 1 - maximum_filter1d(made.values["seat"], _STRIDE)
    low, high = minimum_filter1d(height, _STRIDE), maximum_filter1d(height, _STRIDE)
    excess = (1 - pieced(made.pieces, made.times, allowed) / np.maximum(high - low, 1e-3)).clip(0)
    low, excess = gaussian_filter1d(np.array([low, excess * walking]), _STRIDE / 8, mode="nearest")
    return np.asarray((height - low).clip(0) * excess * made.values["body"], np.float32)


def _finely(own: Array, values: Array, times: Array) -> Array:
    keys = np.asarray(values, float)
    return curves.hermite(own, keys, np.gradient(keys, own, axis=-1), times).astype(np.float32)


def _curves(performer: Performer, course: Course, runs: Sequence[Run], legroom: Array) -> Curves:
    times = np.arange(math.ceil(course.times[0] * RATE - 1e-6), math.floor(course.times[-1] * RATE + 1e-6) + 1) / RATE

    def fine(values: Array) -> Array:
        return _finely(course.times, values, times)

    def faded(flags: Array, seconds: float) -> Array:
        """Whole while the flags are, and fading before and after."""
        width = round(seconds * CAPTURE_RATE) | 1
        window = np.hanning(width + 2)[1:-1]
        held = np.pad(maximum_filter1d(flags, width), width // 2, "edge")
        return np.convolve(held, window / window.sum(), "valid")

    at_rest = 1 - faded(~course.is_sat, PLAY.seated_fade)
    values = {
        part: fine(faded(flags, PLAY.part_fade) * (1 - at_rest) + faded(flags, PLAY.seated_fade) * at_rest).clip(0, 1)
        for part, flags in course.claims.parts.items()
    }
    values |= {
        "root": fine(course.root),
        "heading": fine(course.heading),
        "seat": curves.ramp(fine(course.seated), *_SEATED),
    }
    values |= {name: np.zeros(len(times), np.float32) for name in ("body", "drop", "lean")}
    for side in SIDES:
        values[f"{side}_ankle"] = fine(course.fitted.positions[f"{side}Foot"])
        values[f"{side}_foot"] = vec.unit(fine(quat.unroll(course.fitted.rotations[f"{side}Foot"])))
        values |= {f"{side}_{name}": np.zeros(len(times), np.float32) for name in ("share", "lift", "toes", "free")}
        values[f"{side}_wrist"] = np.zeros((3, len(times)), np.float32)
    for run in runs:
        during = slice(*np.searchsorted(times, [run.pieces[0].start, run.pieces[-1].end]))
        if during.stop - during.start > 2:
            own = {name: curve[..., during] for name, curve in values.items()}
            _play(performer, run, times[during], own, np.interp(times[during], course.times, legroom))
    values |= {f"{side}_foot": quat.unroll(values[f"{side}_foot"]) for side in SIDES}
    return Curves(tuple(piece for run in runs for piece in run.pieces), times, values)


def _play(performer: Performer, run: Run, times: Array, values: dict[str, Array], legroom: Array) -> None:
    """Writes one run into its part of the curves, which hold the path and the fitted feet."""
    body, pieces = performer.body, run.pieces
    values["body"][:] = curves.ramp(times - run.start, -PLAY.fade, PLAY.fade) * curves.ramp(
        run.end - times, -PLAY.fade, PLAY.fade
    )
    _warp(body.leg, run, times, values)
    local = played_turns(performer, pieces, ["hips", *LEG["left"], *LEG["right"]], times)
    level = values["root"] * vec.column((0, 1, 0))
    hips = shifted_hips(body, played_shift(pieces, times) * body.leg, local["hips"])
    rig = Rig(body, local, compose(root_frame(values["root"] - level, values["heading"]), hips))
    rig.place([*LEG["left"], *LEG["right"]])
    down = pieced(pieces, times, lambda x, own: x.values(x.take.down, own)) > 0.5
    pivoting = pieced(pieces, times, lambda x, own: x.values(x.take.pivoting, own) * x.rate(own))
    taken = {
        side: TakenFoot(*rig.frame(f"{side}Foot"), down[index], rig.positions[f"{side}UpperLeg"], pivoting[index])
        for index, side in enumerate(SIDES)
    }
    taken = drawn_in(body, taken, root_frame(values["root"], values["heading"]), legroom)
    footing = locked_feet(body, taken, vec.length(np.gradient(values["root"], axis=1)) * RATE)
    feet = footing.paths
    own, fitted = [feet[side].ankle + level for side in SIDES], [values[f"{side}_ankle"].copy() for side in SIDES]
    into, out = hand_over(body, times, run.start, fitted, own), hand_over(body, times, run.end, own, fitted)
    values["root"][1] += footing.raised
    for index, side in enumerate(SIDES):
        values[f"{side}_free"][:] = gaussian_filter1d(1.0 - maximum_filter1d(footing.down[side], RATE // 15), RATE / 40)
        values[f"{side}_ankle"][:], values[f"{side}_foot"][:] = own[index], feet[side].rotation
        values[f"{side}_toes"][:] = feet[side].toe_bend
        values[f"{side}_share"][:] = into[0, index] * (1 - out[0, index])
        values[f"{side}_lift"][:] = into[1, index] + out[1, index]


def _warp(leg: float, run: Run, times: Array, values: dict[str, Array]) -> None:
    """The root keeps the take's quick changes of speed and heading, and the path's slow ones."""
    left, turn, ahead = pieced(run.pieces, times, lambda x, own: x.values(x.take.velocity, own) * x.rate(own))

    def astray(own: Array, path: Array, most: float) -> Array:
        gained = gaussian_filter1d((own / RATE - np.gradient(path, axis=-1)) * values["body"], RATE / 20).cumsum(-1)
        margin = round(4 * PLAY.warp_blur * RATE)
        longer = np.pad(gained, [(0, 0), (margin, margin)], "reflect", reflect_type="odd")
        quick = gained - gaussian_filter1d(longer, PLAY.warp_blur * RATE)[:, margin:-margin]
        return np.asarray(curves.soft_limit(quick, most) * (1 - values["seat"]))

    values["heading"] += astray(turn[None], values["heading"][None], PLAY.most_astray[1])[0]
    velocity = vec.turn(vec.stack(left, 0.0, ahead), values["heading"]) * leg
    values["root"][::2] += astray(velocity[::2], values["root"][::2], PLAY.most_astray[0] * leg)


def _give_way(leg: float, made: Curves, claimed: Array) -> None:
    """A live command, such as a fall, may claim the body before a hand-over could end. The takes then leave at once."""
    values, index = made.values, np.searchsorted(made.times, claimed[:1]).clip(0, len(made.times) - 1)
    if not len(index) or values["body"][index[0]] < 0.5:
        return
    end = next((x.start for x in made.pieces if x.start > claimed[0] and not x.is_cut_to), np.inf)  # the next run's
    done = (made.times - claimed[0]) / PLAY.rejoin * (made.times < end)
    values["body"] *= curves.ramp(done, 1, 0)
    for delay, side in zip((0.0, 0.6), SIDES):  # one foot after the other
        values[f"{side}_lift"] += FOOTING.step_height * leg * np.sin(np.pi * (done - delay).clip(0, 1)) ** 2
        values[f"{side}_share"] *= curves.ramp(done - delay, 0.88, 0.12)


def _joined(new: Curves, old: Curves, now: float) -> Curves:
    """Carrying on from the curves that were shown. A foot stays where it is until it next moves."""
    index, values = int(np.searchsorted(new.times, now).clip(0, len(new.times) - 1)), {}
    then, fading = new.times[index : index + 1], curves.ramp(new.times, now + PLAY.rejoin, now).astype(np.float32)
    for name, curve in new.values.items():
        was, side = old.at(name, then), name.partition("_")[0]
        gap = curves.wrap_angle(was - curve[index]) if name == "heading" else was - curve[..., index, None]
        if name.endswith(("_ankle", "_foot")):
            ankle = new.values[f"{side}_ankle"]
            left = offset_left(ankle, index, old.at(f"{side}_ankle", then) - ankle[:, index, None]).astype(np.float32)
            left *= old.at(f"{side}_share", then) > 0
            if name.endswith("_ankle"):
                values[name] = curve + gap * np.array([left, left * fading, left])
            else:
                twist = quat.to_rotvec(quat.multiply(vec.unit(was), quat.inverse(curve[:, index, None])))
                values[name] = quat.multiply(
                    quat.from_rotvec(twist * np.array([left * fading, left, left * fading])), curve
                )
        else:
            values[name] = curve + gap * fading
    return replace(new, values=values)
