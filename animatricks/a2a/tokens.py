"""Between the lexer and the parser: find keywords, match brackets, and read `(` and `-` by their spacing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from lark import Token

from animatricks.core.errors import InputError, Source
from animatricks.core.limits import DEEPEST

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_KEYWORDS = ("let", "if", "then", "else", "and", "or", "not", "true", "false")


def as_keyword(token: Token) -> Token:
    """The lexer knows keywords in lower case only."""
    return token.update(token.upper(), token.lower()) if token.type == "NAME" and token.lower() in _KEYWORDS else token


def check_brackets(tokens: Sequence[Token], locate: Callable[[Token], Source]) -> None:
    """Point at the bracket that was left open, which may be many lines before the parser would stumble."""
    opened: list[int] = []

    def unclosed(where: str) -> InputError:
        bracket, before = tokens[opened[-1]], tokens[max(opened[-1] - 1, 0)]
        owner = f" of '{before}('" if bracket == "(" and before.type == "NAME" else ""
        return InputError(
            f"the '{bracket}'{owner} is never closed", f"Add '{_CLOSERS[bracket]}' {where}.", locate(bracket)
        )

    for index, token in enumerate(tokens):
        if token in _CLOSERS:
            if token == "{" and opened:
                raise unclosed(f"before the '{{' on line {locate(token).line}, or earlier")
            opened.append(index)
            if len(opened) > DEEPEST:
                raise InputError(f"brackets nest more than {DEEPEST} deep", "Name some of the parts.", locate(token))
        elif token in _CLOSERS.values():
            awaited = [_CLOSERS[tokens[at]] for at in opened]
            if token not in awaited:
                raise InputError(
                    f"this '{token}' closes nothing", "Remove it, or add its opening bracket.", locate(token)
                )
            if token != awaited[-1]:
                raise unclosed(f"before the '{token}' on line {locate(token).line}")
            opened.pop()
    if opened:
        raise unclosed("where it should end")


def read_spacing(tokens: Sequence[Token]) -> Iterator[Token]:
    """`[a -1]` and `[a (b)]` hold two items; `[a - 1]`, `[a-1]` and `[f (b)]` hold one. Brackets must match."""
    opened = [""]
    variables: set[str] = set()  # declared so far in this definition
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None]):
        kind = token.type
        if before is not None:
            apart = _may_start_item(before, token, opened[-1])
            if token == "(" and before.type == "NAME":
                is_value = before in variables or (before.isupper() and opened[-1] != "")
                kind = kind if apart and is_value else "_CALL"
            elif token == "-" and after is not None:
                starts_item = before == ";" or (apart and after.start_pos == token.end_pos)
                kind = "SIGN" if starts_item else kind
        if token.type == "NAME" and after in (":", "=") and (opened[-1] or before == "let"):
            variables.add(token)
        elif token in _CLOSERS:
            opened.append(token)
        elif token in _CLOSERS.values() and opened.pop() == "{":
            variables.clear()
        if token != ";":
            yield Token.new_borrow_pos(kind, token.value, token)


def _may_start_item(before: Token, token: Token, bracket: str) -> bool:
    """A space may part the items of a list; it takes a new line to part a `let` from what follows."""
    if bracket == "[":
        return token.start_pos != before.end_pos
    return bracket != "(" and token.line != before.end_line
