"""A scene that is played a step at a time, and directed while it plays.

Frames are made in blocks. Blocks begin at fixed intervals and at commands, so the frames do not
depend on how the calls to `advance` are cut. Each block is baked from the simulation as it stands a little beyond the
block's end, and fades in over what the block before had foreseen.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

from animatricks import formats
from animatricks.core import files
from animatricks.core.errors import InputError, Source
from animatricks.core.model.shot import Entity, Shot, TimedAction, at_frames
from animatricks.core.model.splicing import cross_faded, end_to_end
from animatricks.pipeline.baking import bake_staged, check_size, with_ground
from animatricks.pipeline.bystanders import MEMORY
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.cutting import actions_within
from animatricks.pipeline.performing import call_sheet, locked_carriers, locked_spans
from animatricks.pipeline.rolling import RollingSolver
from animatricks.scene import Direction, Scene, read_direction
from animatricks.simulation import Scheduler, Session

# All in seconds.
_BLOCK = 0.5
_REACTION = 0.2  # from a command to its taking effect, in which the body can anticipate it
_FADE = 0.3  # of one block into the next
_LOOK_AHEAD = 1.0  # that the simulation runs past a block, for the solver to anticipate
_SOLVED = 4.0  # of a character's motion at a time, which serve until it has something new to do


class Command(NamedTuple):
    time: float  # seconds from the start of the session
    text: str


@dataclass(frozen=True, eq=False)
class _PlayedFrames:
    first: int  # frame
    entities: tuple[Entity, ...]  # until the next block is due, and through its fade
    ground: Entity


class Live:
    """A scene that plays for as long as it is advanced, whatever its `duration`. The choices are those of `bake`."""

    def __init__(
        self,
        scene: Scene,
        *,
        seed: int | None = None,
        take: int | None = None,
        fps: float | None = None,
        allow_python: bool = False,
        unlocked: bool = False,
    ) -> None:
        if not isinstance(scene, Scene):
            raise InputError(f"{scene!r} is no scene", "Read it with `animatricks.load_scene` first.")
        self._scene, self._inputs = scene, set(scene.inputs)
        with formats.outside_files(scene.allow_outside_files), files.tracing() as read:
            self._sheet = sheet = call_sheet(scene, Choices(seed, take, fps, allow_python, unlocked))
            self._carriers = locked_carriers(scene, sheet.index, sheet.records)
            self._spans = locked_spans(scene, sheet.index)
            scheduler = Scheduler(
                sheet.scene, sheet.repertoire, sheet.seed, sheet.take, sheet.heroes, sheet.locked, True
            )
            self._session = Session(scheduler, scene.lead_in)
        self._inputs.update(read)
        self._solver = RollingSolver(_REACTION)
        self._block_frames, self._fade_frames = (math.ceil(x * sheet.fps - 1e-6) for x in (_BLOCK, _FADE))
        self._blocks: list[_PlayedFrames] = []
        self._commands: list[Command] = []
        self._direction: Direction | None = None
        self._asked, self._frames = 0.0, 0  # seconds, and the frames that have been played
        self._add_block(0)

    @property
    def fps(self) -> float:
        return self._sheet.fps

    @property
    def time(self) -> float:
        """Seconds that have been played, which is the time of the next frame."""
        return self._frames / self.fps

    @property
    def commands(self) -> tuple[Command, ...]:
        """Every call to `direct` that was accepted. `replay` takes them."""
        return tuple(self._commands)

    def advance(self, seconds: float) -> Shot:
        """Play on, and give the new frames, with times that count from the first of them.

        What is left over of a frame is carried to the next call, so a very short step may give none.
        """
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 <= float(seconds) < math.inf:
            raise InputError(f"a session cannot advance by {seconds!r}", "Give a number of seconds, 0 or more.")
        check_size(len(self._scene.characters), seconds * self.fps, self._scene.path)
        first, asked = self._frames, self._asked + float(seconds)
        stop = max(math.floor(asked * self.fps + 0.5 + 1e-6), first)
        while (due := self._next_block(self._blocks[-1].first)) < stop:
            self._add_block(due)
        self._asked, self._frames = asked, stop
        self._session.report(self._scene.lead_in + self.time)
        return self._played(first, stop)

    def direct(self, text: str) -> None:
        """Give one or more sentences, as in a script. Those with no cue break off what their subjects are doing.

        Raises InputError or NoPlanError, and changes nothing, if they cannot be read or carried out.
        """
        if not isinstance(text, str):
            raise InputError(f"{text!r} is no sentence", "Give text, such as 'Marta goes to the door.'")
        source, now = Source(f"command {len(self._commands) + 1}"), self._scene.lead_in + self.time
        with formats.outside_files(self._scene.allow_outside_files), files.tracing() as read:
            direction = read_direction(self._scene, self._direction, text, source, self.time)
            self._session.submit(direction, now + _REACTION, self._horizon(self._frames))
        self._inputs.update(read)
        self._direction = direction
        self._commands.append(Command(self.time, text))
        self._add_block(self._frames)

    def replay(self, commands: Iterable[tuple[float, str]]) -> None:
        """Advance to each command's time, and give it."""
        for time, text in commands:
            if time < self.time - 0.5 / self.fps:
                raise InputError(f"'{text}' is for {time:g} s, which has been played", "Replay in a new session.")
            self._asked = self.time
            self.advance(max(time - self.time, 0.0))
            self.direct(text)

    def shot(self) -> Shot:
        """All that has been played."""
        if not self._frames:
            raise InputError("nothing has been played yet", "Call `advance` first.")
        return self._played(0, self._frames)

    def _next_block(self, frame: int) -> int:
        """A command does not move it, so that those whom the command leaves alone need not be solved again."""
        return (frame // self._block_frames + 1) * self._block_frames

    def _horizon(self, first: int) -> float:
        """How far the simulation runs for a block that begins at this frame."""
        return self._scene.lead_in + self._next_block(first) / self.fps + _LOOK_AHEAD

    def _add_block(self, first: int) -> None:
        now, length = self._scene.lead_in + first / self.fps, self._next_block(first) - first + self._fade_frames
        solved = max(round(_SOLVED * self.fps), length)
        frames = range(first, first + solved + 1)
        given = [replace(x, entity=at_frames(x.entity, frames), frames=len(frames)) for x in self._sheet.given.values()]
        with formats.outside_files(self._scene.allow_outside_files), files.tracing() as read:
            self._session.run_ahead(now, self._horizon(first))
            staged = self._session.staged()
            recent = {
                name: replace(each, actions=_since(each.actions, now - MEMORY))
                for name, each in staged.performances.items()
            }
            staged = replace(staged, scene=replace(staged.scene, lead_in=now), performances=recent)
            solve = self._solver.for_block(first, length)
            baked = bake_staged(
                staged, self.fps, solved / self.fps, self._scene.floor, given, self._carriers, 0.0, solve, self._spans
            ).shot
        self._inputs.update(read)
        entities = [at_frames(each, range(length)) for each in baked.entities[:-1]]
        if self._blocks:
            old, fade = self._blocks[-1], self._fade_frames
            foreseen = (at_frames(each, range(first - old.first, first - old.first + fade)) for each in old.entities)
            entities = [cross_faded(before, each, length, fade) for before, each in zip(foreseen, entities)]
            if old.first == first:
                self._blocks.pop()
        self._blocks.append(_PlayedFrames(first, tuple(entities), baked.entities[-1]))

    def _played(self, first: int, stop: int) -> Shot:
        pieces, end = list[tuple[_PlayedFrames, range]](), stop
        for block in reversed(self._blocks):
            if block.first < end or block.first <= first:
                start = max(first, block.first)
                pieces.append((block, range(start - block.first, end - block.first)))
                if (end := start) == first:
                    break
        pieces.reverse()
        lengths = [len(frames) for _, frames in pieces]
        by_entity = zip(*([at_frames(each, frames) for each in block.entities] for block, frames in pieces))
        entities = [end_to_end(own, lengths) for own in by_entity]
        staged, opening = self._session.staged(), self._scene.lead_in + first / self.fps
        floor = (*self._scene.floor, *staged.world.ground)
        actions = (action for each in staged.performances.values() for action in _since(each.actions, opening))
        shown = actions_within(actions, opening, (stop - first - 1) / self.fps) if stop > first else ()
        return Shot(
            self.fps,
            stop - first,
            (*entities, pieces[0][0].ground) if len(pieces) == 1 else with_ground(entities, floor),
            tuple(sorted(shown, key=lambda action: action.start)),
            inputs=frozenset(self._inputs),
        )


def _since(actions: tuple[TimedAction, ...], time: float) -> tuple[TimedAction, ...]:
    """The last of one character's actions, from before the one under way at that time. The rest are not looked at."""
    first = len(actions)
    while first and max(each.end for each in actions[max(first - 4, 0) : first]) >= time:
        first -= 1
    return actions[first:]
