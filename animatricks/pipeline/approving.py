"""Locking the characters of a take, and unlocking some to be retaken."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from animatricks import files
from animatricks.errors import InputError, unknown_name
from animatricks.library.phrases import fold
from animatricks.model.shot import Shot
from animatricks.motion.channels import PROP
from animatricks.motion.spans import Place
from animatricks.motion.values import WORLD
from animatricks.pipeline import conflicts, locks
from animatricks.pipeline.locks import Approval, Index, Record, Sighting
from animatricks.pipeline.objects import placings_in
from animatricks.pipeline.performing import Choices, cast, perform
from animatricks.scene import Scene
from animatricks.scene.data import ShotSpec
from animatricks.staging.locked import Claim
from animatricks.staging.performance import Performance
from animatricks.staging.stage import Staged
from animatricks.world.things import SPOT

_Use = tuple[float, float, str]  # from when to when, and by whom


def _named(wanted: Iterable[str], known: Collection[str], scene: Scene, noun: str) -> list[str]:
    """A group's name stands for its members."""
    found: list[str] = []
    for name in wanted:
        plain = fold(name).replace(" ", "")
        groups = {each: fold(scene.characters[each].group or "") for each in known if each in scene.characters}
        if not (own := [x for x in known if plain in (fold(x).replace(" ", ""), groups.get(x, "").replace(" ", ""))]):
            raise unknown_name(noun, name, known)
        found += own
    return list(dict.fromkeys(found))


def described(shot: ShotSpec) -> str:
    text = f"{shot.length:g} s from {shot.start:g} s as frame {shot.first_frame}"
    text += f", handles {shot.handles:g} s, pre-roll {shot.pre_roll:g} s"
    return text + (f", {shot.camera.lens:g} mm from {shot.camera.at} at {shot.camera.look_at}" if shot.camera else "")


def approve(scene: Scene, choices: Choices, names: Sequence[str] = ()) -> tuple[list[str], int]:
    """Locks these characters, or all that are not locked yet. Gives their names, and the take."""
    directed = [name for name, each in scene.characters.items() if not each.animation]
    wanted = _named(names, directed, scene, "character") or directed
    casting = cast(scene, choices)
    staged, take, baked = casting.staged, casting.choices.take or 1, perform(scene, casting)
    fresh = [name for name in wanted if name not in casting.records]
    approvals = {name: x for name, x in (casting.index.characters if casting.index else {}).items() if name in directed}
    taken = [
        locks.SET.removesuffix(".glb"),
        "lock",
        *(each.stem for name, each in approvals.items() if name not in fresh),
    ]
    stems = files.file_names([*taken, *fresh])[len(taken) :]
    entities, uses, folder = {x.name: x for x in baked.shot.entities}, _uses(staged), locks.lock_folder(scene.path)
    contents: dict[Path, bytes] = {}
    for name, stem in zip(fresh, stems):
        curves, performance = locks.encode_entities(baked.shot, entities[name]), staged.performances[name]
        record = _record(scene, staged, baked.shot, performance, uses)
        encoded = locks.encode_character(record, performance.spans, baked.carriers[name], curves)
        contents |= {folder / (stem + end): data for end, data in encoded.items()}
        approvals[name] = Approval(stem, take, hashlib.sha256(curves).hexdigest())
    shots = {name: described(shot) for name, shot in scene.shots.items()}
    objects = conflicts.placements(staged.world)
    index = Index(locks.FORMAT, take, casting.choices.seed, scene.lead_in, approvals, objects, shots)
    rest = [entity for entity in baked.shot.entities if entity.name not in index.locked]
    contents[folder / locks.SET] = locks.encode_entities(baked.shot, *rest)
    files.write_files(contents | {folder / locks.INDEX: locks.encode_index(index)})
    return fresh, take


