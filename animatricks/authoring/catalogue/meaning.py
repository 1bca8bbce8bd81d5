"""Likeness of meaning, by a small sentence model. It needs the `search` extra."""

from __future__ import annotations

import hashlib
import logging
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.errors import InputError, Source, extra_remedy
from animatricks.core.files import read_bytes
from animatricks.core.maths import Array

MODEL = "Xenova/all-MiniLM-L6-v2"
_NETWORK, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_MOST_TOKENS = 128


class Unavailable(InputError):
    """There is no extra, or no model and no way to fetch it."""


class SentenceModel:
    """From the model hub, which is asked only the first time, or from a folder with the same files."""

    def __init__(self, folder: Path | None = None) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise Unavailable("the search extra is not installed", extra_remedy("search")) from None
        network, tokenizer = (
            _in_folder(folder, name) if folder else _from_hub(name) for name in (_NETWORK, _TOKENIZER)
        )
        weights, options = read_bytes(network), onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            read: Any = Tokenizer.from_file(str(tokenizer))
            self._tokenizer = read.compile() if hasattr(read, "compile") else read  # a step that 1.0 added
        except Exception as error:  # neither library has an error class of its own
            remedy, refusal = f"Fetch {MODEL} again.", InputError if folder else Unavailable
            raise refusal(f"the model cannot be loaded: {error}", remedy, Source(str(network))) from None
        self._name = hashlib.sha256(weights).hexdigest()[:16]
        self._rows, self._vectors = dict[str, int](), np.zeros((0, 0), np.float32)

    def _encoded(self, text: str) -> Array:
        """Of length one. Texts go in one at a time, since quantised results depend on the rest of a batch."""
        encoded = self._tokenizer.encode(text)
        ids = np.array([[token for token, real in zip(encoded.ids, encoded.attention_mask) if real]], np.int64)
        ids = ids[:, :_MOST_TOKENS]
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})[0]
        mean = tokens[0].mean(0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def learn(self, index: sqlite3.Connection, texts: list[str]) -> None:
        kept = dict(index.execute("SELECT text, vector FROM vectors WHERE model = ?", (self._name,)))
        new = {text: self._encoded(text).tobytes() for text in dict.fromkeys(texts) if text not in kept}
        if new:
            with suppress(sqlite3.OperationalError), index:  # an index that cannot be written only makes it slower
                index.execute("BEGIN IMMEDIATE")
                rows = ((self._name, text, vector) for text, vector in new.items())
                index.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
        known = kept | new
        self._rows = {text: row for row, text in enumerate(known)}
        self._vectors = np.frombuffer(b"".join(known.values()), np.float32).reshape(len(known), -1)

    def likeness(self, text: str, others: list[str]) -> list[float]:
        """The others must have been learnt."""
        vector = self._vectors[self._rows[text]] if text in self._rows else self._encoded(text)
        cosines = (self._vectors @ vector).tolist()
        return [cosines[self._rows[other]] if other else 0.0 for other in others]


def _in_folder(folder: Path, name: str) -> Path:
    choices = (folder / name, folder / Path(name).name)
    if found := next((path for path in choices if path.is_file()), None):
        return found
    raise InputError(f"there is no {name} in {folder}", f"Copy {_NETWORK} and {_TOKENIZER} of {MODEL} there.")


def _from_hub(name: str) -> Path:
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
    except ImportError:
        raise Unavailable("the search extra is not installed", extra_remedy("search")) from None
    if isinstance(kept := try_to_load_from_cache(MODEL, name), str):
        return Path(kept)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(MODEL, name))
    except Exception as error:  # whatever keeps the hub away, words still work
        remedy = "Try again with a network, or name a folder that holds it with --model."
        raise Unavailable(f"{MODEL} could not be fetched ({type(error).__name__})", remedy) from None
