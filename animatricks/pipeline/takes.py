"""Several takes of a scene, for a director to choose among."""

from __future__ import annotations

import shlex
from typing import Any

from animatricks import pipeline
from animatricks.errors import NoPlanError, warn
from animatricks.pipeline.cutting import cut, shot_named
from animatricks.pipeline.performing import cast, perform
from animatricks.review.page import Take
from animatricks.scene import Scene

_USUAL = 3


def takes_of(scene: Scene, count: int | None, *, take: int | None, shot: str | None, **choices: Any) -> list[Take]:
    """A take with no plan is left out. If everyone is locked there is only one."""
    spec, found, refusals = shot and shot_named(scene, shot), [], []
    flags = [f"--{key} {choices[key]:g}" for key in ("seed", "fps") if choices.get(key) is not None]
    flags += [f"--{key.replace('_', '-')}" for key in ("allow_python", "unlocked") if choices.get(key)]
    for number in [take] if take else range(1, (count or _USUAL) + 1):
        try:
            casting = cast(scene, pipeline.choices(take=number, **choices))
            whole = perform(scene, casting).shot
        except NoPlanError as refusal:
            refusals.append((number, refusal))
            continue
        seen, locked = cut(whole, scene, spec) if spec else whole, frozenset(casting.records)
        if locked and not casting.staged.performers:
            return [Take("As approved", seen, "", locked)]
        command = " ".join([f"animatricks approve {shlex.quote(scene.path.name)} --take {number}", *flags])
        found.append(Take(f"Take {number}", seen, command, locked))
    if not found:
        raise refusals[0][1]
    for number, refused in refusals:
        warn(f"take {number} is left out: {refused.cause}", refused.source)
    return found
