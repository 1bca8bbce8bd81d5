"""The stock animal's skin: tubes that run into one another, each bound along its own joints."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp
from animatricks.core.model.body import LEG_JOINTS, QUADRUPED, TAIL, opposite
from animatricks.rigging.figure.animal.shape import AnimalShape, along, back_height, tail_line
from animatricks.rigging.figure.lofting import MeshPart, bump, join, mix, profile, turns, weld

ROLES = tuple(QUADRUPED.parents)
_ACROSS = np.array([1.0, 0.0, 0.0])
_MIRRORED = [ROLES.index(opposite(role)) for role in ROLES]
# A material for each face, from how far along it is and its angle from the top.
Painter = Callable[[Array, Array], Array]


def _bound(at: Array, first: str, *links: tuple[str, float, float]) -> Array:
    """Weights (R, roles): each link's role takes over between its two values."""
    weights = np.tile(np.eye(len(ROLES))[ROLES.index(first)], (len(at), 1))
    for role, start, end in links:
        weights = mix(weights, np.eye(len(ROLES))[ROLES.index(role)], ramp(at, start, end)[:, None])
    return weights


def _tube(
    centres: Array, wide: Array, deep: Array, weights: Array, paint: Painter | str, sides: int, way: Array | None = None
) -> MeshPart:
    """Closed at both ends. Its rings are square to `way`, or by default to its own line."""
    ways = np.gradient(centres, axis=0) if way is None else np.broadcast_to(way, centres.shape)
    ways = ways / np.linalg.norm(ways, axis=1, keepdims=True)
    across = _ACROSS - ways * ways[:, :1]
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    angles, top = turns(sides)[:, None], np.cross(ways, across)
    rings = (
        centres[:, None]
        + across[:, None] * wide[:, None, None] * np.sin(angles)
        + top[:, None] * deep[:, None, None] * np.cos(angles)
    )
    rings = np.concatenate(
        [np.broadcast_to(centres[0], (1, sides, 3)), rings, np.broadcast_to(centres[-1], (1, sides, 3))]
    )
    index = np.arange(rings.size // 3).reshape(rings.shape[:2])
    index = np.c_[index, index[:, :1]]
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], -1)
    triangles = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    share = ((np.arange(len(rings) - 1) - 0.5) / (len(centres) - 1))[:, None] + np.zeros(sides)
    angle = np.abs((turns(sides) + np.pi / sides + np.pi) % (2 * np.pi) - np.pi) + 0 * share
    names = np.full(share.shape, paint) if isinstance(paint, str) else paint(share, angle)
    own = np.repeat(np.r_[weights[:1], weights, weights[-1:]], sides, 0).astype(np.float32)
    return weld(MeshPart(rings.reshape(-1, 3), own, triangles, np.repeat(names.ravel(), 2)))


def _pair(left: MeshPart) -> MeshPart:
    right = replace(
        left,
        positions=left.positions * (-1, 1, 1),
        weights=left.weights[:, _MIRRORED],
        triangles=left.triangles[:, ::-1],
    )
    return join(left, right)


def _ball(centre: Array, radii: Sequence[float], role: str, material: str) -> MeshPart:
    angles = np.linspace(0.35, np.pi - 0.35, 5)
    centres = centre + np.outer(-np.cos(angles) * radii[2], (0, 0, 1))
    return _tube(centres, radii[0] * np.sin(angles), radii[1] * np.sin(angles), _bound(angles, role), material, 8)


def _coat(shape: AnimalShape, stripes: float, pale_from: float = 9.0) -> Painter:
    """With so many of the shape's stripes along it, which taper away towards the pale underside."""

    def paint(share: Array, angle: Array) -> Array:
        wave = shape.stripes * stripes * share + 0.17 * np.sin(2.6 * angle + 23 * share)
        dark = (wave % 1 < 0.4 - 0.075 * angle * (pale_from < 9)) & bool(shape.stripes)
        return np.where(dark, "hair", np.where(angle > pale_from, "belly", "coat"))

    return paint


