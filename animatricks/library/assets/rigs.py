"""Models and clips from files, each with the corrections that a `.rig.yaml` file beside it makes."""

from __future__ import annotations

import functools
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from animatricks import formats
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, InputError, Source, warn
from animatricks.core.model.body import BIPED, Body, plan_of
from animatricks.core.model.clip import Clip
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton
from animatricks.formats import outside_files_allowed
from animatricks.library.assets.corrections import correction_path, read_corrections
from animatricks.rigging.mapping import mapped_model
from animatricks.rigging.measuring import measure_body, resized
from animatricks.rigging.retarget import stance_of
from animatricks.rigging.skeleton import ASSUMED, bound_skeleton, find_unit, unit_name


def load_model(path: Path, source: Source | None = None) -> Model:
    """`source` is the place that named the file, here and below."""
    model = formats.read_model(path, source)
    corrections = read_corrections(path)
    return replace(model, skeleton=corrections.applied(model.skeleton)) if corrections else model


def load_rig(path: Path, source: Source | None = None) -> Model:
    """A model to be mapped. One with no mesh, whose rest pose may be no stance, stands as its first clip shows it."""
    model = load_model(path, source)
    if model.meshes or not formats.clip_names(path, source):
        return model
    with suppress(InputError):  # mapping the model itself gives the better message
        return Model(stance_of(load_clip(path, None, source)), ())
    return model


def load_body(path: Path, height: float | None = None, source: Source | None = None) -> Body:
    """The model, mapped and measured. A crowd that shares a file shares the work."""
    try:
        body, read = _body(path, _stamps(path))
    except AnimatricksError as error:
        error.source = error.source or source
        raise
    files.note(read)
    skeleton = body.model.skeleton
    unit, found_by = find_unit(skeleton, body.height / body.to_body_scale)
    if height is None and body.plan is BIPED and (found_by == ASSUMED or (found_by == "size" and skeleton.stated.unit)):
        tall = f"{body.height / unit:.4g} {unit_name(skeleton.stated.unit) if skeleton.stated.unit else 'units'}"
        warn(f"it is {tall} tall, so it is resized to {body.height:.2f} m; a `height` chooses", Source(str(path)))
    return body if height is None else resized(body, height)


def _stamps(path: Path) -> tuple[int, ...]:
    """What tells whether reading a file again would give the same."""
    found = [file.stat() for file in (path, correction_path(path)) if file and file.is_file()]
    return (*(number for x in found for number in (x.st_ino, x.st_mtime_ns, x.st_size)), outside_files_allowed())


@functools.lru_cache(maxsize=16)
def _body(path: Path, _stamps: tuple[int, ...]) -> tuple[Body, files.Trace]:
    with files.tracing() as read:
        return measure_body(load_rig(path), None, Source(str(path))), read


def load_clip(path: Path, name: str | None = None, source: Source | None = None, *, fps: float | None = None) -> Clip:
    """The named clip, or else the first. `fps` is a BVH file's true rate, and outranks the correction file's."""
    corrections = read_corrections(path)
    if fps is None and corrections and corrections.file.fps is not None:
        fps, source = corrections.file.fps, corrections.document.source("fps") if name is None else source
    clip = formats.read_clip(path, name, source, fps=fps)
    skeleton = corrections.applied(clip.skeleton) if corrections else clip.skeleton
    bound, roles, read = (None, {}, {}) if path.suffix.lower() == ".bvh" else _bound(path, _stamps(path))
    files.note(read)
    if roles:
        skeleton = replace(skeleton, stated=replace(skeleton.stated, roles=dict(roles)))
    return replace(clip, skeleton=skeleton, bound=bound)


@functools.lru_cache(maxsize=4)
def _bound(path: Path, _stamps: tuple[int, ...]) -> tuple[Skeleton | None, dict[str, int], files.Trace]:
    """The bind pose, and a biped's roles by its skin. A clip needs no more of the meshes, nor minds their faults."""
    with files.tracing() as read, suppress(InputError), warnings.catch_warnings(action="ignore"):
        model = load_model(path)
        mapping = mapped_model(model)[1] if model.meshes else None
        is_proved = mapping and mapping.proof and not mapping.fault and plan_of(mapping.roles) is BIPED
        return bound_skeleton(model), mapping.roles if mapping and is_proved else {}, read
    return None, {}, read


def forget_models() -> None:
    """So that each is read again, with the files that it refers to."""
    _body.cache_clear()
    _bound.cache_clear()
