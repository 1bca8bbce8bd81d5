"""Resolve names and check types, turning the syntax tree into the typed one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from animatricks.a2a import syntax, typed, types
from animatricks.a2a.entries import Entry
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


def signature_of(written: syntax.Definition) -> Signature:
    formals = []
    for each in written.parameters:
        default = each.default.value if isinstance(each.default, syntax.Literal) else None
        formals.append(FormalParameter(each.name, each.type, each.default is not None, default))
    return Signature(written.name, tuple(formals), written.returns)


class TypeChecker:
    """Checks each constant and definition once, when first needed, which also finds those that need themselves."""

    def __init__(
        self,
        constants: Mapping[str, Entry],
        definitions: Mapping[str, Entry],
        table: PrimitiveTable,
        replaced: Mapping[tuple[str, str], list[str]],
        stock_files: Collection[str] = (),
    ) -> None:
        """`replaced` has, by a name and a file, the key of what that name meant to the file before a later library."""
        self._constants, self._definitions, self._table = constants, definitions, table
        self._replaced, self._stock_files = replaced, stock_files
        self._checked_constants: dict[str, Node] = {}
        self._checked_definitions: dict[Entry, typed.Definition] = {}
        self._under_way: list[Entry] = []

    def constant(self, name: str, use: Source) -> Node:
        if name not in self._checked_constants:
            entry = self._constants[name]
            assert isinstance(entry.tree, syntax.Binding)
            with self._visit(entry, use):
                self._checked_constants[name] = self._binding(entry.tree, {})
        return self._checked_constants[name]

    def definition(self, entry: Entry, use: Source) -> typed.Definition:
        built_in = self._table.derived.get(entry.name) is entry
        sees_libraries = self._constants is not self._table.constants
        if built_in and sees_libraries:
            return self._of_built_ins.definition(entry, use)
        if entry not in self._checked_definitions:
            assert isinstance(entry.tree, syntax.Definition)
            with self._visit(entry, use):
                self._checked_definitions[entry] = replace(self.check(entry.tree), built_in=built_in)
        return self._checked_definitions[entry]

    @cached_property
    def _of_built_ins(self) -> TypeChecker:
        """It sees no library, so a built-in means the same whatever names a library defines."""
        return TypeChecker(self._table.constants, {}, self._table, {})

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
        return typed.Definition(signature_of(written), tuple(defaults), tuple(lets), result, written.source)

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
    def _visit(self, entry: Entry, use: Source) -> Iterator[None]:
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
        if self._table.get(name) or syntax.key(name) in self._definitions:
            remedy = f"To call it, write {name}(...); if it is a name, put it in quotes."
        elif "-" in name:
            remedy = f"To subtract, leave spaces: {name.replace('-', ' - ')}. {suggest(name, values)}"
        else:
            remedy = f'{suggest(name, values)} The name of a clip or an object goes in quotes: "{name}".'
        raise InputError(f"unknown name '{name}'", remedy, source)

    def _call(self, written: syntax.Call, scope: _Scope) -> Node:
        name, source = written.name, written.source
        refusals = []
        for meaning in self._meanings(written):
            called = meaning if isinstance(meaning, Primitive) else self.definition(meaning, source)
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
        defined = (each.name for each in self._definitions.values())
        remedy = suggest(name, [*self._table.by_name, *self._table.derived, *defined])
        first, _, rest = name.partition("-")
        if rest and (first in scope or first in self._constants):
            remedy = f"To subtract, leave spaces: {first} - {rest}(...). {remedy}"
        raise InputError(f"unknown primitive or definition '{name}'", remedy, source)

    def _meanings(self, call: syntax.Call) -> list[Primitive | Entry]:
        """What a name may mean, in order of preference. The call takes the first that its arguments fit."""
        key, file = syntax.key(call.name), call.source.file
        definition = self._definitions.get(key)
        # `Wait` is the definition and `wait` the primitive. Where there is no such definition, case does not matter.
        built_in = self._table.get(call.name) or (None if definition else self._table.get(call.name.lower()))
        earlier = [self._definitions[each] for each in self._replaced.get((key, file), [])]
        if built_in is None or definition is None or definition in self._under_way:
            return [each for each in (built_in or definition, *earlier) if each]
        # A user's library may be older than the built-in, and must go on calling its own.
        is_own = file not in self._stock_files and definition.source.file not in self._stock_files
        if is_own and not self._table.is_reserved(call.name):
            return [definition, *earlier, built_in]
        return [built_in, definition, *earlier]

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
