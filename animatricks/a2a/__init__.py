"""A2A, the language that maps actions onto animations.

Text goes through `parser` (a `syntax` tree), `checker` (a `typed` tree) and `analysis` when it is loaded, and
through `interpreter` when an action starts. The language knows no primitive: they come in a `PrimitiveTable`.
"""

from animatricks.a2a.analysis import Vocabularies
from animatricks.a2a.program import Program, Term, load_program
from animatricks.a2a.table import Primitive, PrimitiveTable

__all__ = ["Primitive", "PrimitiveTable", "Program", "Term", "Vocabularies", "load_program"]