def _trunk(shape: AnimalShape) -> MeshPart:
    (wide, deep), waist = shape.chest, shape.waist
    # z; the top above the spine; depth and width as shares of the chest's
    table = [
        (-0.225, -0.075, 0.2, 0.3), (-0.19, 0.0, 0.5, 0.66), (-0.1, 0.055, 0.68, 0.88), (0.04, 0.075, 0.72, 0.94),
        (0.22, 0.06, waist, 0.8 + 0.15 * waist), (0.45, 0.055, (1.1 + waist) / 2.06, 0.98), (0.7, 0.07, 1.0, 1.0),
        (0.9, 0.09, 1.0, 0.9), (1.05, 0.04, 0.82, 0.76), (1.14, -0.06, 0.5, 0.52), (1.17, -0.15, 0.16, 0.2),
    ]  # fmt: skip
    z = np.interp(np.linspace(0, 1, 78 if shape.stripes else 30), (0, 0.1, 0.9, 1), (-0.225, -0.16, 1.1, 1.17))
    top, depth, width = profile(table, z)
    centres = np.stack([0 * z, back_height(shape, z) + top - depth * deep / 2, z], 1)
    weights = _bound(z, "hips", ("spine", 0.08, 0.48), ("chest", 0.48, 0.85))
    return _tube(
        centres, wide * width, deep * depth / 2, weights, _coat(shape, 1, 2.35), 22 if shape.stripes else 16, along(0)
    )


def _neck(shape: AnimalShape, at: dict[str, Array]) -> MeshPart:
    length, rise, radius = shape.neck
    shares = np.linspace(-0.3 * radius / 0.15 * 0.4 / max(length, 0.3), 1.05, 22 if shape.stripes else 12)
    end = 0.88 * shape.head[2]
    deep = mix(1.25 * radius, end, ramp(shares, -0.3, 1.15))
    centres = at["neck"] + np.outer(shares * length, along(rise)) - np.outer(0.35 * (deep - end), along(rise + 90))
    wide = mix(min(0.9 * radius, 0.72 * shape.chest[0]), 0.85 * end, ramp(shares, -0.2, 0.9))
    weights = _bound(shares, "chest", ("neck", -0.2, 0.3), ("upperNeck", 0.3, 0.7), ("head", 0.78, 1.05))
    neck = _tube(centres, wide, deep, weights, _coat(shape, 0.25, 2.3), 14)
    if not shape.mane:
        return neck
    crest = centres + np.outer(deep, along(rise + 90))
    hanging = shape.mane * (0.3 + 0.7 * np.sin(np.linspace(0.2, 2.7, len(shares))))
    return join(neck, _tube(crest, 0.4 * hanging, hanging, weights, "hair", 6))


