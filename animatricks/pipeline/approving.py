"""Locking the characters of a take, and unlocking some to be retaken."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from animatricks import files
from animatricks.errors import InputError, unknown_name
from animatricks.library.phrases import fold
from animatricks.pipeline import conflicts, locks
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.locks import Approval, Index
from animatricks.pipeline.performing import cast, perform
from animatricks.pipeline.recording import record_of, uses_of
from animatricks.scene import Scene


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


def approve(scene: Scene, choices: Choices, names: Sequence[str] = ()) -> tuple[list[str], int]:
    """Locks these characters, or all that are not locked yet. Gives their names, and the take."""
    directed = [name for name, each in scene.characters.items() if not each.animation]
    wanted = _named(names, directed, scene, "character") or directed
    casting = cast(scene, choices)
    staged, take, baked = casting.staged, casting.take, perform(scene, casting)
    fresh = [name for name in wanted if name not in casting.records]
    approvals = {name: x for name, x in (casting.index.characters if casting.index else {}).items() if name in directed}
    taken = [
        locks.SET.removesuffix(".glb"),
        "lock",
        *(each.stem for name, each in approvals.items() if name not in fresh),
    ]
    stems = files.file_names([*taken, *fresh])[len(taken) :]
    entities, uses, folder = {x.name: x for x in baked.shot.entities}, uses_of(staged), locks.lock_folder(scene.path)
    contents: dict[Path, bytes] = {}
    for name, stem in zip(fresh, stems):
        curves, performance = locks.encode_entities(baked.shot, entities[name]), staged.performances[name]
        record = record_of(scene, staged, baked.shot, performance, uses)
        encoded = locks.encode_character(record, performance.spans, baked.carriers[name], curves)
        contents |= {folder / (stem + end): data for end, data in encoded.items()}
        approvals[name] = Approval(stem, take, hashlib.sha256(curves).hexdigest())
    objects, shots = conflicts.placements(staged.world), locks.shots_as_defined(scene)
    index = Index(locks.FORMAT, take, casting.seed, scene.lead_in, approvals, objects, shots)
    rest = [entity for entity in baked.shot.entities if entity.name not in index.locked]
    contents[folder / locks.SET] = locks.encode_entities(baked.shot, *rest)
    files.write_files(contents | {folder / locks.INDEX: locks.encode_index(index)}, locks.permit(scene.path))
    return fresh, take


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
    files.write_files({locks.lock_folder(scene.path) / locks.INDEX: encoded}, locks.permit(scene.path))
    return [name for name in wanted if name in index.locked]
