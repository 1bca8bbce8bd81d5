"""Changing some keys of a YAML file, and keeping its comments, its order and the way that its values were typed."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.tokens import CommentToken
from ruamel.yaml.util import load_yaml_guess_indent

from animatricks.core.errors import InputError, Source
from animatricks.library.values import quantity


def revised(text: str, blocks: Mapping[str, str], source: Source) -> str:
    """`blocks` holds, for each key, the YAML of it with its new value; an empty one deletes it."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10**6
    try:
        document, indent, offset = load_yaml_guess_indent(text, yaml=yaml)
    except YAMLError as error:
        raise InputError(
            f"this entry cannot be changed: {getattr(error, 'problem', error)}", "Mend it.", source
        ) from None
    yaml.indent(mapping=None if offset else indent, sequence=indent if offset else None, offset=offset or 0)
    comments, before = list(_comments(document)), _dumped(yaml, document)
    for key, block in blocks.items():
        typed = next((each for each in document if str(each).lower() == key), key)
        if block:
            _set(document, typed, YAML().load(block)[key])
        else:
            document.pop(typed, None)
    if (after := _dumped(yaml, document)) == before:
        return text
    # A comment is held by the key above it, and would go when that does.
    return after + "".join(f"{line}\n" for line in dict.fromkeys(comments) if line not in after)


def _dumped(yaml: YAML, document: CommentedMap) -> str:
    yaml.dump(document, stream := io.StringIO())
    return stream.getvalue()


def _set(parent: CommentedMap, key: object, new: Any) -> None:
    old = parent.get(key)
    if isinstance(old, CommentedMap) and isinstance(new, CommentedMap):
        typed = {str(each).lower(): each for each in old}
        for gone in typed.keys() - {str(each).lower() for each in new}:
            del old[typed[gone]]
        for inner, value in new.items():
            _set(old, typed.get(str(inner).lower(), inner), value)
    elif key not in parent or not (old == new or (isinstance(new, float) and quantity("duration", str(old)) == new)):
        parent[key] = new


def _comments(node: object) -> Iterator[str]:
    if isinstance(node, CommentToken):
        yield from (line.strip() for line in node.value.split("\n") if line.strip())
    elif isinstance(node, CommentedMap | CommentedSeq):
        yield from _comments([node.ca.comment, *node.ca.items.values(), node.ca.end])
    if isinstance(node, dict | list):
        for each in node.values() if isinstance(node, dict) else node:
            yield from _comments(each)
