"""A hash of all that is in a Shot, by value, whichever process made it."""

from __future__ import annotations

import dataclasses
import hashlib

import numpy as np

from animatricks.core.model.mesh import Model


class Digests:
    """The shots of a scene share their models, and each is hashed once."""

    def __init__(self) -> None:
        self._models: dict[Model, bytes] = {}

    def of(self, value: object) -> str:
        self._feed(digest := hashlib.sha256(), value)
        return digest.hexdigest()

    def _feed(self, digest: hashlib._Hash, value: object) -> None:
        if isinstance(value, Model):
            if value not in self._models:
                self._models[value] = self.of(vars(value)).encode()
            digest.update(self._models[value])
        elif isinstance(value, np.ndarray):
            digest.update(f"{value.dtype}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).data)
        elif isinstance(value, bytes):
            digest.update(hashlib.sha256(value).digest())
        elif isinstance(value, dict):
            self._feed(digest, list(value.items()))
        elif isinstance(value, list | tuple):
            digest.update(f"[{len(value)}".encode())
            for item in value:
                self._feed(digest, item)
        elif dataclasses.is_dataclass(value):
            self._feed(digest, [getattr(value, each.name) for each in dataclasses.fields(value)])
        else:
            digest.update(f"{value!r},".encode(errors="backslashreplace"))
