"""The one YAML reader. Every scalar stays text, and the schema says what it means.

So `on`, `no`, `007` and `0:05` arrive as they were typed, whatever YAML 1.1 would make of them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import yaml

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_typed

Key = str | int
QUOTE_COLOURS = 'Put a colour in quotes, as in "#aa5533": a bare # starts a comment.'
BACKSLASHES = "In double quotes a \\ starts an escape. Write a path with /, or in single quotes."

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_MOST_VALUES = 1_000_000  # aliases multiply
_DEEPEST = 40
_INDENT = re.compile(r"^[ \t]+(?=[^\s#])", re.MULTILINE)


@dataclass(frozen=True)
class SourceDocument:
    """Dicts, lists, text and None, with the line of each, by its path of keys and indices."""

    path: Path
    data: object
    lines: dict[tuple[Key, ...], int]
    text_lines: dict[tuple[Key, ...], int]
    elsewhere: dict[tuple[Key, ...], Source] = field(default_factory=dict)  # of values that were merged in

    def source(self, *keys: Key) -> Source:
        """The line of the deepest of these keys that the file has."""
        if merged := [keys[:count] for count in range(len(keys) + 1) if keys[:count] in self.elsewhere]:
            return self.elsewhere[merged[-1]]
        found: tuple[Key, ...] = ()
        for key in keys:
            if (*found, key) in self.lines:
                found = (*found, key)
        return Source(str(self.path), self.lines.get(found, 1))

    def text_source(self, *keys: Key) -> Source:
        """Where a text value begins, which for a `|` block is below its key."""
        return Source(str(self.path), self.text_lines[keys]) if keys in self.text_lines else self.source(*keys)


class OddlySpaced(list[object]):
    """`[1,5, 2]`: three numbers to YAML, and perhaps 1.5 and 2 to whoever typed it. The schema has to decide."""

    said: str  # "1,5"
    joined: list[object]  # ["1.5", "2"]
    source: Source


def read_document(path: Path) -> SourceDocument:
    text = _plain_spaces(read_typed(path))
    try:
        roots = [root for root in yaml.compose_all(text, _LOADER) if not _is_null(root)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from None
    except RecursionError:
        raise _endless(Source(str(path))) from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character) if isinstance(error.character, int) else str(error.character)
        line = text.count("\n", 0, max(text.find(character), 0)) + 1
        raise InputError(
            f"YAML cannot hold the character {character!r}", "Delete it.", Source(str(path), line)
        ) from None
    builder = _DocumentBuilder(str(path))
    if len(roots) > 1:
        raise InputError("a second YAML document starts here", "Delete the --- line.", builder.source(roots[1]))
    data = builder.build(roots[0], ()) if roots else None
    return SourceDocument(path, data, builder.lines, builder.text_lines)


def _plain_spaces(text: str) -> str:
    """Undo what editors and web pages do to white space. Tabs indent only where no line starts with a space."""
    text = text.replace("\u00a0", " ")
    text = re.sub(r"^[ \t]+(?=#|$)", "", text, flags=re.MULTILINE) if "\t" in text else text
    if all(indent.startswith("\t") for indent in _INDENT.findall(text)):
        return _INDENT.sub(lambda indent: indent[0].expandtabs(8), text)
    return text


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: Path) -> InputError:
    lines = text.split("\n")
    problem, context = error.problem or "", error.context or ""
    # An unclosed bracket or quote is noticed lines later; the place to mend is where it opened.
    unclosed = any(word in context for word in ("flow mapping", "flow sequence", "quoted scalar", "simple key"))
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    number = min(mark.line, len(lines) - 1) if mark else 0
    line = lines[number]
    if "nesting" in problem:
        return _endless(Source(str(path), number + 1))
    if re.search(r":\s+#[0-9a-fA-F]{3,6}\b", line):
        remedy = QUOTE_COLOURS
    elif re.match(r" *\t", line):
        remedy = "Indent with spaces, not with a mixture of spaces and tabs."
    elif line.startswith("```"):
        remedy = "Delete the ``` lines: they are Markdown."
    elif "escape" in problem or "hexdecimal" in problem:
        remedy = BACKSLASHES
    elif "alias" in problem:
        remedy = "Put text that starts with * in quotes."
    elif "simple key" in context:
        remedy = "Write `key: value`, with a space after the colon."
    elif unclosed:
        remedy = "Close each bracket and quote, put commas between items, and quote text that holds { } [ ] or ?."
    else:
        remedy = "Check the indentation here and on the line above, and quote text that holds ': ' or starts with {."
    cause = f"broken YAML: {problem} {context}".strip()
    return InputError(cause, remedy, Source(str(path), number + 1, mark.column + 1 if mark else None))


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in _NULLS


@dataclass
class _DocumentBuilder:
    file: str
    lines: dict[tuple[Key, ...], int] = field(default_factory=dict)
    text_lines: dict[tuple[Key, ...], int] = field(default_factory=dict)
    merged_keys: int = 0

    def source(self, node: yaml.Node) -> Source:
        return Source(self.file, node.start_mark.line + 1)

    def build(self, node: yaml.Node, keys: tuple[Key, ...]) -> object:
        if len(keys) > _DEEPEST or len(self.lines) > _MOST_VALUES:
            raise _endless(self.source(node))
        if node.tag.startswith("!"):  # YAML would drop the `!wait` of `!wait ?who 2`
            raise InputError(
                f"YAML takes '{node.tag}' for a tag", "Put text that starts with ! in quotes.", self.source(node)
            )
        if isinstance(node, yaml.ScalarNode):
            if node.style == '"' and (escaped := re.search(r"[\0-\x08\x0b-\x1f]", node.value)):
                raise InputError(f"this text holds the character {escaped[0]!r}", BACKSLASHES, self.source(node))
            self.text_lines[keys] = node.start_mark.line + (2 if node.style in ("|", ">") else 1)
            return None if _is_null(node) else node.value
        if isinstance(node, yaml.SequenceNode):
            items = [self._child(item, item, (*keys, index)) for index, item in enumerate(node.value)]
            return self._oddly_spaced(node, items) or items
        return {name: self._child(key, value, (*keys, name)) for name, (key, value) in self._pairs(node).items()}

    def _oddly_spaced(self, node: yaml.SequenceNode, items: list[object]) -> OddlySpaced | None:
        if not node.flow_style or len(items) != 3:
            return None
        touching = [n for n, (a, b) in enumerate(pairwise(node.value)) if a.end_mark.index + 1 == b.start_mark.index]
        if len(touching) != 1:
            return None
        first, odd = touching[0], OddlySpaced(items)
        odd.said, odd.source = f"{items[first]},{items[first + 1]}", self.source(node)
        odd.joined = [*items[:first], odd.said.replace(",", "."), *items[first + 2 :]]
        return odd if re.fullmatch(r"-?\d+,\d+", odd.said) else None

    def _child(self, key: yaml.Node, value: yaml.Node, keys: tuple[Key, ...]) -> object:
        self.lines[keys] = key.start_mark.line + 1
        return self.build(value, keys)

    def _pairs(self, node: yaml.Node, depth: int = 0) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """A mapping's keys and values, with those that `<<` merges in."""
        self.merged_keys += len(node.value) * (depth > 0)
        if depth > _DEEPEST or self.merged_keys > _MOST_VALUES:
            raise _endless(self.source(node))
        if not isinstance(node, yaml.MappingNode):
            raise InputError("`<<` merges mappings only", "Write `<<: *name` for a mapping.", self.source(node))
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise InputError("a key must be plain text", "Quote text that holds { } or [ ].", self.source(key))
            if key.value == "<<":
                for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = self._pairs(other, depth + 1) | merged
            elif key.value in own:
                cause = f"'{key.value}' is given twice, here and at {self.source(own[key.value][0])}"
                raise InputError(cause, "Rename one, or join the two.", self.source(key))
            else:
                own[key.value] = key, value
        return merged | own


def _endless(source: Source) -> InputError:
    remedy = "Look for an alias that is used inside its own anchor."
    return InputError("this nests too deeply or repeats too often", remedy, source)
