"""Finds a quadruped by its shape: two pairs of mirrored legs that stand on one floor, across the trunk.

Names only help to tell head from tail, since animal rigs share no naming.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.body import LEG_JOINTS, QUADRUPED, SIDES, TAIL, plan_of
from animatricks.core.model.clip import Clip
from animatricks.core.model.hierarchy import ancestors, common_ancestor, descendants, rest_places
from animatricks.core.model.skeleton import Skeleton, world_matrices
from animatricks.rigging.mapping.branches import Branches, Pair
from animatricks.rigging.mapping.roles import Mapping, map_roles
from animatricks.rigging.skeleton import snap

_MOST_PAIRS, _FRAMES = 14, 12
_SHORTEST_LEG = 0.3  # of the longest limb; fingers are paired too
_GIRDLE = re.compile(r"scapula|clav|pelvis|shoulder", re.IGNORECASE)
_FORE = re.compile(r"head|neck|front|fore|arm(?!atu|or|our)|hand|jaw|nose", re.IGNORECASE)
_AFT = re.compile(r"tail|hind|rear|thigh|pelvis", re.IGNORECASE)
_SIDED = re.compile(r"left|right|[._ ][lr]$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class FourLegs:
    roles: dict[str, int]  # parents first
    up: Array  # (3,) in the file's space, as is `ahead`
    ahead: Array


def find_four_legs(skeleton: Skeleton, places: Array, deforming: Collection[int] = ()) -> FourLegs | None:
    """None unless the skeleton stands on four legs in these places (3, nodes)."""
    return _Animal(skeleton, places, deforming).found()


def animal_roles(skeleton: Skeleton, places: Array, deforming: Collection[int] = ()) -> Mapping | None:
    """By the file's own table or else by shape, with the user's corrections. None if this is no quadruped."""
    corrected, stated = skeleton.corrected.roles, skeleton.stated.roles
    if any(role not in QUADRUPED.parents for role in (*corrected, *stated)):
        return None
    found = None if plan_of(stated) is QUADRUPED else find_four_legs(skeleton, places, deforming)
    if not found and plan_of([*corrected, *stated]) is not QUADRUPED:
        return None
    own = {role: node for role, node in (found.roles if found else stated).items() if node not in corrected.values()}
    roles = {role: node for role in QUADRUPED.parents if (node := {**own, **corrected}.get(role)) is not None}
    found_by = {role: "correction" if role in corrected else "shape" if found else "table" for role in roles}
    missing = [role for role in QUADRUPED.required if role not in roles]
    return Mapping(roles, found_by, (), f"cannot find the joints for {', '.join(missing)}" if missing else "")


def standing_axes(at: dict[str, Array]) -> tuple[Array, Array]:
    """Up and ahead, (3,) each, of a quadruped that stands with its joints in these places."""

    def middle(*parts: str) -> Array:
        return np.asarray(np.mean([at[side + part] for side in SIDES for part in parts], 0))

    ahead = middle("FrontUpperLeg") - middle("HindUpperLeg")
    rise = middle("FrontUpperLeg", "HindUpperLeg") - middle("FrontFoot", "HindFoot")
    up = snap(vec.reject(rise, vec.unit(ahead)), 25)
    return up, vec.unit(vec.reject(ahead, up))


def clip_on_four_legs(clip: Clip) -> FourLegs | None:
    """By its rest pose, or if that is no stance, by its frames. A person may crawl, but has no tail."""
    rest = clip.bound or clip.skeleton
    places = rest_places(rest)
    if (mapping := animal_roles(rest, places)) and not mapping.fault:
        return FourLegs(mapping.roles, *standing_axes({role: places[:, node] for role, node in mapping.roles.items()}))
    if not has_tail(rest) and not map_roles(rest).fault:
        return None
    frames = np.unique(np.linspace(0, len(clip.times) - 1, _FRAMES).astype(int))
    poses = world_matrices(clip.skeleton, clip.curves.at(frames))[..., :3, 3].transpose(1, 2, 0)
    tried = [each for pose in poses if (each := find_four_legs(clip.skeleton, pose))]
    mappings = [each.roles for each in tried]
    return max(tried, key=lambda each: mappings.count(each.roles)) if 3 * len(tried) > len(poses) else None


def has_tail(skeleton: Skeleton) -> bool:
    return any("tail" in name.lower() and "pony" not in name.lower() for name in skeleton.names)


class _Animal(Branches):
    def found(self) -> FourLegs | None:
        pairs = sorted((pair for pair in self._pairs() if len(pair.paths[0]) > 2), key=lambda x: -self._span(x))
        longest = max((self._reach[pair.paths[0][0]] for pair in pairs), default=0.0)
        pairs = [pair for pair in pairs if self._reach[pair.paths[0][0]] > _SHORTEST_LEG * longest]
        options = [(self._cost(*two), two) for two in combinations(pairs[:_MOST_PAIRS], 2)]
        cost, two = min(options, key=lambda option: option[0], default=(np.inf, None))
        if two is None or cost == np.inf:
            return None
        front, hind = two if self._leads(*two) else two[::-1]
        ahead = vec.unit(self._middle(front, -1) - self._middle(hind, -1))
        across = sum(self._across(pair) * np.sign(self._across(pair) @ self._across(hind)) for pair in two)
        up = vec.unit(vec.cross(ahead, np.asarray(across)))
        up = snap(up * np.sign(up @ (self._middle(hind, 0) - self._middle(hind, -1))), 25)
        ahead = vec.unit(vec.reject(ahead, up))
        roles = self._legs("Front", front, up, ahead) | self._legs("Hind", hind, up, ahead)
        roles |= self._trunk(front, hind, roles, up, ahead)
        if any(role not in roles for role in QUADRUPED.required) or len(set(roles.values())) < len(roles):
            return None
        return FourLegs({role: roles[role] for role in QUADRUPED.parents if role in roles}, up, ahead)

    def _middle(self, pair: Pair, joint: int) -> Array:
        return np.asarray((self._at[pair.paths[0][joint]] + self._at[pair.paths[1][joint]]) / 2)

    def _across(self, pair: Pair) -> Array:
        return np.asarray(self._at[pair.paths[0][1]] - self._at[pair.paths[1][1]])

    def _span(self, pair: Pair) -> float:
        return float(vec.length(self._middle(pair, 0) - self._middle(pair, -1)))

    def _cost(self, one: Pair, other: Pair) -> float:
        """Infinite unless the two pairs hang side by side, one behind the other."""
        own, theirs = ({*pair.paths[0], *pair.paths[1]} for pair in (one, other))
        if own & {*theirs, other.fork} or one.fork in theirs:
            return np.inf
        legs = [self._middle(pair, 0) - self._middle(pair, -1) for pair in (one, other)]
        lengths = [float(vec.length(leg)) for leg in legs]
        up, apart = vec.unit(legs[0] + legs[1]), self._middle(one, -1) - self._middle(other, -1)
        sides = [vec.unit(self._across(pair)) for pair in (one, other)]
        stands = vec.unit(legs[0]) @ vec.unit(legs[1]) > 0.55 and min(lengths) > 0.5 * max(lengths)
        level = abs(up @ vec.unit(apart)) < 0.4 and vec.length(apart) > 0.4 * max(lengths)
        square = abs(sides[0] @ sides[1]) > 0.7 and all(abs(side @ vec.unit(apart)) < 0.6 for side in sides)
        if not (stands and level and square):
            return np.inf
        mismatch = sum(abs(self._length(a[0]) - self._length(b[0])) for a, b in (one.paths, other.paths))
        return 3 * mismatch - sum(lengths)

    def _leads(self, one: Pair, other: Pair) -> bool:
        """Whether the first pair is the forelegs: by names, by where the toes point, and by the root at the hips."""
        way = vec.unit(self._middle(one, -1) - self._middle(other, -1))
        centre = (self._middle(one, -1) + self._middle(other, -1)) / 2
        named = sum(
            (bool(_FORE.search(name)) - bool(_AFT.search(name))) * np.sign((place - centre) @ way)
            for name, place in zip(self._skeleton.names, self._at)
        )
        toes = sum(vec.unit(self._middle(pair, -1) - self._middle(pair, -3)) @ way for pair in (one, other))
        above, below = (a.fork in ancestors(self._skeleton, b.fork) for a, b in ((one, other), (other, one)))
        return bool(np.clip(named, -3, 3) + 2 * toes + below - above >= 0)

    def _legs(self, end: str, pair: Pair, up: Array, ahead: Array) -> dict[str, int]:
        left = vec.cross(up, ahead)
        widths = [abs((self._at[one] - self._at[other]) @ left) for one, other in zip(*pair.paths)]
        # A shoulder blade or a pelvic bone leads out from the spine to the plane of its leg.
        top = next(index for index, width in enumerate(widths) if width >= 0.72 * np.median(widths[1:4]))
        top += len(widths) - top > 4 and bool(_GIRDLE.search(self._skeleton.names[pair.paths[0][top]]))
        heights = np.min([(self._at[path] - self._at[path[-1]]) @ up for path in pair.paths], 0)
        picks = self._leg_joints(pair.paths[0], top, (heights - heights.min()) / max(np.ptp(heights[top:]), 1e-12))
        roles: dict[str, int] = {}
        for path in pair.paths:
            side = SIDES[int((self._at[path[1]] - self._middle(pair, 1)) @ left < 0)]
            joints = [path[index] for index in picks]
            if len(joints) == 3 and self._deforming and joints[-1] not in self._deforming:
                joints = self._with_foot(joints)[:3]
            names = LEG_JOINTS if len(joints) == 4 else [name for name in LEG_JOINTS if name != "Cannon"]
            roles |= {side + end + name: node for name, node in zip(names, joints)}
        return roles

    def _leg_joints(self, path: list[int], top: int, heights: Array) -> list[int]:
        """Three or four places in the path. `heights` run from 0 at the floor to 1 at the top of the leg."""
        if len(path) - top < 4 or heights[top + 2] < 0.1:
            return list(range(top, min(top + 3, len(path))))
        foot = next((index for index in range(top + 3, len(path)) if heights[index] < 0.3), len(path) - 1)
        bones = vec.unit(np.diff(self._at[path[top : foot + 1]], axis=0).T)
        bends = np.argsort(vec.dot(bones[:, 1:], bones[:, :-1]), kind="stable")[:2]  # twist joints are straight
        return [top, *sorted(top + 1 + int(index) for index in bends), foot]

    def _trunk(self, front: Pair, hind: Pair, legs: dict[str, int], up: Array, ahead: Array) -> dict[str, int]:
        skeleton = self._skeleton
        tops = [path[0] for path in (*front.paths, *hind.paths)]
        in_legs = {node for top in tops for node in (top, *descendants(skeleton, top))}
        hips = common_ancestor(skeleton, front.fork, hind.fork)
        if hips < 0:
            return {}
        back = [node for node in (front.fork, *ancestors(skeleton, front.fork)) if hips in ancestors(skeleton, node)]
        shoulders, haunches = (self._at[legs.get(f"left{end}UpperLeg", hips)] @ ahead for end in ("Front", "Hind"))
        roles = {"hips": hips} | ({"chest": back[0]} if back else {})
        if back[1:]:
            loins = (2 * haunches + shoulders) / 3
            roles["spine"] = min(back[1:], key=lambda node: abs(self._at[node] @ ahead - loins))
        free = [node for node in descendants(skeleton, hips) if node not in in_legs and node not in back]
        size = float(shoulders - haunches)
        neck = self._line_to(self._head(free, shoulders, up, ahead, size), free)
        neck = [node for node in neck[:-1] if self._at[node] @ ahead > shoulders - 0.3 * size] + neck[-1:]
        joints = dict.fromkeys([*neck[-1:], *neck[:1], *neck[len(neck) // 2 :][:1]])
        roles |= dict(zip(("head", "neck", "upperNeck"), joints))
        tail = self._tail([node for node in free if self._at[node] @ ahead < haunches + 0.1 * size], ahead)
        picks = np.linspace(0, len(tail) - 1, min(len(tail), len(TAIL))).round().astype(int)
        return roles | {role: tail[index] for role, index in zip(TAIL, picks)}

    def _line_to(self, node: int | None, among: list[int]) -> list[int]:
        line = [] if node is None else [*ancestors(self._skeleton, node)[::-1], node]
        return [each for each in line if each in among]

    def _head(self, free: list[int], shoulders: float, up: Array, ahead: Array, size: float) -> int | None:
        beyond = [node for node in free if self._at[node] @ ahead > shoulders - 0.2 * size]
        if named := [node for node in beyond if re.search(r"head|skull", self._skeleton.names[node], re.IGNORECASE)]:
            return named[0]
        if not beyond:
            return None
        line = self._line_to(max(beyond, key=lambda node: self._at[node] @ (2 * ahead + up)), beyond)
        forks = [node for node in line[1:] if len(self._children[node]) > 1]  # into ears and jaw
        real = [node for node in line if self._children[node] or node in self._deforming]
        return (forks or real[::-1] or line)[0]

    def _tail(self, behind: list[int], ahead: Array) -> list[int]:
        names = self._skeleton.names
        named = [node for node in behind if "tail" in names[node].lower() and not _SIDED.search(names[node])]
        among = named or behind
        line = max((self._line_to(node, among) for node in among), key=len, default=[])
        return [node for node in line if self._children[node] or node in self._deforming]
