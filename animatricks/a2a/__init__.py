"""A2A, the language that maps actions onto animations.

Text goes through `parser` (a `syntax` tree), `checker` (a `typed` tree) and `analysis` when it is loaded, and
through `interpreter` when an action starts. Stock text, which our tests check, is only outlined at load (`entries`,
`merging`), and parsed at first use. The language knows no primitive: they come in a `PrimitiveTable`.
"""

from animatricks.a2a.parser import read_module
from animatricks.a2a.primitives.body import FRAMES, MARKS
from animatricks.a2a.primitives.common import TABLE
from animatricks.a2a.primitives.composing import ENDSYNCS, HANDS
from animatricks.a2a.primitives.objects import keep_hold_of
from animatricks.a2a.program import Program, load_program
from animatricks.a2a.syntax import Definition, Literal, key

__all__ = [
    "ENDSYNCS",
    "FRAMES",
    "HANDS",
    "MARKS",
    "TABLE",
    "Definition",
    "Literal",
    "Program",
    "keep_hold_of",
    "key",
    "load_program",
    "read_module",
]
