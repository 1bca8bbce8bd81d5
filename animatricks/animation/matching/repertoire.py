"""The takes that one character plays, with their mirror images, as a graph of frames."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from animatricks.animation.clips import NOMINAL_LEG, Style
from animatricks.animation.matching.profiles import REPERTOIRE
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.capture import CAPTURE_RATE, LANDMARKS, Capture

_ACTOR = 7301  # a random stream
_ACROSS = [LANDMARKS.index(opposite(role)) for role in LANDMARKS]
_HANDS = [LANDMARKS.index(role) for role in ("leftHand", "rightHand")]
_STANDING_HIPS = 1.1  # legs above the floor
_CLUSTERINGS = 4


@dataclass(frozen=True, eq=False)
class Repertoire:
    """A node is a frame at which a step of the search may end. The N nodes are sorted by hub."""

    takes: tuple[Capture, ...]
    actor: str
    at_table: Array  # (takes,) whether its hands rest on a table
    only_hangs: bool  # whether the arms of its standing idles do little else
    take: Array  # (N,) index
    frame: Array  # (N,)
    before: Array  # (advances, N) the node so many frames earlier, or N if there is none
    velocity: Array  # (3, N) as a Capture's
    seated: Array  # (N,)
    is_idle: Array  # (N,)
    near_end: Array  # (N,) of a take that is moving there
    fuss: Array  # (N,) from 0 to 1, how busy the hands are
    torpor: Array  # (N,) 1 for one who is stock-still
    quickness: Array  # (N,) radians a second of its fastest limb
    hub: Array  # (N,)
    spread: Array  # (N,) the squared distance of its pose from its hub's
    hubs: Array  # (features, H)
    hub_starts: Array  # (H,) each one's first node
    apart: Array  # (H, H) squared distances


def pose_features(places: Array, velocities: Array, seated: Array) -> Array:
    """(features, T), from the landmarks and their velocities (3, LANDMARKS, T) in the root's frame."""
    weighted = places * np.array(REPERTOIRE.landmarks)[:, None]
    rows = [weighted, REPERTOIRE.foot_velocity * velocities[:, :2], REPERTOIRE.seated * seated]
    return np.concatenate([each.reshape(-1, len(seated)) for each in rows]).astype(np.float32)


def squared_distances(one: Array, other: Array) -> Array:
    """(A, B), between features (F, A) and (F, B)."""
    return np.asarray(((one**2).sum(0)[:, None] + (other**2).sum(0) - 2 * one.T @ other).clip(0))


def repertoire_of(captures: tuple[Capture, ...], style: Style) -> Repertoire:
    return _repertoire(captures, _actor(captures, style))


def suited_pace(captures: tuple[Capture, ...], style: Style) -> float:
    """A factor that brings the usual walking speed near that of one of the walks that the character will play."""
    walks = [each for each in _chosen(captures, _actor(captures, style)) if each.kind == "walk"]
    plain = [each for each in walks if not each.manner] or walks
    speeds = [NOMINAL_LEG * float(np.percentile(each.velocity[2], 70)) for each in plain]
    nearest = min(
        (speed / REPERTOIRE.usual_speed for speed in speeds if speed > 0), key=lambda x: abs(math.log(x)), default=1.0
    )
    wanted = min(max(1.0, nearest / REPERTOIRE.pace_slack), nearest * REPERTOIRE.pace_slack)
    return min(max(wanted, REPERTOIRE.slowest_pace), REPERTOIRE.quickest_pace)


def _actor(captures: Sequence[Capture], style: Style) -> str:
    """By chance, favouring one of the character's sex who has many kinds of take."""
    kinds = Counter(actor for actor, _ in {(each.actor, each.kind) for each in captures if not each.manner})
    unlike = {each.actor: abs(each.feminine - style.feminine) for each in captures}
    actors = sorted(unlike)
    odds = np.array([(kinds[actor] + 0.1) ** 2 * math.exp(-12 * unlike[actor]) for actor in actors])
    return actors[np.random.default_rng([style.seed, _ACTOR]).choice(len(actors), p=odds / odds.sum())]