def _things_named(staged: Staged, performance: Performance) -> Iterable[tuple[str, float, float]]:
    start = staged.scene.characters[performance.actor].at
    named = [(start, 0.0, 0.0), *((x, each.start, each.end) for each in performance.actions for x in each.args)]
    named += [
        (x.channels[0].removeprefix(PROP), x.start, x.end) for x in performance.spans if isinstance(x.drive, Place)
    ]
    keyed = ((str(name).lower(), max(first, 0.0), max(last, 0.0)) for name, first, last in named)
    return (each for each in keyed if each[0].removesuffix(SPOT) in staged.world.things)


def _uses(staged: Staged) -> dict[str, list[_Use]]:
    """Of each prop and seat that somebody moves or sits on, in order."""
    uses: dict[str, list[_Use]] = {}
    for performance in staged.performances.values():
        for key, first, last in _things_named(staged, performance):
            if key in staged.world.things and (key in performance.objects or staged.world.things[key].spec.seat):
                uses.setdefault(key, []).append((first, last, performance.actor))
    return {key: sorted(own) for key, own in uses.items()}


def _record(scene: Scene, staged: Staged, shot: Shot, performance: Performance, uses: dict[str, list[_Use]]) -> Record:
    name, things, claims = performance.actor, staged.world.things, []
    kept = {item for fact in staged.facts if name.lower() in fact[1:] for item in fact[1:]}
    for key, own in uses.items():
        turns = [list(turn) for _, turn in itertools.groupby(own, lambda use: use[2])]
        for before, turn in zip([None, *turns], turns):
            if turn[0][2] == name and (things[key].spec.portable or things[key].spec.seat):
                until = None if turn is turns[-1] and key in kept else max(last for _, last, _ in turn)
                claims.append(Claim(key, turn[0][0], until, before[0][2].lower() if before else None))
    exchanges: dict[str, str] = {}
    for key in performance.objects:
        holders = [each for each in placings_in(staged.performances.values()) if each[1].channels == (PROP + key,)]
        for (giver, _, place), (taker, _, _) in itertools.pairwise(holders):
            if giver != taker and name in (giver, taker) and place.frame != WORLD:
                exchanges[things[key].name] = taker if name == giver else giver
    entities, seen = {entity.name: entity for entity in shot.entities}, dict[tuple[str, float], Sighting]()
    for key, first, _ in sorted(_things_named(staged, performance), key=lambda each: each[1]):
        thing, time = things[key.removesuffix(SPOT)], max(first - staged.lead_in, 0.0)
        # While it has a thing to itself, nobody else can be to blame for where that is.
        since = max((each.time for each in claims if each.thing == key and each.time <= first), default=0.0)
        position = conflicts.position_at(entities[thing.name], time, shot.fps)
        seen.setdefault((thing.name, since), Sighting(thing.name, time, position))
    return Record(
        locks.FORMAT,
        name,
        locks.as_directed(scene.characters[name]),
        staged.scene.characters[name].at,
        performance.origin,
        performance.heading,
        exchanges,
        tuple(seen.values()),
        tuple(claims),
        performance.actions,
        performance.echoes,
        tuple(span for span in performance.spans if isinstance(span.drive, Place)),
    )


def retake(scene: Scene, names: Sequence[str], with_partners: bool = False) -> list[str]:
    """Unlocks these characters, and if asked, all whom they act with, and so on. Gives those that were locked."""
    if (index := locks.read_index(scene.path)) is None:
        raise InputError(f"{scene.path} has no lock", "Approve a take first: animatricks approve SCENE --take N")
    wanted = _named(names, index.characters, scene, "approved character")
    if with_partners:
        records = {name: locks.read_record(scene.path, each) for name, each in index.characters.items()}
        ties = {name: {*conflicts.partners(x, scene), *x.exchanges.values()} for name, x in records.items()}
        for name in wanted:  # which grows
            wanted += [x for x in ties if x not in wanted and (x in ties[name] or name in ties[x])]
    approvals = {
        name: replace(each, locked=each.locked and name not in wanted) for name, each in index.characters.items()
    }
    encoded = locks.encode_index(replace(index, characters=approvals))
    files.write_files({locks.lock_folder(scene.path) / locks.INDEX: encoded})
    return [name for name in wanted if name in index.locked]
