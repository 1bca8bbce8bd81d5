"""Resolve names and check types, turning the syntax tree into the typed one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from animatricks.a2a import syntax, typed, types
from animatricks.a2a.table import FormalParameter, Primitive, PrimitiveTable, Signature
from animatricks.a2a.typed import Node
from animatricks.a2a.types import ANIM, BOOL, FLOAT, INT, POINT, STRING, Type
from animatricks.core.errors import InputError, Source, suggest

_Scope = Mapping[str, Type]
_LITERAL_TYPES = {str: STRING, float: FLOAT, int: INT, bool: BOOL}

# For each operator, its (left, right, result) types; the first row that the operands convert to applies.
_WHOLE, _REAL = (INT, INT, INT), (FLOAT, FLOAT, FLOAT)
_ORDERED = [(FLOAT, FLOAT, BOOL)]
_EQUATED = [*_ORDERED, (STRING, STRING, BOOL), (BOOL, BOOL, BOOL)]
_OPERATORS = {
    "+": [_WHOLE, _REAL, (POINT, POINT, POINT)],
    "-": [_WHOLE, _REAL, (POINT, POINT, POINT)],
    "*": [_WHOLE, _REAL, (POINT, FLOAT, POINT), (FLOAT, POINT, POINT)],
    "/": [_REAL, (POINT, FLOAT, POINT)],
    **dict.fromkeys(("<", "<=", ">", ">="), _ORDERED),
    **dict.fromkeys(("==", "!="), _EQUATED),
}
_HOW_TO_WRITE = {
    STRING: 'Write a name in quotes, like "hand".',
    FLOAT: "Write a number, like 1.5.",
    INT: "Write a whole number, like 2; a division always gives a float.",
    BOOL: "Write true, false or a comparison.",
    POINT: "Write point(x, y, z), or the name of a place in quotes.",
    types.ROTATION: "Write rotation(x, y, z), in degrees.",
    ANIM: 'Write an animation, like clip_animation("name") or seq([...]).',
}


class TypeChecker:
    """Checks each constant and definition once, when first needed, which also finds those that need themselves."""

    def __init__(
        self,
        constants: Mapping[str, syntax.Binding],
        definitions: Mapping[str, syntax.Definition],
        table: PrimitiveTable,
        replaced: Mapping[tuple[str, str], list[str]],
    ) -> None:
        """`replaced` has, by a name and a file, the key of what that name meant to the file before a later library."""
        self._replaced = replaced
        self._constants, self._definitions, self._table = constants, definitions, table
        self._checked_constants: dict[str, Node] = {}
        self._checked_definitions: dict[str, typed.Definition] = {}
        self._under_way: list[syntax.Binding | syntax.Definition] = []

    def constant(self, name: str, use: Source) -> Node:
        if name not in self._checked_constants:
            with self._visit(self._constants[name], use):
                self._checked_constants[name] = self._binding(self._constants[name], {})
        return self._checked_constants[name]

    def definition(self, key: str, use: Source) -> typed.Definition:
        if key not in self._checked_definitions:
            with self._visit(self._definitions[key], use):
                self._checked_definitions[key] = self.check(self._definitions[key])
        return self._checked_definitions[key]

    def check(self, written: syntax.Definition) -> typed.Definition:
        scope: dict[str, Type] = {}
        defaults, lets = [], []
        for parameter in written.parameters:
            name = parameter.name
            if name in scope:
                raise InputError(f"{written.name} has two parameters named '{name}'", "Rename one.", parameter.source)
            if parameter.default is not None:
                defaults.append(
                    (name, self._expect(parameter.default, parameter.type, scope, f"the default of '{name}'"))
                )
            elif defaults:
                remedy = "Give it one, or move it before the parameters that have one."
                raise InputError(f"'{name}' needs a default", remedy, parameter.source)
            scope[name] = parameter.type
        for let in written.body.lets:
            lets.append((let.name, self._binding(let, scope)))
            scope[let.name] = lets[-1][1].type
        result = self._expect(written.body.result, written.returns, scope, f"the result of {written.name}")
        formals = tuple(FormalParameter(each.name, each.type, each.default is not None) for each in written.parameters)
        signature = Signature(written.name, formals, written.returns)
        return typed.Definition(signature, tuple(defaults), tuple(lets), result, written.source)

    def convert(self, node: Node, wanted: Type, role: str) -> Node:
        if not types.converts(node.type, wanted):
            remedy = _HOW_TO_WRITE.get(wanted, "Write a list in square brackets: [first, second].")
            raise InputError(f"{role} must be {wanted}, but this is {node.type}", remedy, node.source)
        change = types.innermost(node.type), types.innermost(wanted)
        if change == (INT, FLOAT):
            return typed.ToFloat(wanted, node.source, node)
        if change == (STRING, POINT):
            return typed.ToPoint(wanted, node.source, node, self._table.by_name["location_of"])
        return replace(node, type=wanted)  # the same, or an empty list that learns its item type

    @contextmanager
    def _visit(self, entry: syntax.Binding | syntax.Definition, use: Source) -> Iterator[None]:
        if entry in self._under_way:
            circle = " → ".join(each.name for each in [*self._under_way[self._under_way.index(entry) :], entry])
            remedy = "A2A has no recursion: break the circle, and loop with repeat(animation, times)."
            raise InputError(f"'{entry.name}' is defined in terms of itself: {circle}", remedy, use)
        self._under_way.append(entry)
        try:
            yield
        finally:
            self._under_way.pop()

    def _binding(self, binding: syntax.Binding, scope: _Scope) -> Node:
        if binding.type is None:
            return self._infer(binding.value, scope)
        return self._expect(binding.value, binding.type, scope, f"'{binding.name}'")

    def _expect(self, written: syntax.Expression, wanted: Type, scope: _Scope, role: str) -> Node:
        """Carries the wanted type into lists and branches, so that an error points at the part that is wrong."""
        if isinstance(written, syntax.ListOf) and wanted.item:
            items = tuple(self._expect(item, wanted.item, scope, f"each item of {role}") for item in written.items)
            return typed.ListOf(wanted, written.source, items)
        if isinstance(written, syntax.If):
            condition = self._expect(written.condition, BOOL, scope, "the condition")
            then, otherwise = (self._expect(each, wanted, scope, role) for each in (written.then, written.otherwise))
            return typed.If(wanted, written.source, condition, then, otherwise)
        return self.convert(self._infer(written, scope), wanted, role)

    def _infer(self, written: syntax.Expression, scope: _Scope) -> Node:
        match written:
            case syntax.Literal(value, source):
                return typed.Literal(_LITERAL_TYPES[type(value)], source, value)
            case syntax.Name():
                return self._name(written, scope)
            case syntax.Call():
                return self._call(written, scope)
            case syntax.ListOf(items, source):
                kind, nodes = self._alike(items, scope, "the items of a list")
                return typed.ListOf(types.list_of(kind), source, nodes)
            case syntax.If(condition, then, otherwise, source):
                test = self._expect(condition, BOOL, scope, "the condition")
                kind, nodes = self._alike((then, otherwise), scope, "the branches of an 'if'")
                return typed.If(kind, source, test, *nodes)
            case syntax.Unary():
                return self._unary(written, scope)
            case syntax.Binary():
                return (
                    self._logical(written, scope) if written.symbol in ("and", "or") else self._binary(written, scope)
                )

    def _alike(self, parts: tuple[syntax.Expression, ...], scope: _Scope, role: str) -> tuple[Type, tuple[Node, ...]]:
        nodes = [self._infer(part, scope) for part in parts]
        kind = types.NOTHING
        for node in nodes:
            shared = types.common(kind, node.type)
            if shared is None:
                cause = f"{role} must have one type, but this {node.type} follows {kind}"
                raise InputError(cause, f"Make it {kind} too.", node.source)
            kind = shared
        return kind, tuple(self.convert(node, kind, role) for node in nodes)

    def _unary(self, written: syntax.Unary, scope: _Scope) -> Node:
        source = written.source
        if written.symbol == "not":
            operand = self._expect(written.operand, BOOL, scope, "what follows 'not'")
            return typed.If(
                BOOL, source, operand, typed.Literal(BOOL, source, False), typed.Literal(BOOL, source, True)
            )
        operand = self._infer(written.operand, scope)
        if operand.type not in (INT, POINT):
            operand = self.convert(operand, FLOAT, "what follows '-'")
        return typed.Operation(operand.type, source, "*", operand, typed.Literal(INT, source, -1))

    def _logical(self, written: syntax.Binary, scope: _Scope) -> Node:
        role = f"each side of '{written.symbol}'"
        left, right = (self._expect(side, BOOL, scope, role) for side in (written.left, written.right))
        settled = typed.Literal(BOOL, written.source, written.symbol == "or")
        then, otherwise = (settled, right) if written.symbol == "or" else (right, settled)
        return typed.If(BOOL, written.source, left, then, otherwise)

    def _binary(self, written: syntax.Binary, scope: _Scope) -> Node:
        left, right, rows = (
            self._infer(written.left, scope),
            self._infer(written.right, scope),
            _OPERATORS[written.symbol],
        )
        # Two names are not taken for places here: whoever adds them more likely hopes to join them.
        joining = written.symbol == "+" and left.type == right.type == STRING
        for left_type, right_type, result in rows:
            if types.converts(left.type, left_type) and types.converts(right.type, right_type) and not joining:
                operands = self.convert(left, left_type, "the left"), self.convert(right, right_type, "the right")
                return typed.Operation(result, written.source, written.symbol, *operands)
        remedy = "It takes " + ", or ".join(f"{first} {written.symbol} {second}" for first, second, _ in rows) + "."
        raise InputError(f"cannot work out {left.type} {written.symbol} {right.type}", remedy, written.source)

    def _name(self, written: syntax.Name, scope: _Scope) -> Node:
        name, source = written.name, written.source
        if name in scope:
            return typed.LocalName(scope[name], source, name)
        if name in self._constants:
            value = self.constant(name, source)
            return typed.Constant(value.type, source, value)
        values = [*scope, *self._constants]
        if name in self._table.by_name or syntax.key(name) in self._definitions:
            remedy = f"To call it, write {name}(...); if it is a name, put it in quotes."
        elif "-" in name:
            remedy = f"To subtract, leave spaces: {name.replace('-', ' - ')}. {suggest(name, values)}"
        else:
            remedy = f'{suggest(name, values)} The name of a clip or an object goes in quotes: "{name}".'
        raise InputError(f"unknown name '{name}'", remedy, source)

    def _call(self, written: syntax.Call, scope: _Scope) -> Node:
        name, source = written.name, written.source
        # `Wait` is the definition and `wait` the primitive. Where there is no such definition, case does not matter.
        spelling = name if name in self._table.by_name or syntax.key(name) in self._definitions else name.lower()
        primitive, key = self._table.by_name.get(spelling), syntax.key(name)
        # A name may have come to mean two things, as when the stock library gains one that a user's has.
        is_defined = key in self._definitions and not (primitive and self._definitions[key] in self._under_way)
        meanings: list[Primitive | str] = [*([primitive] if primitive else []), *([key] if is_defined else [])]
        meanings += self._replaced.get((key, source.file), [])
        refusals = []
        for meaning in meanings:
            called = self.definition(meaning, source) if isinstance(meaning, str) else meaning
            try:
                arguments = self._arguments(written, called.signature, scope)
            except InputError as refusal:
                refusals.append(refusal)
                continue
            if isinstance(called, typed.Definition):
                return typed.DefinitionCall(called.signature.returns, source, called, arguments)
            return typed.PrimitiveCall(called.signature.returns, source, called, arguments)
        if refusals:
            raise refusals[0]
        if name in scope or name in self._constants:
            remedy = "If the brackets start something new, put a comma or a ';' before them."
            raise InputError(f"'{name}' is a value, and cannot be called", remedy, source)
        remedy = suggest(name, [*self._table.by_name, *(each.name for each in self._definitions.values())])
        first, _, rest = name.partition("-")
        if rest and (first in scope or first in self._constants):
            remedy = f"To subtract, leave spaces: {first} - {rest}(...). {remedy}"
        raise InputError(f"unknown primitive or definition '{name}'", remedy, source)

    def _arguments(self, call: syntax.Call, signature: Signature, scope: _Scope) -> tuple[Node, ...]:
        least, most = signature.required, len(signature.parameters)
        if not least <= len(call.arguments) <= most:
            count = f"{least} to {most} arguments" if least < most else f"{most} argument{'s' * (most != 1)}"
            raise InputError(
                f"{call.name} takes {count}, not {len(call.arguments)}", f"It is {signature}.", call.source
            )
        return tuple(
            self._expect(argument, formal.type, scope, f"'{formal.name}' of {call.name}")
            for argument, formal in zip(call.arguments, signature.parameters)
        )
