"""Commands that a message suggests."""

from __future__ import annotations

import shlex


def command_line(*words: object) -> str:
    """`animatricks` with these arguments, as they are typed in a shell."""
    return shlex.join(["animatricks", *map(str, words)])
