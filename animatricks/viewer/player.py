"""Keeps the browser's scene as the panel's controls have it."""

from __future__ import annotations

import time
from pathlib import Path

import numpy as np
import viser

from animatricks.core.model.body import BIPED
from animatricks.core.model.shot import Shot, joint_path
from animatricks.review import captions
from animatricks.viewer.panel import NOBODY, ControlPanel, as_html
from animatricks.viewer.pose_mode import PoseMode
from animatricks.viewer.surfaces import ShadedMesh
from animatricks.viewer.watching import Watched

_LOOK_EVERY = 0.5  # seconds between looks at the files


class Player:
    """All the work is done in `update`, on the caller's thread."""

    def __init__(self, watched: Watched, host: str, port: int, library: Path | None) -> None:
        self._watched, self._library = watched, library
        self.server = server = viser.ViserServer(host, port, label="animatricks", verbose=False)
        server.scene.set_up_direction("+y")
        server.scene.add_grid("/floor", 60, 60, plane="xz", position=(0, -0.002, 0))
        self.panel = ControlPanel(server.gui, watched.take)
        self.pose_mode: PoseMode | None = None
        self._posing, self._asked_take, self._looked = NOBODY, watched.take, time.monotonic()
        self._load()
        self._aim_camera()

    @property
    def _shot(self) -> Shot:
        assert self._watched.shot is not None
        return self._watched.shot

    def _load(self) -> None:
        scene, shot = self.server.scene, self._shot
        scene.remove_by_name("/shot")
        self._set = scene.add_frame("/shot", show_axes=False, visible=self.pose_mode is None)
        self._surfaces = [ShadedMesh(scene, f"/shot/{index}", entity) for index, entity in enumerate(shot.entities)]
        self.panel.frame.max, self.panel.frame.value = (
            max(shot.frames - 1, 1),
            min(self.panel.frame.value, shot.frames - 1),
        )
        self._shown, self._clock = -1, time.monotonic()
        people = (name for name, each in self._watched.performers.items() if each.body.plan is BIPED)
        self.panel.posed.options = [NOBODY, *people]
        self.panel.messages.content = as_html(self._watched.messages)

    def _aim_camera(self) -> None:
        paths = [joint_path(each, "hips") for each in self._shot.entities if each.kind == "character"]
        places = np.concatenate(paths, 1) if paths and not self.pose_mode else np.array([[0], [0.9], [0]])
        target = (places.min(1) + places.max(1)) / 2
        position = target + (2.2 + 0.6 * np.ptp(places, axis=1).max()) * np.array([0.5, 0.3, 0.8])
        if (own := self._shot.camera) and not self.pose_mode:
            position, target = np.array(own.position), np.array(own.target)
        self.server.initial_camera.position, self.server.initial_camera.look_at = position, target
        for client in self.server.get_clients().values():
            client.camera.position, client.camera.look_at = position, target

    def update(self) -> None:
        self._bake_if_due()
        if self.panel.posed.value != self._posing:
            self._change_mode()
        if self.pose_mode:
            self.pose_mode.follow(self.panel.keeps_balance.value)
        else:
            self._play()
        while not self.panel.saves.empty():
            self.panel.saves.get()
            self.panel.saved.content = as_html(self._save())

    def _bake_if_due(self) -> None:
        is_another_take = self.panel.take.value != self._asked_take
        if not is_another_take and time.monotonic() < self._looked + _LOOK_EVERY:
            return
        if is_another_take or self._watched.is_stale():
            self.panel.messages.content, self._asked_take = as_html(["Baking…"]), self.panel.take.value
            self._watched.bake(int(self._asked_take))
            self._load()
        self._looked = time.monotonic()

    def _play(self) -> None:
        """In real time, leaving out the frames that there is no time for."""
        shot, now = self._shot, time.monotonic()
        if not self.panel.playing.value or self.panel.frame.value != self._shown:
            self._clock = now
        elif due := int((now - self._clock) * shot.fps):
            self.panel.frame.value, self._clock = (self._shown + due) % shot.frames, self._clock + due / shot.fps
        if (frame := int(self.panel.frame.value)) != self._shown:
            with self.server.atomic():
                for surface in self._surfaces:
                    surface.show(frame)
            self._shown, seconds = frame, frame / shot.fps
            self.panel.actions.content = as_html(
                [f"{seconds:.2f} s", *captions(shot, seconds, most=len(shot.entities))]
            )

    def _change_mode(self) -> None:
        if self.pose_mode:
            self.pose_mode.close()
        self._posing, performer = self.panel.posed.value, self._watched.performers.get(self.panel.posed.value)
        self.pose_mode = PoseMode(self.server, performer) if performer else None
        self._set.visible, self._shown = performer is None, -1
        self._aim_camera()

    def _save(self) -> list[str]:
        if not self.pose_mode:
            return ["Choose someone to pose first."]
        used = self._watched.libraries
        library = self._library or (used[-1] if used else self._watched.path.parent)
        advice = [] if library.resolve() in used else [f"Add {library} to the scene's `use` list."]
        return [self.pose_mode.save(library, self.panel.pose_name.value.strip(), used), *advice]
