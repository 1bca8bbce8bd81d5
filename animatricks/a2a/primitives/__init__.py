"""Everything that A2A can call. Importing a module here adds its primitives to the table."""

from animatricks.a2a.primitives import (
    animals,
    body,
    carts,
    company,
    composing,
    doors,
    entrances,
    fitting,
    handles,
    objects,
    pendulum,
    physics,
    postures,
    sitting,
    slots,
    two_handed,
    walking,
)
from animatricks.a2a.primitives.common import TABLE

__all__ = [
    "TABLE",
    "animals",
    "body",
    "carts",
    "company",
    "composing",
    "doors",
    "entrances",
    "fitting",
    "handles",
    "objects",
    "pendulum",
    "physics",
    "postures",
    "sitting",
    "slots",
    "two_handed",
    "walking",
]
