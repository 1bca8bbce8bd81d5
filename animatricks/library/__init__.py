"""Looking up what is written as data: object types, creatures, clips, gaits, verbs and domains."""

from animatricks.library.actions import ANY_POSTURE, ONE_ARM
from animatricks.library.captures import captures_file, read_captures
from animatricks.library.clips import Clips, edited, from_file
from animatricks.library.entries import (
    NAMED_IN_A_SCENE,
    ClipEntry,
    ClipFile,
    Creature,
    LibraryFile,
    Measured,
    PlaceEntry,
)
from animatricks.library.fits import fit_text, read_fit
from animatricks.library.folder import Written, read_folder
from animatricks.library.gaits import gait_text
from animatricks.library.gestures import GestureEntry
from animatricks.library.groups import Activity, Formation
from animatricks.library.loading import load_library
from animatricks.library.lookup import Library
from animatricks.library.machines import Sense
from animatricks.library.styles import Description, adjectives_of, adverbs_of, as_adverbs, style_named

__all__ = [
    "ANY_POSTURE",
    "NAMED_IN_A_SCENE",
    "ONE_ARM",
    "Activity",
    "ClipEntry",
    "ClipFile",
    "Clips",
    "Creature",
    "Description",
    "Formation",
    "GestureEntry",
    "Library",
    "LibraryFile",
    "Measured",
    "PlaceEntry",
    "Sense",
    "Written",
    "adjectives_of",
    "adverbs_of",
    "as_adverbs",
    "captures_file",
    "edited",
    "fit_text",
    "from_file",
    "gait_text",
    "load_library",
    "read_captures",
    "read_fit",
    "read_folder",
    "style_named",
]
