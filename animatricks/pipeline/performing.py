"""A whole scene in one take: locked characters as they were approved, and the rest staged round them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from animatricks import formats
from animatricks.animation.timeline import Span
from animatricks.core.errors import InputError, Source, warn
from animatricks.core.model.resampling import at_rate
from animatricks.core.model.shot import Shot
from animatricks.pipeline import conflicts, first_format, locks, restaged, snapshot
from animatricks.pipeline.baking import Baked, bake_staged, check_shots, check_size
from animatricks.pipeline.choices import Choices, checked_fps
from animatricks.pipeline.cutting import cut, shot_named
from animatricks.pipeline.heroes import Hero, load_heroes, person_in
from animatricks.pipeline.locks import Index, Record
from animatricks.pipeline.swung_doors import with_doors_on_joints
from animatricks.scene import Scene
from animatricks.simulation import Locked, Repertoire, Staged, drawn, load_repertoire, pinned, set_up, stage
from animatricks.world import Person
from animatricks.world.attachments import Carrier


@dataclass(frozen=True, eq=False)
class CallSheet:
    """All that is settled before a scene is staged. The fields that Casting has too mean the same."""

    scene: Scene  # with its seats as a lock has them
    seed: int
    own_seed: int | None  # if it is not the scene's
    take: int
    fps: float
    index: Index | None
    records: dict[str, Record]
    given: dict[str, Hero]
    approved: dict[str, Shot]
    repertoire: Repertoire
    heroes: dict[str, Person]
    locked: dict[str, Locked]


@dataclass(frozen=True, eq=False)
class Casting:
    """A scene that is staged, but not yet sampled."""

    seed: int | None  # if it is not the scene's
    take: int  # that really plays: if everyone is locked, the approved one, whatever was asked for
    fps: float
    index: Index | None
    records: dict[str, Record]  # of the locked
    given: dict[str, Hero]  # those whose curves come from files: heroes, and the locked
    staged: Staged
    approved: dict[str, Shot]  # the curves of each of the locked

    @property
    def is_all_locked(self) -> bool:
        """Whether nobody is left for a take or a seed to vary."""
        return bool(self.records) and not self.staged.performers


def locked_take(scene: Scene) -> int | None:
    """The only take that the scene has, if everyone in it is locked. Nothing is staged to find it."""
    index = locks.read_index(scene.path)
    return index.approved_take if index and index.locks_all(scene) else None


def _usual_take(index: Index | None) -> int:
    """Whoever is being retaken keeps the take that it had, so that a note changes no more than it says."""
    if index is None:
        return 1
    return max((each.take for each in index.characters.values() if not each.locked), default=index.approved_take)


def _say_what_plays(scene: Scene, index: Index, take: int, seed: int) -> None:
    """When everyone is locked, and another take or seed is asked for."""
    asked = [f"take {take}"] * (take != index.approved_take)
    asked += [f"seed {seed}"] * (seed != (scene.seed if index.seed is None else index.seed))
    if asked:
        said = f"everyone is locked, so this is take {index.approved_take} as approved, and not {' with '.join(asked)}"
        warn(f"{said}; `retake` or --unlocked gives another", Source(str(scene.path)))


def call_sheet(scene: Scene, choices: Choices) -> CallSheet:
    index = None if choices.unlocked else locks.read_index(scene.path)
    if index and index.locked:
        scene = snapshot.as_approved(scene, index)
    own_seed = index.seed if index and choices.seed is None else choices.seed
    seed = scene.seed if own_seed is None else own_seed
    take, fps = choices.take or _usual_take(index), checked_fps(choices.fps) or scene.fps
    if index and index.locks_all(scene):
        _say_what_plays(scene, index, take, seed)
        take, own_seed = index.approved_take, index.seed
    check_size(len(scene.characters), ((scene.duration or 0) + scene.lead_in) * fps, scene.path)
    approvals = index.locked if index else {}
    records = with_doors_on_joints(scene, first_format.read_records(scene, index, approvals)) if index else {}
    approved = {name: locks.read_curves(scene.path, approval) for name, approval in approvals.items()}
    with formats.outside_files(scene.allow_outside_files):
        repertoire, given = load_repertoire(scene, choices.allow_python), load_heroes(scene, fps)
        heroes, locked = {key: hero.person for key, hero in given.items()}, dict[str, Locked]()
        if index and records:
            conflicts.refuse(scene, conflicts.in_direction(scene, index, records))
            for name, record in records.items():
                given[name.lower()] = _given(scene, approved[name], fps)
                locked[name] = Locked(record.performance, record.at, record.claims, given[name.lower()].person)
            setup = set_up(drawn(pinned(scene, locked.values()), seed))
            found = (
                conflicts.underfoot(scene, setup.world, index, approved),
                conflicts.in_the_set(scene, setup.world, index, records, locked),
                conflicts.in_events(records, setup.events),
                first_format.in_the_scene(scene, setup, index, records, approved),
            )
            conflicts.refuse(scene, chain(*found))
    return CallSheet(scene, seed, own_seed, take, fps, index, records, given, approved, repertoire, heroes, locked)


def cast(scene: Scene, choices: Choices) -> Casting:
    sheet = call_sheet(scene, choices)
    records, approved = sheet.records, sheet.approved
    with formats.outside_files(scene.allow_outside_files):
        staged = stage(sheet.scene, sheet.repertoire, sheet.seed, sheet.take, sheet.heroes, sheet.locked)
    check_shots(staged, sheet.given.values(), sheet.fps)
    conflicts.refuse(
        scene,
        chain(restaged.in_the_run(scene, staged, records, approved), first_format.in_cues(scene, staged, records)),
    )
    return Casting(sheet.own_seed, sheet.take, sheet.fps, sheet.index, records, sheet.given, staged, approved)


def _given(scene: Scene, approved: Shot, fps: float) -> Hero:
    shot = at_rate(approved, fps)
    return Hero(shot.entities[0], shot.frames, person_in(approved, scene.lead_in))


def locked_carriers(scene: Scene, index: Index | None, records: dict[str, Record]) -> dict[str, Carrier]:
    approvals = index.locked if index else {}
    return {name: locks.read_carrier(scene.path, approvals[name]) for name, x in records.items() if x.placings}


def locked_spans(scene: Scene, index: Index | None) -> dict[str, tuple[Span, ...]]:
    """For neighbours to glance at and leave room for. A lock still plays if its spans can no longer be read."""
    found = {}
    for name, approval in index.locked.items() if index else ():
        with suppress(InputError):
            found[name] = locks.read_spans(scene.path, approval)
    return found


def perform(scene: Scene, casting: Casting) -> Baked:
    fps, carriers = casting.fps, locked_carriers(scene, casting.index, casting.records)
    least = max((each.start + each.length + each.handles for each in scene.shots.values()), default=0.0)
    given, spans = list(casting.given.values()), {} if casting.is_all_locked else locked_spans(scene, casting.index)
    baked = bake_staged(casting.staged, fps, scene.duration, scene.floor, given, carriers, least, given_spans=spans)
    if casting.index and casting.records:
        found = (
            restaged.past_the_end(scene, baked.shot, casting.records, casting.approved),
            restaged.in_the_shot(scene, baked.shot, casting.records, casting.approved),
            restaged.in_company(scene, baked.shot, casting.index, casting.records),
        )
        conflicts.refuse(scene, chain(*found))
    return baked


def whole_shot(scene: Scene, casting: Casting) -> Shot:
    """Whoever is being retaken has the form that it had while locked, so shots that a note spares keep their bytes."""
    shot, approvals = perform(scene, casting).shot, casting.index.characters if casting.index else {}
    retaken = approvals.keys() - casting.records.keys()
    return replace(shot, entities=tuple(locks.as_if_locked(shot, x) if x.name in retaken else x for x in shot.entities))


def baked_shot(scene: Scene, choices: Choices, name: str | None) -> tuple[Shot, Casting]:
    """The shot of that name, or the whole scene, with the casting that it came from."""
    spec = None if name is None else shot_named(scene, name)
    casting = cast(scene, choices)
    whole = whole_shot(scene, casting)
    return cut(whole, scene, spec) if spec else whole, casting
