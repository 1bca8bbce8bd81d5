"""Commands that a message suggests, quoted for the shell that they will be pasted into."""

from __future__ import annotations

import os
import re
import shlex

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")
_LIVE_IN_POWERSHELL = re.compile("[$`“”„]")  # even between double quotes


def command_line(*words: object) -> str:
    """`animatricks` with these arguments, as they are typed in a shell."""
    return shell_line("animatricks", *words)


def shell_line(program: str, *words: object) -> str:
    """Likewise for any program."""
    quote = _quote_for_windows if os.name == "nt" else shlex.quote
    return " ".join([program, *(quote(str(word)) for word in words)])


def _quote_for_windows(word: str) -> str:
    """cmd and PowerShell both take double quotes. `subprocess.list2cmdline` would leave & ; ( and ' bare."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if _LIVE_IN_POWERSHELL.search(word) and "PROMPT" not in os.environ:  # cmd sets that, and has no single quotes
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", word).replace('"', '""') + '"'
