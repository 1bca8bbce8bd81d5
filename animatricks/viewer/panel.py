"""The controls beside the picture. The browser's events only set their values."""

from __future__ import annotations

import html
import queue
from typing import Any

import viser

from animatricks.pipeline import MOST_TAKES

NOBODY = "(off)"


def as_html(lines: list[str]) -> str:
    style = "padding: 0.2em 0.8em; font-size: 0.8em; white-space: pre-wrap; overflow-wrap: anywhere"
    return "".join(f'<div style="{style}">{html.escape(line)}</div>' for line in lines)


class ControlPanel:
    def __init__(self, gui: viser.GuiApi, take: int) -> None:
        gui.configure_theme(show_logo=False, show_share_button=False)
        gui.main_panel.dock_right()
        self.playing = gui.add_checkbox("Play", True)
        self.frame: Any = gui.add_slider("Frame", 0, 1, 1, 0)
        self.take = gui.add_number("Take", take, min=1, max=MOST_TAKES, step=1)
        self.actions, self.messages = gui.add_html(""), gui.add_html("")
        with gui.add_folder("Pose mode"):
            self.posed: viser.GuiDropdownHandle[str] = gui.add_dropdown("Pose", [NOBODY])
            self.keeps_balance = gui.add_checkbox("Keep balance", True)
            self.pose_name = gui.add_text("Name", "my_pose")
            self.saves = queue.SimpleQueue[object]()  # a click on the button puts an item here
            gui.add_button("Save pose").on_click(self.saves.put)
            self.saved = gui.add_html("")
