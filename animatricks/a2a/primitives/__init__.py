"""Everything that A2A can call. Importing a module here adds its primitives to the table.

The .a2a file beside a module derives further built-ins from the primitives. A new one belongs there if it can.
"""

from pathlib import Path

from animatricks.a2a.primitives import (
    animals,
    body,
    carrying,
    carts,
    company,
    composing,
    containers,
    doors,
    entrances,
    fitting,
    following,
    geometry,
    gestures,
    handles,
    idling,
    joints,
    objects,
    pendulum,
    physics,
    postures,
    putting_down,
    sitting,
    slots,
    two_handed,
    walking,
)
from animatricks.a2a.primitives.common import TABLE

for _path in sorted(Path(__file__).parent.glob("*.a2a")):
    TABLE.derive(_path)

__all__ = [
    "TABLE",
    "animals",
    "body",
    "carrying",
    "carts",
    "company",
    "composing",
    "containers",
    "doors",
    "entrances",
    "fitting",
    "following",
    "geometry",
    "gestures",
    "handles",
    "idling",
    "joints",
    "objects",
    "pendulum",
    "physics",
    "postures",
    "putting_down",
    "sitting",
    "slots",
    "two_handed",
    "walking",
]
