"""The `.rig.yaml` file, in which a user corrects how the model or clip beside it is understood."""

from __future__ import annotations

import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from animatricks.core import files
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.maths import Vec3
from animatricks.core.model.body import ALL_ROLES, plan_of
from animatricks.core.model.skeleton import Conventions, Skeleton
from animatricks.core.words import fold
from animatricks.library.documents import (
    FORMAT,
    Entry,
    Refusal,
    SourceDocument,
    describe,
    read_document,
    respelt,
    validated,
)
from animatricks.library.values import Format, measure, quantity
from animatricks.rigging.skeleton import AXES, UNITS, joint_references

SUFFIXES = (".rig.yaml", ".rig.yml")

_SPELLINGS = {"m": "meter", "cm": "centimeter", "mm": "millimeter", "dm": "decimeter", "in": "inch", "ft": "foot"}
_ROLES = {role.casefold(): role for role in ALL_ROLES}


def _unit(value: object) -> float:
    text = str(value).strip().lower().replace("metre", "meter").replace("feet", "foot").replace("inches", "inch")
    names = UNITS | {word: UNITS[symbol] for symbol, word in _SPELLINGS.items()}
    metres = names.get(text.removesuffix("s")) or quantity("length", text)
    if metres is None or not 1e-9 <= metres <= 1e6:
        remedy = f"Write {', '.join(UNITS)}, or the length of one unit, such as 5.6 cm."
        raise Refusal(f"expected a unit of length, found {describe(value)}", remedy)
    return metres


def _axis(value: object) -> Vec3:
    text = "".join(str(value).upper().replace("−", "-").split())
    if (axis := AXES.get(text) or AXES.get("+" + text)) is None:
        raise Refusal(f"expected an axis, found {describe(value)}", f"Write one of {', '.join(AXES)}.")
    return axis


class RigFile(Entry):
    format: Format = FORMAT
    roles: dict[str, str | None] = {}  # noqa: RUF012 - pydantic copies defaults
    unit: Annotated[float, BeforeValidator(_unit)] | None = None
    up: Annotated[Vec3, BeforeValidator(_axis)] | None = None
    facing: Annotated[Vec3, BeforeValidator(_axis)] | None = None
    fps: Annotated[float, Field(gt=0), BeforeValidator(lambda value: measure("number", value))] | None = None

    @model_validator(mode="after")
    def _at_right_angles(self) -> Self:
        if self.up and self.facing and any(a * b for a, b in zip(self.up, self.facing)):
            raise Refusal("`up` and `facing` lie along one axis", "Give `facing` one of the other two.", "facing")
        return self


@dataclass(frozen=True)
class Corrections:
    file: RigFile
    document: SourceDocument

    def applied(self, skeleton: Skeleton) -> Skeleton:
        roles: dict[str, int | None] = {}
        plan = plan_of(_ROLES.get(re.sub(r"[ _-]", "", key).casefold(), "") for key in self.file.roles)
        for key, joint in self.file.roles.items():
            source = self.document.source("roles", key)
            role = _ROLES.get(re.sub(r"[ _-]", "", key).casefold())
            if role is None:
                raise unknown_name("role", key, ALL_ROLES, source)
            if joint is None and role in plan.required:
                raise InputError(
                    f"every {plan.name} needs a joint for {role}", "Name one, or delete this line.", source
                )
            node = None if joint is None else self._node(skeleton, key, joint)
            if other := next((r for r, n in roles.items() if r == role or n == node is not None), None):
                cause = f"{role} is given twice" if other == role else f"'{joint}' is given as {other} and as {role}"
                raise InputError(cause, "A joint plays one role, and a role has one joint.", source)
            roles[role] = node
        return replace(skeleton, corrected=Conventions(roles, self.file.unit, self.file.up, self.file.facing))

    def _node(self, skeleton: Skeleton, key: str, joint: str) -> int:
        """By its whole name, with `#2` for the second of that name, or else without namespace, case or accents."""
        references, source = joint_references(skeleton.names), self.document.source("roles", key)
        for spellings, wanted in (
            (references, joint),
            ([unicodedata.normalize("NFC", name) for name in skeleton.names], joint),
            ([fold(re.split(r"[:|]", name)[-1]) for name in skeleton.names], fold(joint)),
        ):
            nodes = [node for node, name in enumerate(spellings) if name == wanted]
            if len(nodes) == 1:
                return nodes[0]
            if nodes:
                choices = " or ".join(f"'{references[node]}'" for node in nodes[:4])
                raise InputError(f"{len(nodes)} joints are named '{joint}'", f"Write {choices}.", source)
        raise unknown_name("joint", joint, references, source)


def correction_path(path: Path) -> Path | None:
    """`tom.glb.rig.yaml` is for that file alone, so it comes before `tom.rig.yaml`."""
    names = [stem + suffix for stem in (path.name, path.stem) for suffix in SUFFIXES]
    with suppress(OSError):  # and in another case, as Windows would find them
        folded = {name.lower() for name in names}
        names += sorted(name for name in os.listdir(path.parent) if name.lower() in folded)  # noqa: PTH208 - quicker
    choices = (path.parent / name for name in names if len(os.fsencode(name)) < 256)
    return next(filter(files.exists, choices), None)


def read_corrections(path: Path) -> Corrections | None:
    """Those beside a model or clip file."""
    if (beside := correction_path(path)) is None:
        return None
    document = respelt(RigFile, read_document(beside))
    return Corrections(validated(RigFile, document), document)
