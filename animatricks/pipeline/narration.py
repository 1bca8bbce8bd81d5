"""A staged scene in English, for its writer."""

from __future__ import annotations

import math
import re
from itertools import groupby

from animatricks.core.model.shot import TimedAction
from animatricks.library import Library, as_adverbs
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.performing import cast
from animatricks.scene import Scene, clock, listed
from animatricks.world import SPOT


def narrate(scene: Scene, choices: Choices) -> str:
    """What each character does and when. The scene is staged for it, but not sampled."""
    staged = cast(scene, choices).staged
    spelt = {name.lower(): name for name in (*scene.objects, *scene.characters)}
    end, paragraphs = staged.lead_in + (scene.duration or math.inf), []
    for name, performance in staged.performances.items():
        character = scene.characters.get(name)
        always = [*character.style, *character.mood] if character else []
        lines = [f"{name} ({listed(always)})" if always else name]
        shown = [each for each in performance.actions if max(each.start, staged.lead_in) < min(each.end, end)]
        for directive, run in groupby(shown, lambda action: action.directive):
            lines.append(f"  {directive[:1].upper()}{directive[1:]}")
            for (text, is_cut), alike in groupby(run, lambda x: (_reading(x, scene.library, spelt), x.interrupted)):
                text += ", but breaks off" * is_cut
                lines.append(f"    {clock(max(next(alike).start - staged.lead_in, 0)):<7} {name} {text}.")
        paragraphs.append("\n".join(lines if shown else [f"{name} stays put."]))
    if scene.events:
        paragraphs.append("\n".join(f"At {clock(event.time)} {event.text}." for event in scene.events))
    return "\n\n".join(paragraphs)


def _reading(action: TimedAction, library: Library, spelt: dict[str, str]) -> str:
    adverbs = as_adverbs(action.manner, library.styles)
    return " ".join(filter(None, [_plain_reading(action, library, spelt), listed(adverbs)]))


def _plain_reading(action: TimedAction, library: Library, spelt: dict[str, str]) -> str:
    """By the library's words for it, or else by its name and arguments."""
    args = [spelt.get(x.removesuffix(SPOT), x) if isinstance(x, str) else f"{round(x, 1):g}" for x in action.args]
    reading = library.readings.get(action.action)
    if reading is None or any(int(number) > len(args) for number in re.findall(r"\{(\d+)\}", reading)):
        return f"does '{action.action.replace('-', ' ')}'" + (f" with {listed(args)}" if args else "")
    return re.sub(r"\{(\d+)\}", lambda slot: args[int(slot[1]) - 1], reading)
