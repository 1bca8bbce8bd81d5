"""Faults that types do not show: wrong names, impossible speeds and counts, and animations that never end.

It runs the typed tree on what is known at load, following literals through constants, `let`s and calls.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from animatricks.a2a import typed, types
from animatricks.a2a.table import FormalParameter, Primitive, Signature
from animatricks.a2a.values import Scalar, calculate
from animatricks.animation.timeline import Point
from animatricks.core.errors import InputError, Source, unknown_name

Vocabularies = Mapping[str, Collection[str]]
_FOR_EVER = -1


@dataclass(frozen=True)
class Known:
    """What can be told about a value before it is computed."""

    literals: tuple[tuple[Scalar, Source], ...] = ()  # what it, or its items, may be
    exact: bool = False  # it is its one literal
    endless: Source | None = None  # the repeat that may keep it, or one of its items, going for ever
    all_endless: bool = False  # of a list

    @property
    def value(self) -> Scalar | None:
        return self.literals[0][0] if self.exact else None


def _exactly(value: Scalar, source: Source) -> Known:
    return Known(((value, source),), exact=True)


def _any_of(parts: Sequence[Known], all_endless: bool) -> Known:
    literals = tuple(dict.fromkeys(literal for part in parts for literal in part.literals))
    return Known(literals, False, next((part.endless for part in parts if part.endless), None), all_endless)


@dataclass(frozen=True)
class _Frame:
    variables: Mapping[str, Known]
    called: bool = False  # in a definition reached through a call, with the caller's literals
    strict: bool = True  # false where a condition that we cannot settle may keep those literals out


class Analysis:
    def __init__(self, vocabularies: Vocabularies) -> None:
        self._vocabularies = vocabularies
        self._calls: dict[tuple[typed.Definition, tuple[Known, ...], bool, bool], Known] = {}
        self._constants: dict[typed.Node, Known] = {}

    def definition(self, definition: typed.Definition, given: int) -> Known:
        """Its result when called with this many arguments, about which nothing is known."""
        return self._enter(
            definition, (Known(),) * given, called=given < len(definition.signature.parameters), strict=True
        )

    def constant(self, value: typed.Node) -> Known:
        if value not in self._constants:
            self._constants[value] = self._visit(value, _Frame({}))
        return self._constants[value]

    def _enter(self, definition: typed.Definition, arguments: tuple[Known, ...], called: bool, strict: bool) -> Known:
        call = definition, arguments, called, strict
        if call not in self._calls:
            variables = {formal.name: argument for formal, argument in zip(definition.signature.parameters, arguments)}
            frame = _Frame(variables, called, strict)
            for name, node in definition.bindings(len(arguments)):
                variables[name] = self._visit(node, frame)
            self._calls[call] = self._visit(definition.result, frame)
        return self._calls[call]

    def _visit(self, node: typed.Node, frame: _Frame) -> Known:
        match node:
            case typed.Literal():
                return Known() if isinstance(node.value, Point) else _exactly(node.value, node.source)
            case typed.LocalName():
                return frame.variables[node.name]
            case typed.Constant():
                return self.constant(node.value)
            case typed.ListOf():
                items = [self._visit(item, frame) for item in node.items]
                return _any_of(items, bool(items) and all(item.endless for item in items))
            case typed.ToFloat():
                return self._visit(node.operand, frame)
            case typed.ToPoint():
                names = self._visit(node.operand, frame)
                if frame.strict:
                    self._check_names(names, "place")
                return Known()
            case typed.Operation():
                return self._operation(node, frame)
            case typed.If():
                return self._choice(node, frame)
            case typed.DefinitionCall():
                arguments = tuple(self._visit(argument, frame) for argument in node.arguments)
                if node.definition.built_in:
                    return self._derived(node, arguments, frame)
                return self._enter(node.definition, arguments, called=True, strict=frame.strict)
            case typed.PrimitiveCall():
                return self._primitive(node, frame)

    def _operation(self, node: typed.Operation, frame: _Frame) -> Known:
        left, right = self._visit(node.left, frame).value, self._visit(node.right, frame).value
        if left is None or right is None:
            return Known()
        try:
            return _exactly(calculate(node.symbol, left, right, node.source), node.source)
        except InputError:
            return Known()  # reported if it is ever reached

    def _choice(self, node: typed.If, frame: _Frame) -> Known:
        settled = self._visit(node.condition, frame).value
        if settled is not None:
            return self._visit(node.then if settled else node.otherwise, frame)
        doubtful = _Frame(frame.variables, frame.called, frame.strict and not frame.called)
        branches = [self._visit(branch, doubtful) for branch in (node.then, node.otherwise)]
        either = _any_of(branches, any(branch.all_endless for branch in branches))
        return either if doubtful.strict else Known((), False, either.endless, either.all_endless)

    def _primitive(self, node: typed.PrimitiveCall, frame: _Frame) -> Known:
        arguments = [self._visit(argument, frame) for argument in node.arguments]
        if frame.strict:
            self._check_arguments(node.primitive.signature, arguments)
        return Known(endless=_endless(node.primitive, arguments, node.source))

    def _derived(self, node: typed.DefinitionCall, arguments: tuple[Known, ...], frame: _Frame) -> Known:
        """Like a primitive, it gives no literal. Its names are checked by the primitives that it passes them to."""
        if frame.strict:
            self._check_arguments(node.definition.signature, arguments)
        return Known(endless=self._enter(node.definition, arguments, called=True, strict=frame.strict).endless)

    def _check_arguments(self, signature: Signature, arguments: Sequence[Known]) -> None:
        for formal, argument in zip(signature.parameters, arguments):
            self._check_names(argument, formal.vocabulary)
            _check_numbers(argument, formal, signature.name)

    def _check_names(self, known: Known, vocabulary: str | None) -> None:
        if vocabulary is None or vocabulary not in self._vocabularies:
            return
        for name, source in known.literals:
            if name not in self._vocabularies[vocabulary]:
                raise unknown_name(vocabulary, str(name), self._vocabularies[vocabulary], source)


def _check_numbers(known: Known, formal: FormalParameter, owner: str) -> None:
    for number, source in known.literals:
        if isinstance(number, str | bool):
            continue
        if formal.name.endswith("speed") and number <= 0:
            cause = f"'{formal.name}' of {owner} must be above zero, but this is {number:g}"
            raise InputError(cause, "At that speed it would never arrive: give a positive one.", source)
        if (owner, formal.name) == ("repeat", "times") and number < _FOR_EVER:
            raise InputError(f"cannot repeat {number:g} times", "Give a count, or -1 to repeat until ended.", source)


def _endless(primitive: Primitive, arguments: Sequence[Known], source: Source) -> Source | None:
    name = primitive.signature.name
    if primitive.bounds or types.innermost(primitive.signature.returns) != types.ANIM:
        return None
    if name == "repeat" and any(times == _FOR_EVER for given in arguments[1:2] for times, _ in given.literals):
        return source
    # An endsync that is not known yet gets the benefit of the doubt, until a caller gives it.
    if name == "par" and len(arguments) > 1 and all(endsync != "all" for endsync, _ in arguments[1].literals):
        return arguments[0].endless if arguments[0].all_endless else None
    return next((argument.endless for argument in arguments if argument.endless), None)
