"""Where a simulation or a contact clip has the body: its pose is shown as it is, and the joins are smoothed."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animatricks.animation.biped.profiles import BLEND
from animatricks.animation.clips import Performer
from animatricks.animation.ik import Frame, Rig, assisted_hips, compose, refolded, root_frame, shifted_hips
from animatricks.animation.locomotion import root_heading, root_position
from animatricks.animation.timeline import HIPS_SHIFT, LEG, ROOT_POSITION, Play, Ride, Span, is_simulated, until_next
from animatricks.core.maths import Array, curves, quat, vec

_PROBE = 4e-3  # seconds between the samples that measure a velocity


class RagdollBlend:
    """A simulated pose holds, after its span, until something else drives the hips."""

    def __init__(self, performer: Performer, tracks: dict[str, list[Span]]) -> None:
        spans = tracks.get("hips", [])
        self._performer, self._stretches = (
            performer,
            [
                (span, span.drive, until)
                for span, until in until_next(spans)
                if isinstance(span.drive, Play) and span.drive.recording and until > span.start
            ],
        )
        self._rides = [span.start for span in tracks.get(ROOT_POSITION, []) if isinstance(span.drive, Ride)]
        self._joins = sorted({time for span, _, until in self._stretches for time in (span.start, until)} - {math.inf})

    def __bool__(self) -> bool:
        return bool(self._stretches)

    @property
    def probes(self) -> Array:
        return np.ravel(np.add.outer(self._joins, _PROBE * np.array([-2, -1, 0, 1])))

    def _during(self, times: Array) -> Iterator[tuple[Span, Play, slice]]:
        return ((span, play, slice(*times.searchsorted([span.start, until]))) for span, play, until in self._stretches)

    def share(self, times: Array) -> Array:
        """(T,): 1 while the pose is a recording's."""
        share = np.zeros(len(times), np.float32)
        for _, _, during in self._during(times):
            share[during] = 1
        return share

    def rested(self, times: Array) -> Array:
        """The same of a contact clip's alone, which has been rested on its supports already."""
        share = np.zeros(len(times), np.float32)
        for span, _, during in self._during(times):
            share[during] = not is_simulated(span)
        return share

    def hips(self, solved: Frame, carried: Frame, times: Array, assist: Array | None = None) -> Frame:
        """In a posture that a contact clip has made, they give a reach its `assist` (7, T).

        From when its bed is moved, they go with the solver's root, which is `carried`.
        """
        performer, (position, rotation) = self._performer, (each.copy() for each in solved)
        for span, play, during in self._during(times):
            shift, turn = (performer.played(play, x, np.minimum(times[during], span.end)) for x in (HIPS_SHIFT, "hips"))
            root = root_frame(
                root_position(performer, span, times[during]), root_heading(performer, span, times[during])[0]
            )
            riding = times[during] >= min((start for start in self._rides if start >= span.start), default=math.inf)
            root = np.where(riding, carried[0][:, during], root[0]), np.where(riding, carried[1][:, during], root[1])
            own = shifted_hips(performer.body, shift, vec.unit(turn))
            if assist is not None and not is_simulated(span):
                own = assisted_hips(*own, assist[:, during])
            position[:, during], rotation[:, during] = compose(root, own)
        return position, rotation

    def leg(self, rig: Rig, side: str, carried: Frame, free: Array, times: Array) -> None:
        """In place of the solved one, as far as no handle has it: `free` (T,) is that share."""
        for role in LEG[side]:
            own = np.array(np.broadcast_to(rig.local[role], (4, len(times))))
            for span, play, during in self._during(times):
                recorded = vec.unit(self._performer.played(play, role, np.minimum(times[during], span.end)))
                own[:, during] = quat.slerp(own[:, during], recorded, free[during])
            rig.local[role] = own
        rig.place(LEG[side])
        if (weight := free * self.rested(times)).any():
            self._keep_foot(rig, side, self.hips(rig.frame("hips"), carried, times), weight)

    def _keep_foot(self, rig: Rig, side: str, hips: Frame, weight: Array) -> None:
        """Where it is under the clip's own `hips`, however they have moved to assist a reach."""
        (still := Rig(rig.body, rig.local, hips)).place(LEG[side])
        thigh, shin, foot, toes = LEG[side]
        bones = still.positions[shin] - still.positions[thigh], still.positions[foot] - still.positions[shin]
        shift = still.positions[thigh] - rig.positions[thigh]
        moved = refolded(bones, -quat.rotate(still.rotations[thigh], vec.Z), shift)
        for role, old, new in zip((thigh, shin), bones, moved):
            rig.aim(role, quat.multiply(quat.between(old, new), still.rotations[role]), weight)
        rig.aim(foot, still.rotations[foot], weight)
        rig.place([toes])

    def join(self, rig: Rig, times: Array) -> None:
        """At each join, what the pose jumps by in value and in velocity is added back, and dies away."""
        roles = [role for role in rig.body.plan.parents if role != "hips"]
        turns = np.stack(np.broadcast_arrays(rig.rotations["hips"], *(rig.local[role] for role in roles)), 1)
        position = rig.positions["hips"].copy()
        for time in self._joins:
            probes, after = (
                times.searchsorted(time + _PROBE * np.array([-2, -1, 0, 1])),
                slice(*times.searchsorted([time, time + BLEND.recording])),
            )
            near = quat.to_rotvec(quat.multiply(turns[..., probes], quat.inverse(turns[..., probes[2:3]])))
            position[:, after] += _fading(position[:, probes], times[after] - time)
            turns[..., after] = quat.multiply(quat.from_rotvec(_fading(near, times[after] - time)), turns[..., after])
        rig.positions["hips"], rig.rotations["hips"] = position, turns[:, 0]
        rig.local.update(zip(roles, turns[:, 1:].swapaxes(0, 1)))
        rig.place(roles)


def _fading(probed: Array, elapsed: Array) -> Array:
    """From values (..., 4), two before a join and two after it."""
    earlier, before, at, after = np.split(probed, 4, -1)
    return curves.decay(2 * before - earlier - at, (before - earlier - (after - at)) / _PROBE, elapsed, BLEND.recording)