def _head(shape: AnimalShape, at: dict[str, Array]) -> MeshPart:
    (length, dip, radius), (snout, thin) = shape.head, shape.muzzle
    way, up, stop = along(-dip), along(90 - dip), 1 - snout
    back = at["head"] - 0.75 * radius * way
    table = [
        (0, 0.3, 0),
        (0.1 * stop, 0.7, 0),
        (0.45 * stop, 1.0, 0),
        (0.8 * stop, 0.9, 0.03),
        (stop + 0.05, thin * 1.18, 0.55),
        (0.88, thin, 0.62),
        (0.97, thin * 0.8, 0.62),
        (1, thin * 0.4, 0.6),
    ]
    shares = np.interp(np.linspace(0, 7, 22), range(8), [row[0] for row in table])
    size, sunk = profile(table, shares)
    centres = back + np.outer(shares * length, way) - np.outer(sunk * radius * (1 - thin), up)

    def paint(share: Array, angle: Array) -> Array:
        striped = _coat(shape, 0.45, 2.2)(share, angle)
        return np.where(share > 0.52, np.where(angle > (1.0 if shape.stripes else 2.2), "belly", "coat"), striped)

    narrow = np.interp(shape.hoof, (0.5, 1), (1.0, 0.78))
    parts = [_tube(centres, narrow * radius * size, radius * size, _bound(shares, "head"), paint, 14, way)]
    nose = radius * thin * np.interp(shape.hoof, (0.5, 1), (0.42, 0.6))
    parts.append(_ball(centres[-2] + (0.3 * thin * radius) * up, (nose, 0.75 * nose, 0.7 * nose), "head", "dark"))
    bearing = np.radians(np.interp(shape.hoof, (0.5, 1), (40, 62)))
    socket = (
        back
        + 0.86 * stop * length * way
        + 0.8 * radius * (narrow * np.sin(bearing) * _ACROSS + np.cos(bearing) * up - 0.08 * up)
    )
    parts.append(_pair(_ball(socket, (0.13 * radius,) * 3, "head", "dark")))
    return join(
        *parts,
        _pair(_ear(shape, back + 0.33 * stop * length * way, up)),
        *_antlers(shape, back + 0.5 * stop * length * way + 0.8 * radius * up),
    )


def _ear(shape: AnimalShape, behind: Array, up: Array) -> MeshPart:
    (length, wide, out), radius = shape.ears, shape.head[2]
    hangs = out > 90
    shares, spread = np.linspace(0, 1, 7), np.radians(out)
    root = behind + radius * (0.72 * up + (0.62 if hangs else 0.45) * _ACROSS)
    bend = mix(np.radians(min(out, 80)), spread, ramp(shares, -0.1, 0.35))
    centres = (
        root
        + (np.stack([np.sin(bend), np.cos(bend), 0 * bend], 1) * length / 6).cumsum(0)
        - (0, 0.2 * length * (not hangs), 0)
    )
    outline = np.interp(
        shares,
        (0, 0.35, 0.75, 1),
        (0.6, 1.0, 0.8 if hangs or length < 2.2 * wide else 0.55, 0.4 if length < 2.2 * wide or hangs else 0.08),
    )
    thick, broad = 0.3 * wide * outline, wide * outline
    return _tube(
        centres,
        *((thick, broad) if hangs else (broad, 1.4 * thick)),
        _bound(shares, "head"),
        "hair" if hangs or shape.stripes else "coat",
        8,
    )


def _antlers(shape: AnimalShape, crown: Array) -> list[MeshPart]:
    if not shape.antlers:
        return []
    shares = np.linspace(0, 1, 7)
    beam = (
        crown
        + 0.25 * shape.head[2] * _ACROSS
        + shape.antlers * np.stack([0.5 * np.sin(2 * shares), shares, -0.35 * np.sin(2.6 * shares)], 1)
    )
    tines = [beam[index] + shape.antlers * np.outer(shares[::2], (0.03, 0.2, 0.3)) for index in (1, 3, 4)]
    radii = [0.035 * shape.antlers * np.linspace(1, 0.25, len(line)) for line in (beam, *tines)]
    return [_pair(_tube(line, x, x, _bound(x, "head"), "horn", 5)) for line, x in zip((beam, *tines), radii)]


