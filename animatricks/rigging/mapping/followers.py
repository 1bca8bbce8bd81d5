"""Binds joints to the limbs that they lie on but do not hang from: parallel chains, IK joints, second armatures."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import FINGERS, opposite
from animatricks.core.model.hierarchy import ancestors, descendants, parent_role, rest_places
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping.skin import SkinParts
from animatricks.rigging.skeleton import read_labels, vocabulary

# Shares of the skin's size.
_AT_JOINT = 0.008
_ON_BONE = 0.035
_NEAR_JOINT = 0.12  # for a joint that is named after it
_WORN = 0.2  # the furthest from any bone that most of a thing may be


def find_followers(skeleton: Skeleton, roles: dict[str, int], parts: SkinParts | None) -> dict[int, str]:
    """For each node that must move with another role than its parent does, that role. Its descendants go with it."""
    return _Binder(skeleton, roles, parts).followers() if parts else {}


def _is_small(role: str) -> bool:
    return any(part in role for part in (*FINGERS, "Eye", "jaw"))


class _Binder:
    def __init__(self, skeleton: Skeleton, roles: dict[str, int], parts: SkinParts) -> None:
        self._skeleton, self._roles, self._parts = skeleton, roles, parts
        self._at, self._labels = rest_places(skeleton).T / parts.size, read_labels(skeleton.names)
        self._joints = self._at[list(roles.values())]
        self._above = {role: parent_role(role, roles) for role in roles}
        bones = [(parent, self._at[roles[role]]) for role, parent in self._above.items() if parent]
        for role, node in roles.items():
            if not any(parent == role and not _is_small(child) for child, parent in self._above.items()):
                middle = parts.centres[node] / parts.size if node in parts.centres else self._at[node]
                bones.append((role, 2 * middle - self._at[node]))
        self._bone_roles = np.array([role for role, _ in bones])
        self._starts, self._ends = self._at[[roles[role] for role, _ in bones]], np.array([end for _, end in bones])

    def followers(self) -> dict[int, str]:
        role_of, found = {node: role for role, node in self._roles.items()}, dict[int, str]()
        top = set(ancestors(self._skeleton, self._roles["hips"]))
        carriers: dict[int, tuple[str | None, bool]] = {-1: (None, False)}  # with whether it is by a binding
        for node, parent in enumerate(self._skeleton.parents):
            carriers[node] = carrier, is_bound = (role_of[node], False) if node in role_of else carriers[parent]
            has_skin = node in self._parts.centres
            if node in role_of or (node in top and not has_skin):
                continue
            role = self._copied(node, carrier, is_bound) or (self._under_skin(node, carrier) if has_skin else None)
            if role and role != carrier:
                found[node], carriers[node] = role, (role, True)
        return found

    def _copied(self, node: int, carrier: str | None, is_bound: bool) -> str | None:
        """The role of which this joint is a copy, or an IK target."""
        twins = self._twins(node)
        if not twins or (carrier and not is_bound and any(self._lies_within(carrier, each) for each in twins)):
            return None
        role = next((x for x in twins if self._labels[self._roles[x]].about & self._labels[node].about), twins[0])
        below = descendants(self._skeleton, node)
        if self._roles[role] in below:
            return None
        # At the end of its own bone it is a helper of that bone, such as a kneecap, unless the limb goes on from it.
        if carrier == self._above[role] and not is_bound:
            return role if any(self._above[x] == role for each in below for x in self._twins(each)) else None
        return role

    def _twins(self, node: int) -> list[str]:
        """The roles whose joints are at the same place, or else nearby and named alike."""
        gaps = dict(zip(self._roles, np.linalg.norm(self._joints - self._at[node], axis=1)))
        names, label, words = self._skeleton.names, self._labels[node], vocabulary().parts

        def is_named(role: str) -> bool:
            if names[node] == names[self._roles[role]]:
                return bool(label.about)
            part = role.removeprefix(label.side)
            return label.is_ik and part in ("Hand", "Foot") and not label.about.isdisjoint(words[part][:2])

        nearest = sorted((role for role in gaps if gaps[role] < _NEAR_JOINT), key=gaps.__getitem__)
        return [x for x in nearest if is_named(x)] or [x for x in nearest if gaps[x] < _AT_JOINT]

    def _under_skin(self, node: int, carrier: str | None) -> str | None:
        """The role whose bone this node's skin surrounds; for skin that nothing carries, the nearest."""
        if carrier is None:
            return self._wearer(node)
        gaps = self._gaps(self._parts.centres[node][None] / self._parts.size)
        role = min((each for each in gaps if not _is_small(each)), key=gaps.__getitem__)
        rivals = [gaps[carrier], *(gaps[x] for x in {opposite(role)} - {role} if x in gaps)]
        is_on = gaps[role] < min(_ON_BONE, 0.5 * min(rivals)) and self._gaps(self._at[node][None])[role] < 2 * _ON_BONE
        return role if is_on and not self._lies_within(carrier, role) else None

    def _wearer(self, node: int) -> str | None:
        parts = self._parts
        own = parts.points[parts.vertices[node]] if node in parts.vertices else parts.centres[node][None]
        skin = self._gaps(own[:: 1 + len(own) // 200] / parts.size)
        middle, joint = self._gaps(parts.centres[node][None] / parts.size), self._gaps(self._at[node][None])
        main = [role for role in skin if not _is_small(role)]
        role = min(main, key=lambda each: middle[each] + min(joint[each], _NEAR_JOINT))
        if min(skin[role], middle[role]) > _WORN and joint[role] > _ON_BONE:
            return None
        # What lies between two limbs belongs to neither: a skirt to the hips, and a marker on the floor to nothing.
        if opposite(role) != role and middle.get(opposite(role), np.inf) < 1.5 * middle[role]:
            central = (each for each in main if opposite(each) == each)
            return None if role.endswith(("Foot", "Toes")) else min(central, key=middle.__getitem__)
        return role

    def _gaps(self, points: Array) -> dict[str, float]:
        """The median distance of some points (N, 3) from each role's bones."""
        bones, offsets = self._ends - self._starts, points[:, None] - self._starts
        along = ((offsets * bones).sum(2) / np.maximum((bones * bones).sum(1), 1e-12)).clip(0, 1)
        gaps = np.median(np.linalg.norm(offsets - along[..., None] * bones, axis=2), 0)
        found: dict[str, float] = {}
        for role, gap in zip(self._bone_roles.tolist(), gaps.tolist()):
            found[role] = min(gap, found.get(role, gap))
        return found

    def _lies_within(self, role: str | None, limb: str) -> bool:
        """Whether the role is that one, or further out along the body."""
        while role is not None and role != limb:
            role = self._above[role]
        return role == limb
