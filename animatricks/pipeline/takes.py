"""Several takes of a scene, for a director to choose among."""

from __future__ import annotations

from dataclasses import replace

from animatricks.core.errors import NoPlanError, warn
from animatricks.core.shell import command_line
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.performing import baked_shot, locked_take
from animatricks.review import Take
from animatricks.scene import Scene

_USUAL = 3


def takes_of(scene: Scene, choices: Choices, count: int | None, shot: str | None) -> list[Take]:
    """The chosen take, or else the first few. One with no plan is left out. If everyone is locked there is only one."""
    if not choices.unlocked and locked_take(scene):
        seen, casting = baked_shot(scene, choices, shot)
        return [Take("As approved", seen, "", frozenset(casting.records))]
    found, refusals = [], []
    for number in [choices.take] if choices.take else range(1, (count or _USUAL) + 1):
        chosen = replace(choices, take=number)
        try:
            seen, casting = baked_shot(scene, chosen, shot)
        except NoPlanError as refusal:
            refusals.append((number, refusal))
            continue
        found.append(Take(f"Take {number}", seen, _approval(scene, chosen), frozenset(casting.records)))
    if not found:
        raise refusals[0][1]
    for number, refused in refusals:
        warn(f"take {number} is left out: {refused.cause}", refused.source)
    return found


def _approval(scene: Scene, choices: Choices) -> str:
    """The command that approves these choices."""
    words = ["approve", scene.path.name, "--take", str(choices.take)]
    words += ["--seed", str(choices.seed)] if choices.seed is not None else []
    words += ["--fps", f"{choices.fps:g}"] if choices.fps is not None else []
    return command_line(*words, *["--allow-python"] * choices.allow_python, *["--unlocked"] * choices.unlocked)