def _leg(shape: AnimalShape, at: dict[str, Array], end: str) -> MeshPart:
    roles, front, height = [f"left{end}{joint}" for joint in LEG_JOINTS], end == "Front", shape.legs
    top, knee, hock, foot = (at[role] for role in roles)
    hoofed = shape.hoof > 0.75
    slim = 0.042 * shape.bone * np.interp(shape.hoof, (0.5, 1), (1.0, 0.72))
    crest = np.array([0.55 * top[0], float(back_height(shape, top[2])) + 0.03, top[2] - 0.1 * front])
    haunch = (0.27 if front else 0.36) * shape.chest[1]
    # For each joint from the top and each point between: half width, and half depth.
    sizes = [
        (0.25 * shape.chest[0], 0.45 * haunch), (0.4 * shape.chest[0], 0.85 * haunch), (0.45 * shape.chest[0], haunch),
        (0.4 * shape.chest[0], (0.8 if front else 0.95) * haunch),
        (1.2 * slim + 0.06 * shape.chest[0], slim + (0.27 if front else 0.42) * haunch),
        (1.15 * slim, (1.35 if front else 1.75) * slim), (slim, (1.05 if front else 1.25) * slim),
        (0.82 * slim, 0.9 * slim), (1.05 * slim, 1.1 * slim),
    ]  # fmt: skip
    steps = np.linspace(-1, 3, 45 if shape.stripes else 21)
    line = np.stack([np.interp(steps, range(-1, 4), axis) for axis in np.array([crest, top, knee, hock, foot]).T], 1)
    wide, deep = profile(np.c_[np.linspace(-1, 3, 9), sizes], steps)
    line[:, 2] -= (0.0 if front else 0.3) * haunch * bump(steps, 0.9, 0.45)  # the thigh's muscle lies behind its bone
    links = [(roles[0], -0.7, 0.35), (roles[1], 0.7, 1.25), (roles[2], 1.85, 2.15), (roles[3], 2.75, 3.0)]
    weights = _bound(steps, "chest" if front else "hips", *links)
    paint = _coat(shape, 0.6)
    socks = (lambda share, angle: np.where(share > 0.72, "hair", "coat")) if shape.mane else paint
    leg = _tube(line, wide, deep, weights, socks, 10, -along(90))
    if hoofed:
        shares = np.array([0.0, 0.45, 0.55, 1.0])
        centres = foot + np.outer(shares, (0, -foot[1], 0.035 * height))
        radii = slim * np.array([1.05, 0.95, 1.2, 1.5])
        paw = _tube(
            centres,
            radii,
            1.12 * radii,
            _bound(shares, roles[3]),
            lambda share, _: np.where(share > 0.6, "dark", "hair" if shape.mane else "coat"),
            10,
            -along(90),
        )
    else:
        shares = np.array([0.0, 0.2, 0.5, 0.85, 1.0])
        tall = foot[1] * np.array([0.4, 0.72, 0.66, 0.45, 0.25])
        centres = np.stack([foot[0] + 0 * shares, tall, foot[2] + slim * (3.7 * shares - 1.1)], 1)
        paw = _tube(
            centres,
            slim * np.array([0.6, 1.1, 1.3, 1.25, 0.7]),
            tall,
            _bound(shares, roles[3]),
            "belly" if shape.stripes else "coat",
            10,
            along(0),
        )
    return _pair(join(leg, paw))


def _tail(shape: AnimalShape) -> MeshPart:
    shares = np.linspace(-0.06, 1, 30 if shape.stripes else 14)
    centres = tail_line(shape, shares.clip(0)) + np.outer(-shares.clip(None, 0) / 0.06, (0, -0.01, 0.07))
    radii = (
        shape.tail[3]
        * (1 + shape.brush * np.sin(np.pi * shares.clip(0) ** 0.9))
        * np.interp(shares, (0, 0.85, 1), (1, 0.72, 0.35))
    )
    links = [(role, index / len(TAIL) - 0.08, index / len(TAIL) + 0.08) for index, role in enumerate(TAIL)]
    paint = "hair" if shape.mane else _coat(shape, 0.5)
    return _tube(centres, radii, radii, _bound(shares, "hips", *links), paint, 8)


def whole_skin(shape: AnimalShape, at: dict[str, Array]) -> MeshPart:
    return join(
        _trunk(shape),
        _neck(shape, at),
        _head(shape, at),
        _leg(shape, at, "Hind"),
        _leg(shape, at, "Front"),
        _tail(shape),
    )
