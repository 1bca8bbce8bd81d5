"""A last line that holds the hash of the rest, so that a file of ours is known again unless it has been edited."""

from __future__ import annotations

import hashlib
import re

_LINE = b"# Written by animatricks (%s), which will not replace it once it is edited.\n"
_SEAL = re.compile(rb"# Written by animatricks \([0-9a-f]{12}\)")


def _seal_of(data: bytes) -> bytes:
    return _LINE % hashlib.sha256(data.replace(b"\r", b"")).hexdigest()[:12].encode()  # git changes line ends


def sealed(data: bytes) -> bytes:
    return data + _seal_of(data)


def has_seal(data: bytes) -> bool:
    return bool(_SEAL.search(data))


def is_sealed(data: bytes) -> bool:
    """Whether it has a seal, and is as it was then."""
    body, mark, rest = data.rpartition(_LINE[:24])
    return (mark + rest).strip() == _seal_of(body).strip()
