"""Pose mode: one person alone, with handles to drag and its centre of mass over its support polygon."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
import viser

from animatricks.animation.clips import Performer
from animatricks.animation.ik import Frame
from animatricks.core.errors import AnimatricksError
from animatricks.core.maths import vec
from animatricks.viewer.posing import save, solve
from animatricks.viewer.surfaces import ShadedMesh

_STEADY, _TOPPLING = (30, 170, 70), (220, 50, 40)


class PoseMode:
    def __init__(self, server: viser.ViserServer, performer: Performer) -> None:
        self._scene, self._performer, self.posed = server.scene, performer, solve(performer, {})
        self._root = server.scene.add_frame("/pose", show_axes=False)
        self._surface = ShadedMesh(server.scene, "/pose/body", self.posed.entity())
        self.gizmos = {name: self._gizmo(name, frame) for name, frame in self.posed.handles.items()}
        self._put = self._places()  # where they were last put from here; one that is elsewhere has been dragged
        self._held: dict[str, Frame] = {}
        self._kept_balance: bool | None = None

    def _gizmo(self, name: str, frame: Frame) -> viser.TransformControlsHandle:
        at, turn = frame[0][:, 0], np.roll(frame[1][:, 0], 1)
        return self._scene.add_transform_controls(f"/pose/{name}", 0.22, depth_test=False, position=at, wxyz=turn)

    def _places(self) -> dict[str, tuple[float, ...]]:
        return {name: (*gizmo.position, *np.roll(gizmo.wxyz, -1)) for name, gizmo in self.gizmos.items()}

    def follow(self, keeps_balance: bool) -> None:
        """Solves again if a handle has moved. A hand that was never dragged goes with the body."""
        places = self._places()
        dragged = {name: place for name, place in places.items() if place != self._put[name]}
        if not dragged and keeps_balance == self._kept_balance:
            return
        self._held |= {name: (vec.column(place[:3]), vec.column(place[3:])) for name, place in dragged.items()}
        self.posed, self._kept_balance = solve(self._performer, self._held, keeps_balance), keeps_balance
        for name, (position, _) in self.posed.handles.items():
            if name not in self._held and name.endswith("hand"):
                self.gizmos[name].position = position[:, 0]
        self._put = self._places() | {name: places[name] for name in self._held}
        self._surface.show_as(self.posed.entity())
        self._show_balance()

    def _show_balance(self) -> None:
        (x, y, z), colour = self.posed.centre, _STEADY if self.posed.is_balanced else _TOPPLING
        outline = np.insert(shapely.get_coordinates(self.posed.support), 1, 0.004, 1)
        lines = np.concatenate([np.stack([outline[:-1], outline[1:]], 1), [[(x, y, z), (x, 0, z)]]])
        self._scene.add_line_segments("/pose/support", lines, colour, thickness=0.012)
        self._scene.add_icosphere("/pose/plumb", 0.025, colour, position=(x, 0, z))
        self._scene.add_label("/pose/centre", "● centre of mass", position=(x, y, z), anchor="center-left")

    def save(self, library: Path, name: str, others: Sequence[Path]) -> str:
        """Says what came of it."""
        try:
            return f'Saved {save(self.posed, library, name, others)}. To play it: a2a: clip_animation("{name}")'
        except AnimatricksError as error:
            return f"error: {error}"

    def close(self) -> None:
        self._root.remove()
