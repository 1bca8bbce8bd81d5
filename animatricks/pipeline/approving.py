"""Locking the characters of a take, and unlocking some to be retaken."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from animatricks.core import files
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.shell import command_line
from animatricks.core.words import fold
from animatricks.library.assets import forget_models
from animatricks.pipeline import first_format, locks, snapshot, ties
from animatricks.pipeline.baking import Baked
from animatricks.pipeline.choices import Choices, checked_fps
from animatricks.pipeline.locks import Approval, Index, Record
from animatricks.pipeline.performing import Casting, cast, perform
from animatricks.pipeline.recording import record_of, uses_of
from animatricks.scene import Scene, listed

_PATIENCE = 120.0  # seconds for which another run may be writing to the lock
_Outcome = TypeVar("_Outcome")
_Contents = dict[Path, bytes]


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


def _revise(scene: Scene, draft: Callable[[], tuple[_Contents, _Outcome]]) -> _Outcome:
    """Writes a draft of the lock, unless another run has changed the lock meanwhile: then it is drafted again.

    So whoever is second is staged round whoever was first, and a refusal has touched nothing.
    """
    folder = locks.lock_folder(scene.path)
    while True:
        before = files.digest_of(folder / locks.INDEX)
        contents, outcome = draft()
        if not contents:
            return outcome
        with files.exclusive(folder / locks.GUARD, folder, _PATIENCE):
            if files.digest_of(folder / locks.INDEX) == before:
                files.write_files(contents, locks.permit(scene.path, contents))
                return outcome


def approve(scene: Scene, choices: Choices, names: Sequence[str] = ()) -> tuple[list[str], int]:
    """Locks these characters with their partners, or all that are not locked yet. Gives their names, and the take."""
    forget_models()  # the lock vouches for their files as they are now
    return _revise(scene, lambda: _approval(scene, choices, names))


def _approval(scene: Scene, choices: Choices, names: Sequence[str]) -> tuple[_Contents, tuple[list[str], int]]:
    directed = [name for name, each in scene.characters.items() if not each.animation]
    wanted = _named(names, directed, scene, "character") or list(directed)
    if (index := None if choices.unlocked else locks.read_index(scene.path)) and (names or index.locks_all(scene)):
        _check_as_approved(scene, index, choices, wanted)
    casting = cast(scene, choices)
    baked = perform(scene, casting)
    staged, uses, records = casting.staged, uses_of(casting.staged), dict[str, Record]()
    for name in wanted:  # which grows
        if name not in casting.records:
            records[name] = record_of(scene, staged, baked.shot, staged.performances[name], uses)
            wanted += [other for other in ties.inseparable(records[name]) if other not in wanted]
    contents = _encoded(scene, casting, baked, records, directed) if records or not names else {}
    return contents, (list(records), casting.take)


def _check_as_approved(scene: Scene, index: Index, choices: Choices, wanted: Sequence[str]) -> None:
    """Refuses to approve the locked in any other take, with any other seed or at any other rate."""
    seed, fps, differing = scene.seed if index.seed is None else index.seed, checked_fps(choices.fps), dict[str, str]()
    for name, approval in ((name, index.locked[name]) for name in wanted if name in index.locked):
        if choices.take not in (None, approval.take):
            differing[name] = f"in take {approval.take}, so take {choices.take}"
        elif choices.seed not in (None, seed):
            differing[name] = f"with seed {seed}, so seed {choices.seed}"
        elif fps and not math.isclose(fps, own := locks.read_curves(scene.path, approval).fps, abs_tol=1e-4):
            differing[name] = f"at {own:g} frames a second, so {fps:g}"
    for name, how in list(differing.items())[:1]:
        remedy = f"Unlock {listed(list(differing))} first: {command_line('retake', scene.path, *differing)}"
        remedy += "\n  Or replace the whole lock with --unlocked."
        raise InputError(f"{name} is locked {how} cannot be approved", remedy, Source(str(scene.path)))


def _encoded(
    scene: Scene, casting: Casting, baked: Baked, records: dict[str, Record], directed: Collection[str]
) -> _Contents:
    """The files of the newly locked, the set, and last the index, which makes them count."""
    approvals = {name: x for name, x in (casting.index.characters if casting.index else {}).items() if name in directed}
    taken = [locks.SET.removesuffix(".glb"), "lock", *(x.stem for name, x in approvals.items() if name not in records)]
    stems = files.file_names([*taken, *records])[len(taken) :]
    entities, folder = {x.name: x for x in baked.shot.entities}, locks.lock_folder(scene.path)
    contents: _Contents = {}
    for (name, record), stem in zip(records.items(), stems):
        curves, spans = locks.encode_entities(baked.shot, entities[name]), casting.staged.performances[name].spans
        encoded = locks.encode_character(record, spans, baked.carriers[name], curves)
        contents |= {folder / (stem + end): data for end, data in encoded.items()}
        approvals[name] = Approval(stem, casting.take, hashlib.sha256(curves).hexdigest())
    shots = locks.shots_as_defined(scene)
    index = Index(locks.FORMAT, casting.take, casting.seed, scene.lead_in, approvals, shots=shots)
    rest = [entity for entity in baked.shot.entities if entity.name not in index.locked]
    return contents | {
        folder / locks.SET: locks.encode_entities(baked.shot, *rest),
        folder / locks.INDEX: locks.encode_index(snapshot.with_the_set(index, scene, casting.staged.world)),
    }


def retake(scene: Scene, names: Sequence[str], with_partners: bool = False) -> list[str]:
    """Unlocks these characters, and if asked, all whom they act with, and so on. Gives those that were locked."""
    return _revise(scene, lambda: _unlocking(scene, names, with_partners))


def _unlocking(scene: Scene, names: Sequence[str], with_partners: bool) -> tuple[_Contents, list[str]]:
    if (index := locks.read_index(scene.path)) is None:
        raise InputError(f"{scene.path} has no lock", "Approve a take first: animatricks approve SCENE --take N")
    wanted = _named(names, index.characters, scene, "approved character")
    if with_partners:
        records = first_format.read_records(scene, index, index.characters)
        tied = {name: ties.partners(record, scene) for name, record in records.items()}
        for name in wanted:  # which grows
            wanted += [x for x in tied if x not in wanted and (x in tied[name] or name in tied[x])]
    approvals = {
        name: replace(each, locked=each.locked and name not in wanted) for name, each in index.characters.items()
    }
    unlocked = [name for name in wanted if name in index.locked]
    encoded = locks.encode_index(replace(index, characters=approvals))
    return {locks.lock_folder(scene.path) / locks.INDEX: encoded} if unlocked else {}, unlocked
