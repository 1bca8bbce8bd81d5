"""The viewer's controls, and the loop that keeps the browser's scene as they have it."""

from __future__ import annotations

import html
import queue
import time
from pathlib import Path
from typing import Any

import numpy as np
import viser

from animatricks.model.body import BIPED
from animatricks.model.shot import Shot, joint_path
from animatricks.review.labels import captions
from animatricks.viewer.pose_mode import PoseMode
from animatricks.viewer.surfaces import Surface
from animatricks.viewer.watching import Watched

_LOOK_EVERY = 0.5  # seconds between looks at the files
_NOBODY = "(off)"


def _as_html(lines: list[str]) -> str:
    style = "padding: 0.2em 0.8em; font-size: 0.8em; white-space: pre-wrap; overflow-wrap: anywhere"
    return "".join(f'<div style="{style}">{html.escape(line)}</div>' for line in lines)


class Player:
    """The browser's events only set values. All the work is done in `update`, on the caller's thread."""

    def __init__(self, watched: Watched, host: str, port: int, library: Path | None = None) -> None:
        self._watched, self._library = watched, library
        self.server = server = viser.ViserServer(host, port, label="animatricks", verbose=False)
        server.gui.configure_theme(show_logo=False, show_share_button=False)
        server.gui.main_panel.dock_right()
        server.scene.set_up_direction("+y")
        server.scene.add_grid("/floor", 60, 60, plane="xz", position=(0, -0.002, 0))
        self._playing = server.gui.add_checkbox("Play", True)
        self._frame: Any = server.gui.add_slider("Frame", 0, 1, 1, 0)
        self._take = server.gui.add_number("Take", watched.take, min=1, max=1000, step=1)
        self._actions, self._messages = server.gui.add_html(""), server.gui.add_html("")
        with server.gui.add_folder("Pose mode"):
            self._model = server.gui.add_dropdown("Pose", [_NOBODY])
            self._balance = server.gui.add_checkbox("Keep balance", True)
            self._name = server.gui.add_text("Name", "my_pose")
            self._saves = queue.SimpleQueue[object]()
            server.gui.add_button("Save pose").on_click(self._saves.put)
            self._saved = server.gui.add_html("")
        self.pose_mode: PoseMode | None = None
        self._posing, self._asked_take, self._looked = _NOBODY, watched.take, time.monotonic()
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
        self._surfaces = [Surface(scene, f"/shot/{index}", entity) for index, entity in enumerate(shot.entities)]
        self._frame.max, self._frame.value = max(shot.frames - 1, 1), min(self._frame.value, shot.frames - 1)
        self._shown, self._clock = -1, time.monotonic()
        people = (name for name, each in self._watched.performers.items() if each.body.plan is BIPED)
        self._model.options = [_NOBODY, *people]
        self._messages.content = _as_html(self._watched.messages)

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
        if self._model.value != self._posing:
            self._change_mode()
        if self.pose_mode:
            self.pose_mode.follow(self._balance.value)
        else:
            self._play()
        while not self._saves.empty():
            self._saves.get()
            self._saved.content = _as_html(self._save())

    def _bake_if_due(self) -> None:
        if time.monotonic() < self._looked + _LOOK_EVERY:
            return
        if self._take.value != self._asked_take or self._watched.is_stale():
            self._messages.content, self._asked_take = _as_html(["Baking…"]), self._take.value
            self._watched.bake(int(self._asked_take))
            self._load()
        self._looked = time.monotonic()

    def _play(self) -> None:
        """In real time, leaving out the frames that there is no time for."""
        shot, now = self._shot, time.monotonic()
        if not self._playing.value or self._frame.value != self._shown:
            self._clock = now
        elif due := int((now - self._clock) * shot.fps):
            self._frame.value, self._clock = (self._shown + due) % shot.frames, self._clock + due / shot.fps
        if (frame := int(self._frame.value)) != self._shown:
            with self.server.atomic():
                for surface in self._surfaces:
                    surface.show(frame)
            self._shown, seconds = frame, frame / shot.fps
            self._actions.content = _as_html([f"{seconds:.2f} s", *captions(shot, seconds, most=len(shot.entities))])

    def _change_mode(self) -> None:
        if self.pose_mode:
            self.pose_mode.close()
        self._posing, performer = self._model.value, self._watched.performers.get(self._model.value)
        self.pose_mode = PoseMode(self.server, performer) if performer else None
        self._set.visible, self._shown = performer is None, -1
        self._aim_camera()

    def _save(self) -> list[str]:
        if not self.pose_mode:
            return ["Choose someone to pose first."]
        used = self._watched.libraries
        library = self._library or (used[-1] if used else self._watched.path.parent)
        advice = [] if library.resolve() in used else [f"Add {library} to the scene's `use` list."]
        return [self.pose_mode.save(library, self._name.value.strip()), *advice]
