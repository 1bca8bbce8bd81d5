"""Everything that a stack of libraries holds, by name."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from animatricks.core.errors import Source, unknown_name
from animatricks.core.model.contact_clip import ContactClip
from animatricks.core.model.controller import Controller
from animatricks.core.model.idle_pose import IdlePose
from animatricks.library.actions import ActionEntry, PostureEntry, TransitionEntry
from animatricks.library.entries import ClipEntry, Creature, GaitEntry, PlaceEntry
from animatricks.library.folder import Written
from animatricks.library.gestures import GestureEntry
from animatricks.library.groups import Activity, Formation
from animatricks.library.objects import ObjectType
from animatricks.library.phrases import Phrase
from animatricks.library.styles import Description, StyleEntry


@dataclass(frozen=True, eq=False, repr=False)
class Library:
    """Object and creature types have lower-case names, and hold what they inherit."""

    folders: tuple[Path, ...]  # stock first
    domain_files: tuple[tuple[Path, ...], ...]  # for each folder
    a2a_files: tuple[tuple[Path, ...], ...]
    objects: dict[str, ObjectType]
    creatures: dict[str, Creature]
    clips: dict[str, ClipEntry]
    clip_files: dict[str, Path]  # motion files and `.clip.yaml` entries; no name is both here and in `clips`
    gaits: dict[str, GaitEntry]
    captures: tuple[Path, ...]  # files of takes for motion matching, in the order of the libraries
    fits: dict[str, Path]  # models of motion, from `catalogue learn`
    gestures: dict[str, GestureEntry]  # which of them it looks for
    machines: dict[str, Written]  # each a MachineEntry, with its lines
    controllers: dict[str, Controller]
    styles: dict[str, StyleEntry]
    descriptions: dict[str, Description]
    places: dict[str, PlaceEntry]
    actions: dict[str, ActionEntry]  # by operator
    formations: dict[str, Formation]
    activities: dict[str, Activity]  # by operator
    postures: dict[str, PostureEntry]
    transitions: dict[str, TransitionEntry]  # by action
    contact_clips: dict[str, ContactClip]
    idle_poses: dict[str, IdlePose]  # the written ones; others are among the fits
    readings: dict[str, str]  # by action
    pronouns: dict[str, str]  # "she" or "he", by folded first name
    nouns: dict[str, str]  # an object type, by another word for it, folded
    instead: dict[str, tuple[str, ...]]  # phrases to offer, by a verb that there is no action for
    verbs: tuple[Phrase, ...]  # in the order that they are tried: the last library's first
    events: tuple[Phrase, ...]
    sources: dict[tuple[str, str], Source]  # by section and name

    @property
    def clip_names(self) -> tuple[str, ...]:
        return tuple(sorted({*self.clips, *self.clip_files}))

    def source_of(self, section: str, name: str) -> Source:
        """Where an entry is written. `section` is its key in a file, such as `objects`; clip files count as `clips`."""
        return self.sources["clips" if section == "clip_files" else section, name]

    def ancestry(self, type_name: str) -> tuple[str, ...]:
        """The type itself, then each that it is a kind of, ending with `object` or `agent`."""
        if type_name in ("object", "agent", "location", "area"):
            return (type_name,)
        entry = self.objects.get(type_name) or self.creatures.get(type_name)
        if entry is None:
            raise unknown_name("type", type_name, [*self.objects, *self.creatures])
        return (type_name, *self.ancestry(entry.parent))
