"""Looking up what is written as data: object types, creatures, clips, gaits, verbs and domains."""

from animatricks.layout import stock_folder
from animatricks.library.entries import ClipEntry, Creature, Gait, GaitCurve, GaitSpeed, Style
from animatricks.library.loading import load_library
from animatricks.library.lookup import Library
from animatricks.library.objects import Grip, Hold, Holder, ObjectType, Place, Surface
from animatricks.library.phrases import Phrase

__all__ = [
    "ClipEntry",
    "Creature",
    "Gait",
    "GaitCurve",
    "GaitSpeed",
    "Grip",
    "Hold",
    "Holder",
    "Library",
    "ObjectType",
    "Phrase",
    "Place",
    "Style",
    "Surface",
    "load_library",
    "stock_folder",
]
