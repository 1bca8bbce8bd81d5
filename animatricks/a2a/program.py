"""A whole catalogue of A2A, merged and checked, and the animations that it gives for actions."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from animatricks.a2a import syntax, typed, types
from animatricks.a2a.analysis import Analysis, Known, Vocabularies
from animatricks.a2a.checker import TypeChecker
from animatricks.a2a.entries import Entry
from animatricks.a2a.interpreter import animation
from animatricks.a2a.merging import merge
from animatricks.a2a.parser import parse_body
from animatricks.a2a.table import PrimitiveTable
from animatricks.animation.anims import Anim
from animatricks.animation.timeline import Point
from animatricks.core.errors import Faults, InputError, Source, suggest
from animatricks.core.maths import vec

Term = str | float | tuple[Any, ...]  # an argument from the planner: a name, a number or a list of terms


def load_program(
    libraries: Sequence[Sequence[Path]], table: PrimitiveTable, vocabularies: Vocabularies, tested: Sequence[Path] = ()
) -> Program:
    """`libraries` holds each library's files, stock first; a later library overrides an earlier one by name.

    The files in the `tested` folders are known to be sound, and to suit the operators declared there. Their entries
    are parsed and checked at first use, unless another library has a say in what they mean.
    """
    folders = tuple(f"{folder}{os.sep}" for folder in tested)
    merged = merge(libraries, folders)
    definitions = merged.earlier | merged.definitions
    checker = TypeChecker(merged.constants, definitions, table, merged.replaced, merged.stock_files)
    analysis, doubtful = Analysis(vocabularies), merged.doubtful()
    for name, constant in merged.constants.items():
        if constant in doubtful:
            with _within_depth(constant.source):
                analysis.constant(checker.constant(name, constant.source))
    for key, entry in merged.definitions.items():
        if entry in doubtful:
            with _within_depth(entry.source):
                definition = checker.definition(entry, entry.source)
                for given in (len(definition.signature.parameters), definition.signature.required):
                    result = analysis.definition(definition, given)
                    if result.endless and not merged.is_called(key):
                        _refuse_endless(result, entry.name)
    return Program(merged.definitions, doubtful, folders, checker, vocabularies)


class Program:
    def __init__(
        self,
        definitions: Mapping[str, Entry],
        doubtful: Collection[Entry],
        tested: tuple[str, ...],
        checker: TypeChecker,
        vocabularies: Vocabularies,
    ) -> None:
        self._definitions, self._doubtful, self._tested = definitions, doubtful, tested
        self._checker, self._vocabularies = checker, vocabularies
        self._endings = Analysis({})  # names were checked at load

    def defines(self, name: str) -> bool:
        return syntax.key(name) in self._definitions

    def source_of(self, name: str) -> Source:
        return self._definitions[syntax.key(name)].source

    def check_operators(self, operators: Iterable[tuple[str, int, Source]]) -> None:
        """Each is a name, the number of its arguments after the actor, and where it is declared."""
        faults = Faults()
        for name, count, source in operators:
            entry = self._definitions.get(syntax.key(name))
            if entry is None or entry in self._doubtful or not source.file.startswith(self._tested):
                with faults.gathering():
                    self._definition_for(name, count, source)
        faults.report()

    def action(self, name: str, args: Sequence[Term]) -> Anim:
        """The animation of a planned action. Arguments that its definition has no parameters for are dropped."""
        definition = self._definition_for(name, len(args), None)
        arguments = []
        for formal, term in zip(definition.signature.parameters, args):
            argument = self._bind(term, formal.type, definition.source)
            if argument is None:
                role = f"'{formal.name}' of {definition.signature.name}"
                cause = f"{role} must be {formal.type}, but the plan gives {_show(term)}"
                raise InputError(cause, "Change the parameter's type, or the operator's arguments.", definition.source)
            arguments.append(argument)
        return animation(typed.DefinitionCall(types.ANIM, definition.source, definition, tuple(arguments)))

    def parameters(self, name: str, count: int) -> list[str]:
        """The names of those that an action's first so many arguments are given to."""
        return [formal.name for formal in self._definition_for(name, count, None).signature.parameters[:count]]

    def inline(self, text: str, source: Source, vocabularies: Vocabularies) -> Anim:
        """An `a2a:` directive, checked at once. `vocabularies` add to those given at load."""
        written = syntax.Definition("the directive", (), types.ANIM, parse_body(text, source), source)
        with _within_depth(source):
            definition = self._checker.check(written)
            result = Analysis({**self._vocabularies, **vocabularies}).definition(definition, 0)
        _refuse_endless(result, written.name, source)
        return animation(typed.DefinitionCall(types.ANIM, source, definition, ()))

    def _definition_for(self, operator: str, count: int, source: Source | None) -> typed.Definition:
        name = operator.lstrip("!")
        entry = self._definitions.get(syntax.key(name))
        if entry is None:
            trees = (each.tree for each in self._definitions.values())
            actions = (x.name for x in trees if isinstance(x, syntax.Definition) and x.returns == types.ANIM)
            nearest = suggest(name, actions)
            remedy = f"Write {name}(...) {{ ... }} in a .a2a file of the catalogue. {nearest}"
            raise InputError(f"the operator '{operator}' has no A2A definition", remedy, source)
        definition = self._checker.definition(entry, entry.source)
        signature = definition.signature
        found = f"It is {signature}, at {definition.source}."
        if signature.returns != types.ANIM:
            raise InputError(f"the definition of the operator '{operator}' must give an Anim", found, source)
        if count < signature.required:
            cause = f"the operator '{operator}' has too few arguments after the actor: {count} of {signature.required}"
            raise InputError(cause, found, source or definition.source)
        result = self._endings.definition(definition, min(count, len(signature.parameters)))
        _refuse_endless(result, f"the operator '{operator}'")
        return definition

    def _bind(self, term: Term, wanted: types.Type, source: Source) -> typed.Node | None:
        if isinstance(term, tuple):
            if wanted.item:
                items = [self._bind(item, wanted.item, source) for item in term]
                return None if None in items else typed.ListOf(wanted, source, tuple(filter(None, items)))
            if wanted == types.POINT and len(term) == 3 and all(isinstance(part, int | float) for part in term):
                return typed.Literal(wanted, source, Point(vec.as_tuple(term)))
        elif isinstance(term, str):
            if types.converts(types.STRING, wanted):
                return self._checker.convert(typed.Literal(types.STRING, source, term), wanted, "the name")
            if wanted == types.BOOL and term in ("true", "false"):
                return typed.Literal(wanted, source, term == "true")
        elif wanted == types.FLOAT:
            return typed.Literal(wanted, source, float(term))
        elif wanted == types.INT and float(term).is_integer():
            return typed.Literal(wanted, source, int(term))
        return None


def _refuse_endless(result: Known, owner: str, used_at: Source | None = None) -> None:
    if result.endless:
        remedy = 'Give it a count, or put it in par([...], "first") beside an animation that ends.'
        if used_at and used_at.file != result.endless.file:
            raise InputError(f"{owner} never ends, because of the repeat at {result.endless}", remedy, used_at)
        raise InputError(f"{owner} never ends, because nothing ends this repeat", remedy, result.endless)


@contextmanager
def _within_depth(source: Source) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError("this is nested too deeply", "Write it with fewer levels.", source) from None


def _show(term: Term) -> str:
    if isinstance(term, tuple):
        return f"({' '.join(map(_show, term))})"
    return f"'{term}'" if isinstance(term, str) else f"{term:g}"