def _chosen(captures: Sequence[Capture], actor: str) -> list[Capture]:
    """For each kind and manner, the actor's own takes, or else those of whoever has most."""
    chosen = []
    families = sorted({(each.kind, each.manner) for each in captures})
    for kind, manner in families:
        if manner == "odd" and (kind, "") in families:
            continue
        family = [each for each in captures if (each.kind, each.manner) == (kind, manner)]
        counts = Counter(each.actor for each in family)
        lender = actor if actor in counts else counts.most_common(1)[0][0]
        left = CAPTURE_RATE * (REPERTOIRE.most_idle if "idle" in kind else REPERTOIRE.most_moving)
        for each in family:
            if each.actor == lender and left > 0:
                chosen.append(each)
                left -= each.frames
    return chosen


def _mirrored(take: Capture) -> Capture:
    flip = np.array([-1, 1, 1], np.float32)[:, None]
    return replace(
        take,
        sore=opposite(take.sore),
        roles=tuple(map(opposite, take.roles)),
        turns=-flip[..., None] * take.turns,
        shift=flip * take.shift,
        velocity=vec.column((-1, -1, 1)) * take.velocity,
        down=take.down[::-1],
        pivoting=-take.pivoting[::-1],
        places=flip[..., None] * take.places[:, _ACROSS],
    )


def _rates(take: Capture, values: Array) -> Array:
    """A second."""
    if take.looped:
        return np.asarray((np.roll(values, -1, -1) - np.roll(values, 1, -1)) * (CAPTURE_RATE / 2))
    return np.asarray(np.gradient(values, axis=-1) * CAPTURE_RATE)


def _hands(take: Capture) -> Array:
    """(3, sides, T) from the hips."""
    return np.asarray(take.places[:, _HANDS] - (take.shift + vec.column((0, _STANDING_HIPS, 0)))[:, None])


def _is_held(take: Capture) -> Array:
    """(sides, T) whether a hand is at rest, and below the face."""
    is_slow = vec.length(_rates(take, take.places[:, _HANDS])) < REPERTOIRE.fussing / 4
    return np.asarray(is_slow & (_hands(take)[1] < REPERTOIRE.on_table[1]))


def _is_at_table(take: Capture) -> bool:
    """Judged while the hands rest, since a stretch or a yawn may fill most of a take."""
    (aside, up, ahead), (low, high, far) = _hands(take), REPERTOIRE.on_table
    from_head = vec.length(take.places[:, _HANDS] - take.places[:, [LANDMARKS.index("head")]])
    is_out = ((up > low) & (up < high) & (ahead > far) & (from_head > REPERTOIRE.at_face)).any(0)
    at_edge = ((up > REPERTOIRE.at_edge[0]) & (ahead > REPERTOIRE.at_edge[1])).all(0)
    is_folded = aside[1] - aside[0] > REPERTOIRE.hanging[1]
    is_on = (is_out | (at_edge & ~is_folded))[(take.seated > 0.95) & _is_held(take).all(0)]
    return bool(len(is_on) and is_on.mean() > 0.4)


def _only_hangs(takes: Sequence[Capture]) -> bool:
    held = [np.zeros(1, bool)]
    for take in (each for each in takes if each.kind == "standing idle"):
        aside, up, _ = _hands(take)
        held.append((_is_held(take) & ((up > REPERTOIRE.hanging[0]) | (np.abs(aside) < REPERTOIRE.hanging[1]))).any(0))
    return bool(np.concatenate(held).mean() < REPERTOIRE.few_held)


def _torpor(take: Capture) -> Array:
    """(T,) 1 where a stander's hips hardly move within a few seconds, or a sitter's head."""

    def ranges(values: Array) -> Array:
        return vec.length(maximum_filter1d(values, 3 * CAPTURE_RATE) - minimum_filter1d(values, 3 * CAPTURE_RATE))

    looks = take.turns[:, [index for index, role in enumerate(take.roles) if role in ("neck", "head")]].sum(1)
    standing, seated = (
        curves.ramp(ranges(take.shift), *REPERTOIRE.swaying),
        curves.ramp(ranges(looks), *REPERTOIRE.looking),
    )
    return np.asarray(standing * (take.seated == 0) + REPERTOIRE.seated_torpor * seated * (take.seated > 0.9))


