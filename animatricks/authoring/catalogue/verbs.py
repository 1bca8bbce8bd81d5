"""Clips become a verb: its phrases, its operator and method, and its A2A definition, each as text to edit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import yaml

from animatricks.a2a import TABLE, Definition, Literal, key, read_module
from animatricks.authoring.catalogue.actions import KINDS, ClipAction, definition_body
from animatricks.authoring.catalogue.domains import domain_text
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.authoring.catalogue.store import locked
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.files import Permit, write_files
from animatricks.core.words import fold
from animatricks.library.documents import FORMAT
from animatricks.library.phrases import ACTOR, check_slot_types, make_phrase
from animatricks.planning import load_planner, read_domain

_SLOT = re.compile(r"\{\s*([\w-]+)\s*:[^}]*\}")
_PREPOSITIONS = ("to", "on", "at", "in", "into", "onto", "towards", "from")
_SLOTS = {  # what each kind's phrase must name, and the word that leads to it
    "walk": (("to", "{target:place}"),),
    "sit": (("on", "{seat:seat}"),),
    "perch": (("on", "{seat:seat}"),),
    "take": (("", "{thing:prop}"),),
    "use": (("", "{thing:prop}"),),
    "put": (("", "{thing:prop}"), ("on", "{support:object}")),
    "touch": (("", "{thing:object}"),),
}


@dataclass(frozen=True)
class WrittenVerb:
    phrases: tuple[str, ...]
    files: tuple[Path, ...]


def make_verb(catalogue: Catalogue, say: str, action: ClipAction, replace: bool) -> WrittenVerb:
    sayings = _sayings(" ".join(say.split()).removesuffix("."), action)
    with locked(catalogue.folder):
        name = _verb_name(catalogue, say)
        paths = _verb_paths(catalogue.folder, name)
        if any(path.exists() for path in paths) and not replace:
            remedy = "Add --replace, and name all of its clips."
            raise InputError(f"the library already has the verb '{name}'", remedy, Source(str(paths[0])))
        _check_holds_only(catalogue, name, paths)
        about = f"{KINDS[action.kind].does.capitalize()}, by {', '.join(each.clip.name for each in action.variants)}."
        verbs = [
            {"say": text, "task": f"({' '.join([name, f'?{ACTOR}', *slots])})", "action": name, "about": about}
            for text, slots in sayings
        ]
        for verb in verbs:
            _check_phrase(catalogue, verb["say"], verb["task"], paths[0])
        parameters = KINDS[action.kind].parameters
        texts = (
            yaml.safe_dump({"format": FORMAT, "verbs": verbs}, sort_keys=False, allow_unicode=True, width=10**6),
            domain_text(name, action),
            _definition(
                name.capitalize(), [_parameter(each) for each in parameters], definition_body(action, parameters)
            ),
        )
        write_files({path: text.encode() for path, text in zip(paths[::-1], texts[::-1])}, Permit(revised=paths))
    return WrittenVerb(tuple(text for text, _ in sayings), paths)


def bind_operator(catalogue: Catalogue, operator: str, action: ClipAction, replace: bool, allow_python: bool) -> Path:
    """Only the definition, for an operator that exists. One that it overrides lends its parameters."""
    operators = [
        each for each in load_planner(catalogue.library.domain_files, allow_python).operators if not each.internal
    ]
    own = [each for each in operators if key(each.name) == key(operator)]
    if not own:
        raise unknown_name("operator", operator, {each.name for each in operators})
    name, given, wanted = own[0].name, min(each.arity for each in own) - 1, KINDS[action.kind].parameters
    if action.kind != "gesture" and given < len(wanted):
        cause = f"a clip that {KINDS[action.kind].does} needs its {' and '.join(wanted)}, which '{name}' does not give"
        raise InputError(cause, "Use `catalogue verb`, or add --as gesture.", own[0].source)
    path = catalogue.folder / "catalogue" / "verbs" / f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)}.a2a"
    with locked(catalogue.folder):
        old = [each for each in _definitions(catalogue) if key(each.name) == key(name)]
        for each in old:
            file = Path(each.source.file)
            if file.is_relative_to(catalogue.folder.resolve()) and not (replace and file == path.resolve()):
                remedy = "Add --replace." if file == path.resolve() else "Delete that definition."
                raise InputError(f"the library already animates '{name}'", remedy, each.source)
        if path.exists() and not replace:
            raise InputError(f"{path} would be replaced", "Add --replace.")
        _check_holds_only(catalogue, name, [path])
        parameters, arguments = _parameters_for(action, old[-1] if old else None)
        text = _definition(name.capitalize(), parameters, definition_body(action, arguments))
        write_files({path: text.encode()}, Permit(revised=[path]))
    return path


def _check_holds_only(catalogue: Catalogue, name: str, paths: Sequence[Path]) -> None:
    """`--replace` gives up the verb, and not whatever else has been written in its files."""
    library, own = catalogue.library, {str(path.resolve()) for path in paths}
    held = [(each.name, each.source) for each in _definitions(catalogue)]
    held += [
        (x.name, x.source) for path in paths if path.suffix == ".shop" and path.is_file() for x in read_domain(path)
    ]
    held += [(other, source) for (section, other), source in library.sources.items() if section != "verbs"]
    held += [(str(each.term[0]), each.source) for each in library.verbs]
    for other, source in held:
        if str(Path(source.file).resolve()) in own and key(other) != key(name):
            cause = f"this file would be replaced, and it also holds '{other}'"
            raise InputError(cause, "Move that to another file, or choose other words.", source)


def _parameters_for(action: ClipAction, old: Definition | None) -> tuple[list[str], list[str]]:
    """The definition's own, and what it passes on. Other definitions may call the one that it overrides."""
    wanted, kept = KINDS[action.kind].parameters, old.parameters if old else ()
    parameters = [
        f"{each.name}:{each.type}"
        + (
            f" = {each.default.value}"
            if isinstance(each.default, Literal) and not isinstance(each.default.value, str | bool)
            else ""
        )
        for each in kept
    ]
    names = [each.name for each in kept]
    if action.kind == "gesture":
        return parameters, ["seconds" if "seconds" in names else "0"]
    more = wanted[len(kept) :]
    return [*parameters, *map(_parameter, more)], [*names, *more][: len(wanted)]


