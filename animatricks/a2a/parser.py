"""Text to syntax tree."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.lark import PostLex
from lark.visitors import Transformer_NonRecursive

from animatricks.a2a import syntax, types
from animatricks.a2a.syntax import Expression
from animatricks.a2a.tokens import as_keyword, check_brackets, read_spacing
from animatricks.a2a.values import in_range
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.files import read_typed

_QUOTES = "\"'“”„‘’"
_FROM_OTHER_LANGUAGES = {
    "&": "Write 'and'.",
    "|": "Write 'or'.",
    "!": "Write 'not'.",
    "−": "Write '-'.",
    "–": "Write '-'.",
}
_EXPECTED = {
    "_CALL": "'('",
    "COLON": "':'",
    "EQUAL": "'='",
    "LBRACE": "'{'",
    "THEN": "'then'",
    "ELSE": "'else'",
    "COMMA": "','",
    "RPAR": "')'",
    "RSQB": "']'",
    "RBRACE": "'}'",
    "$END": "the end",
}


def read_module(path: Path) -> syntax.Module:
    return parse_module(read_typed(path), Source(str(path)))


@lru_cache(maxsize=256)
def parse_module(text: str, origin: Source) -> syntax.Module:
    module: syntax.Module = _parse(text, "module", origin)
    return module


def parse_body(text: str, origin: Source) -> syntax.Block:
    """An expression, after any `let`s, whose first character stands at `origin` in some other file."""
    body: syntax.Block = _parse(text, "body", origin)
    return body


class _KeepSemicolons(PostLex):
    """Lark drops the terminals that no rule uses, unless a post-lexer asks for them."""

    always_accept = ("SEMICOLON",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def _lark() -> Lark:
    grammar = resources.files("animatricks.a2a").joinpath("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["module", "body"], postlex=_KeepSemicolons())


def _parse(text: str, start: str, origin: Source) -> Any:
    builder = _SyntaxBuilder(origin)
    try:
        # Lark.lex would build a new lexer for each text.
        lexer = _lark().parse_interactive(text, start).lexer_thread
        tokens = [as_keyword(token) for token in lexer.lex(None)]  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        raise _stray_character(text[error.pos_in_stream :], builder.at(error.line, error.column)) from None
    check_brackets(tokens, builder.locate)
    try:
        return builder.transform(_tree(tokens, start, builder))
    except VisitError as error:
        raise error.orig_exc from None


def _tree(tokens: list[Token], start: str, builder: _SyntaxBuilder) -> Tree[Token]:
    parser = _lark().parse_interactive(start=start)
    fed = list(read_spacing(tokens))
    end = Token("$END", "", line=tokens[-1].end_line, column=tokens[-1].end_column) if tokens else Token("$END", "")
    for index, token in enumerate([*fed, end]):
        try:
            tree: Tree[Token] = parser.feed_token(token)
        except UnexpectedToken:
            # A failed step may already have reduced, so find what would have fitted from a fresh start.
            again = _lark().parse_interactive(start=start)
            for earlier in fed[:index]:
                again.feed_token(earlier)
            accepted = again.accepts()  # type: ignore[no-untyped-call]
            raise _unexpected(token, accepted, builder.locate(token)) from None
    return tree


def _stray_character(rest: str, source: Source) -> InputError:
    if rest[0] in _QUOTES:
        return InputError("this string is never closed", "Add the closing quote on the same line.", source)
    if number := re.match(r"\.?[0-9][\w.]*", rest):
        remedy = "Write numbers without units, like 1.5: they are metres, seconds and degrees."
        return InputError(f"'{number[0]}' is not a number", remedy, source)
    return InputError(f"unexpected character {rest[0]!r}", _FROM_OTHER_LANGUAGES.get(rest[0], "Remove it."), source)


def _unexpected(token: Token, accepted: Collection[str], source: Source) -> InputError:
    found = f"'{token}'" if token else "end of text"
    if "NUMBER" in accepted:
        return InputError(f"unexpected {found}", "Expected a value, such as a call, a name or a number.", source)
    after_value = "TIMES" in accepted
    wanted = ["a name"] * ("NAME" in accepted) + [
        text for kind, text in _EXPECTED.items() if kind in accepted and not (after_value and kind == "_CALL")
    ]
    remedy = f"Expected {' or '.join(wanted) or repr('>')}."
    if after_value and token.type == "NAME" and ("RBRACE" in accepted or "$END" in accepted):
        remedy += " To play several animations, put them in seq([...]) or par([...])."
    elif "COLON" in accepted and "EQUAL" not in accepted:
        remedy += " A parameter needs a type, as in target:Point."
    elif after_value and token == "=":
        remedy += " Arguments go by position, and '==' compares."
    return InputError(f"unexpected {found}", remedy, source)


@v_args(inline=True)
class _SyntaxBuilder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, origin: Source) -> None:
        super().__init__(visit_tokens=False)
        self._origin = origin
        self._called: set[str] = set()

    def at(self, line: int, column: int) -> Source:
        indent = (self._origin.column or 1) - 1 if line == 1 else 0
        return Source(self._origin.file, (self._origin.line or 1) + line - 1, indent + column)

    def locate(self, token: Token) -> Source:
        return self.at(token.line or 1, token.column or 1)

    def module(self, *entries: syntax.Binding | syntax.Definition) -> syntax.Module:
        constants = tuple(entry for entry in entries if isinstance(entry, syntax.Binding))
        definitions = tuple(entry for entry in entries if isinstance(entry, syntax.Definition))
        return syntax.Module(constants, definitions, frozenset(self._called))

    def definition(self, name: Token, *parts: Any) -> syntax.Definition:
        *parameters, returns, body = parts
        return syntax.Definition(str(name), tuple(parameters), returns, body, self.locate(name))

    def returns(self, declared: types.Type = types.ANIM) -> types.Type:
        return declared

    def parameter(self, name: Token, kind: types.Type, default: Expression | None) -> syntax.Parameter:
        return syntax.Parameter(str(name), kind, default, self.locate(name))

    def type(self, name: Token, _open: Token | None, item: types.Type | None, _close: Token | None) -> types.Type:
        if name.lower() == "list":
            if item is None:
                raise InputError("a List needs the type of its items", "Write it like List<Point>.", self.locate(name))
            return types.list_of(item)
        kind = next((kind for each, kind in types.NAMED.items() if each.lower() == name.lower()), None)
        if kind is None:
            raise unknown_name("type", name, [*types.NAMED, "List"], self.locate(name))
        if item is not None:
            raise InputError(f"{name} has no items", f"Write {name} or List<{item}>.", self.locate(name))
        return kind

    def binding(self, name: Token, kind: types.Type | None, value: Expression) -> syntax.Binding:
        return syntax.Binding(str(name), kind, value, self.locate(name))

    def body(self, *parts: Any) -> syntax.Block:
        return syntax.Block(parts[:-1], parts[-1])

    def choice(self, word: Token, condition: Expression, then: Expression, otherwise: Expression) -> Expression:
        return syntax.If(condition, then, otherwise, self.locate(word))

    def comparator(self, *signs: Token) -> Token:
        return signs[0].update(value="".join(signs))

    def binary(self, left: Expression, symbol: Token, right: Expression) -> Expression:
        return syntax.Binary(str(symbol), left, right, self.locate(symbol))

    def unary(self, symbol: Token, operand: Expression) -> Expression:
        return syntax.Unary(str(symbol), operand, self.locate(symbol))

    def number(self, token: Token) -> Expression:
        value = in_range(float(token), self.locate(token))
        return syntax.Literal(int(value) if token.isdigit() else value, self.locate(token))

    def string(self, token: Token) -> Expression:
        return syntax.Literal(token[1:-1], self.locate(token))

    def truth(self, token: Token) -> Expression:
        return syntax.Literal(token == "true", self.locate(token))

    def name(self, token: Token) -> Expression:
        return syntax.Name(str(token), self.locate(token))

    def call(self, name: Token, *arguments: Expression) -> Expression:
        self._called.add(syntax.key(name))
        return syntax.Call(str(name), arguments, self.locate(name))

    def items(self, bracket: Token, *items: Expression) -> Expression:
        return syntax.ListOf(items, self.locate(bracket))