def _nodes(take: Capture) -> dict[str, Array]:
    """An idle has a node only at every step, since it always plays at its own rate."""
    frames, velocities = np.arange(take.frames), _rates(take, take.places)
    moving = vec.length(np.r_[take.velocity, _rates(take, take.seated)[None]]) > REPERTOIRE.resting
    moving &= "idle" not in take.kind
    own = np.flatnonzero(maximum_filter1d(moving, 2 * max(REPERTOIRE.advances) + 1) | (frames % REPERTOIRE.step == 0))
    node_at = np.full(take.frames, -1)
    node_at[own] = np.arange(len(own))
    earlier = own - np.array(REPERTOIRE.advances)[:, None]
    busy = vec.length(velocities[:, _HANDS]) / REPERTOIRE.fussing + curves.ramp(_hands(take)[1], *REPERTOIRE.raised)
    limbs = [index for index, role in enumerate(take.roles) if role.endswith(("Leg", "Foot", "Arm"))]
    ends = np.minimum(own, take.frames - own) < 2 * REPERTOIRE.step
    return {
        "frame": own,
        "before": np.where(take.looped | (earlier >= 0), node_at[earlier % take.frames], -1),
        "velocity": take.velocity[:, own],
        "seated": take.seated[own],
        "is_idle": ~moving[own],
        "near_end": ends & moving[own] & (not take.looped),
        "fuss": maximum_filter1d(busy.max(0).clip(0, 1) * ~moving, CAPTURE_RATE)[own],
        "torpor": _torpor(take)[own] * ~moving[own],
        "quickness": maximum_filter1d(vec.length(_rates(take, take.turns[:, limbs])).max(0), REPERTOIRE.step + 1)[own],
        "pose": pose_features(take.places, velocities, take.seated)[:, own],
    }


def _clustered(poses: Array) -> tuple[Array, Array]:
    """By k-means: the hubs (features, H), and each pose's (N,)."""
    hubs = poses[:, np.unique(np.linspace(0, poses.shape[1] - 1, REPERTOIRE.hubs).astype(int))]
    for _ in range(_CLUSTERINGS):
        hub = np.unique(squared_distances(poses, hubs).argmin(1), return_inverse=True)[1]
        hubs = np.array([np.bincount(hub, row) / np.bincount(hub) for row in poses], np.float32)
    return hubs, hub


@lru_cache(maxsize=16)
def _repertoire(captures: tuple[Capture, ...], actor: str) -> Repertoire:
    """Each take is followed by its mirror image."""
    takes = tuple(image for each in _chosen(captures, actor) for image in (each, _mirrored(each)))
    parts = [_nodes(take) for take in takes]
    counts = [len(part["frame"]) for part in parts]
    for part, first in zip(parts, np.cumsum([0, *counts])):
        part["before"] = np.where(part["before"] < 0, sum(counts), part["before"] + first)
    nodes = {name: np.concatenate([part[name] for part in parts], -1) for name in parts[0]}
    hubs, hub = _clustered(poses := nodes.pop("pose"))
    nodes |= {"take": np.repeat(np.arange(len(takes)), counts), "hub": hub}
    nodes["spread"] = ((poses - hubs[:, hub]) ** 2).sum(0)
    order = np.argsort(hub, kind="stable")
    nodes["before"] = np.r_[np.argsort(order), len(order)][nodes["before"]]
    return Repertoire(
        takes,
        actor,
        np.array([_is_at_table(take) for take in takes]),
        _only_hangs(takes),
        hubs=hubs,
        hub_starts=np.searchsorted(hub[order], np.arange(hubs.shape[1])),
        apart=squared_distances(hubs, hubs),
        **{name: values.take(order, -1) for name, values in nodes.items()},
    )