def _parameter(name: str) -> str:
    return "seconds:float = 0" if name == "seconds" else f"{name}:String"


def _definition(name: str, parameters: list[str], body: str) -> str:
    return f"{name}({', '.join(parameters)}) {{\n  {body}\n}}\n"


def _definitions(catalogue: Catalogue) -> Iterator[Definition]:
    for path in chain(*catalogue.library.a2a_files):
        yield from read_module(path).definitions


def _verb_paths(library: Path, name: str) -> tuple[Path, Path, Path]:
    domains = library / "domains" / "verbs"
    return domains / f"{name}.yaml", domains / f"{name}.shop", library / "catalogue" / "verbs" / f"{name}.a2a"


def _verb_name(catalogue: Catalogue, say: str) -> str:
    """From its words. A name that anything else has would override that, so it gets an ending."""
    words = re.findall(r"[^\W\d_]\w*", fold(_SLOT.sub(" ", say)))
    while len(words) > 1 and words[-1] in _PREPOSITIONS:
        words.pop()
    plain = "-".join(words[:8])[:60].rstrip("-") or "verb"
    named = [(each.name, each.source) for each in _definitions(catalogue)]
    shop_files = [path for path in chain(*catalogue.library.domain_files) if path.suffix.lower() == ".shop"]
    named += [(each.name, each.source) for path in shop_files for each in read_domain(path)]
    for name in chain([plain, f"{plain}-clip"], (f"{plain}-clip{number}" for number in count(2))):
        own = [path.resolve() for path in _verb_paths(catalogue.folder, name)]
        others = {key(other) for other, source in named if Path(source.file) not in own}
        if key(name) not in {*others, *map(key, [*TABLE.by_name, *TABLE.derived]), "if", "let", "not", "and", "or"}:
            return name
    raise AssertionError("the names never run out")


def _sayings(say: str, action: ClipAction) -> list[tuple[str, list[str]]]:
    """Each phrase, with the variables of its task. The slots that the action needs are added if it lacks them."""
    slots, needed = [f"?{name.lower()}" for name in _SLOT.findall(say)], _SLOTS.get(action.kind, ())
    if len(slots) > len(needed):
        cause = f"'{say}' has {len(slots)} slots, and a clip that {KINDS[action.kind].does} fills {len(needed)}"
        raise InputError(
            cause, "Leave them out; or for a clip that touches something, mark `touch`, `grasp` or `release`."
        )
    full = say
    for word, slot in needed[len(slots) :]:
        full = " ".join(
            filter(None, [full, "" if full.split()[-1:] and fold(full.split()[-1]) in _PREPOSITIONS else word, slot])
        )
    sayings = [(full, [f"?{name.lower()}" for name in _SLOT.findall(full)])]
    if (
        action.kind in ("sit", "perch")
        and not slots
        and fold(say).split()[-1:]
        and fold(say).split()[-1] not in _PREPOSITIONS
    ):
        sayings.append((say, []))
    if action.kind == "gesture":
        sayings.append((f"{say} for {{seconds:duration}}", ["?seconds"]))
    return sayings


def _check_phrase(catalogue: Catalogue, say: str, task: str, path: Path) -> None:
    library, source = catalogue.library, Source("the phrase")
    phrase = make_phrase(say, task, "", source, source, acted=True)
    check_slot_types(phrase, [*library.objects, *library.creatures])
    if catalogue.owns("verbs", phrase.identity):
        earlier = library.source_of("verbs", phrase.identity)
        if Path(earlier.file) != path.resolve():
            raise InputError(
                f"the library already has the phrase '{say}'", "Choose other words, or delete it.", earlier
            )
