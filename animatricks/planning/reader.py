"""Text to nested forms that remember their place in the file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput

from animatricks.core.errors import InputError, Source
from animatricks.core.limits import DEEPEST

_GRAMMAR = r"""
start: _form*
group: OPEN _form* CLOSE
_form: group | WORD | QUOTED | DOT

OPEN: "("
CLOSE: ")"
DOT: "."
WORD: /\.\d+(?![^\s()])|[^\s();,."`#|\[\]{}“”]+(\.\w[^\s();,."]*)*/
QUOTED: /"[^"\n]*"/

%ignore /\s+/
%ignore /;[^\n]*/
%ignore /#\|(.|\n)*?\|#/
"""
_NUMBER = re.compile(r"[-+]?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?", re.ASCII)
DEFINITIONS = (":method", ":operator", ":-")


@dataclass(frozen=True, slots=True)
class Form:
    """A word, or a group of forms in parentheses."""

    source: Source
    word: str | None = None  # in lower case; None for a group
    items: tuple[Form, ...] = ()
    quoted: bool = False

    @property
    def keyword(self) -> str | None:
        """The word that a group starts with."""
        return self.items[0].word if self.items else None

    @property
    def is_variable(self) -> bool:
        return self.word is not None and not self.quoted and self.word.startswith("?")

    @property
    def is_number(self) -> bool:
        return self.word is not None and not self.quoted and _NUMBER.fullmatch(self.word) is not None

    @property
    def is_list(self) -> bool:
        return self.word is None or (self.word == "nil" and not self.quoted)

    @property
    def is_name(self) -> bool:
        return not (self.is_list or self.is_variable or self.is_number)

    def __str__(self) -> str:
        return self.word if self.word is not None else "(" + " ".join(map(str, self.items)) + ")"


class _Groups(Transformer[Token, list[object]]):
    def start(self, children: list[object]) -> list[object]:
        return children

    group = start


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Groups())


def read_forms(text: str, source: Source) -> list[Form]:
    """With a line in `source`, the text is a snippet from that line, and every form is placed there."""
    return list(_read_forms(text, source))


@lru_cache(maxsize=64)
def _read_forms(text: str, source: Source) -> list[Form]:
    try:
        parsed = cast(list[object], _parser().parse(text))
    except UnexpectedCharacters as error:
        remedy = 'Separate items with spaces, start a comment with ";", and put an unusual name in "double quotes".'
        raise InputError(f"unexpected {error.char!r}", remedy, _place(source, error.line, error.column)) from None
    except UnexpectedInput:
        raise _unbalanced(text, source) from None
    return [_form(item, source, 0) for item in parsed]


def _place(source: Source, line: int | None, column: int | None) -> Source:
    return source if source.line is not None else Source(source.file, line, column)


def _form(item: object, source: Source, depth: int) -> Form:
    if isinstance(item, Token):
        quoted = item.type == "QUOTED"
        return Form(_place(source, item.line, item.column), (item[1:-1] if quoted else item).lower(), (), quoted)
    opening, *inner, _ = cast(list[Token], item)
    place = _place(source, opening.line, opening.column)
    if depth > DEEPEST:
        raise InputError(f"parentheses are nested more than {DEEPEST} deep", "Write it less deeply.", place)
    return Form(place, None, tuple(_form(child, source, depth + 1) for child in inner))


def _unbalanced(text: str, source: Source) -> InputError:
    """The parser notices only at the end. Definitions all start at one depth, which shows where it went wrong."""
    opened: list[Token] = []
    definition: Token | None = None
    missing = "this '(' is never closed", "Add the missing ')'."
    surplus = "this definition has one ')' too many", "Remove it, or add the '(' that it belongs to."

    def error(message: tuple[str, str], token: Token) -> InputError:
        return InputError(*message, _place(source, token.line, token.column))

    for token in _parser().lex(text):
        if token.type == "OPEN":
            opened.append(token)
        elif token.type == "CLOSE":
            if not opened:
                return (
                    error(surplus, definition)
                    if definition
                    else error(("this ')' closes nothing", "Remove it."), token)
                )
            opened.pop()
        elif token.lower() in DEFINITIONS and opened:
            if definition and len(opened) != 3:  # (defdomain name ( (:method
                return error(missing if len(opened) > 3 else surplus, definition)
            definition = opened[-1]
    return error(missing, opened[-1])
