"""One clip as a shot: on its own skeleton, or retargeted onto another model."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from animatricks import formats
from animatricks.animation.playback import replay_clip
from animatricks.core.errors import InputError, Source, warn
from animatricks.core.maths import Array, vec
from animatricks.core.maths.curves import interpolate, interpolate_rotations
from animatricks.core.model.body import BIPED, FINGERS, Body
from animatricks.core.model.clip import Clip, RoleClip
from animatricks.core.model.mesh import Model, rest_morphs
from animatricks.core.model.morphs import with_own_morphs
from animatricks.core.model.shot import Entity, Shot
from animatricks.core.model.skeleton import Curves
from animatricks.formats import check_frames
from animatricks.library import Clips, load_library
from animatricks.library.assets import load_body, load_clip, load_model, read_corrections
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.mapping import mapped_model
from animatricks.rigging.measuring import measure_body, shown_model
from animatricks.rigging.retarget import morph_curves, morphs_for, place_clip, pose_model, steadied, to_role_clip
from animatricks.scene import exact_fps
from animatricks.simulation import animal_body

STOCK_FIGURE = "human"
USUAL_RATE, _SLOWEST_RATE = 30.0, 20.0  # slower keys are poses to be interpolated, not frames


def usual_target(path: Path) -> Path | None:
    """What a clip is shown on when no model is named. A VRM animation is made to be played on somebody else."""
    return Path(STOCK_FIGURE) if path.suffix.lower() == ".vrma" else None


def check_height(height: float | None) -> None:
    if height is not None and not 0 < height < math.inf:
        raise InputError(f"a height of {height:g} m is not possible", "Give a height above 0, in metres.")


def convert_file(
    path: Path, name: str | None, onto: Path | None, fps: float | None, source_fps: float | None, height: float | None
) -> Shot:
    names = formats.clip_names(path)
    if name is None and len(names) > 1:
        how = "--clip chooses, or for a hero, `clip`"
        warn(f"using '{names[0]}', the first of its {len(names)} animations; {how}", Source(str(path)))
    if onto is None:
        model = load_model(path)
        still = Clip(path.stem, model.skeleton, np.zeros(1), Curves())
        return _as_it_is(path, model, load_clip(path, name, fps=source_fps) if names or name else still, fps, height)
    clip = load_clip(path, name, fps=source_fps)
    return _retargeted(clip, path, _target(onto, height), onto.stem, fps or min(_own_rate(clip), USUAL_RATE))


def with_roles(shot: Shot, path: Path) -> Shot:
    """A glTF from another program states no roles, so its characters are mapped as any model is."""

    def mapped(entity: Entity) -> Entity:
        if entity.kind != "character" or entity.roles:
            return entity
        skeleton = entity.model.skeleton
        if len(shot.entities) == 1 and (corrections := read_corrections(path)):
            skeleton = corrections.applied(skeleton)
        mapping = mapped_model(replace(entity.model, skeleton=skeleton))[1]
        return entity if mapping.fault else replace(entity, roles=mapping.roles)

    return replace(shot, entities=tuple(map(mapped, shot.entities)))


def _own_rate(clip: Clip) -> float:
    rate = (len(clip.times) - 1) / clip.times[-1] if clip.times[-1] else 0.0
    return exact_fps(round(float(rate), 9)) if rate >= _SLOWEST_RATE else USUAL_RATE


def _frame_times(duration: float, fps: float) -> Array:
    return np.arange(math.floor(duration * fps + 0.01) + 1) / fps


def _as_it_is(path: Path, model: Model, clip: Clip, fps: float | None, height: float | None) -> Shot:
    model = with_own_morphs(model, clip.curves.morphs)
    own = {name: weights for name, weights in clip.curves.morphs.items() if name in rest_morphs(model.meshes)}
    expressions = {name: weights for name, weights in clip.curves.morphs.items() if name not in own}
    _warn_of_lost_expressions(
        expressions, model, "its own model", f"--onto {STOCK_FIGURE} or another face shows them", path
    )
    morphs = morph_curves(model, expressions) | own
    placed = place_clip(model, clip, height, Source(str(path)))
    fps, start = fps or _own_rate(clip), clip.times[placed.first_frame]
    check_frames((clip.times[-1] - start) * fps, len(model.skeleton.names), path)
    times = start + _frame_times(clip.times[-1] - start, fps)

    def resampled(curves: dict[int, Array]) -> dict[int, Array]:
        return {node: interpolate(clip.times, values, times) for node, values in curves.items()}

    curves = Curves(
        resampled(clip.curves.translations),
        {node: interpolate_rotations(clip.times, values, times) for node, values in clip.curves.rotations.items()},
        resampled(clip.curves.scales),
        {morph: np.interp(times, clip.times, values) for morph, values in morphs.items()},
    )
    position, rotation = vec.column((0.0, placed.lift, 0.0)), placed.rotation[:, None]
    entity = Entity(path.stem, "character", placed.model, position, rotation, placed.scale, curves, placed.roles)
    return Shot(fps, len(times), (entity,))


def _warn_of_lost_expressions(weights: dict[str, Array], model: Model, whose: str, remedy: str, path: Path) -> None:
    if lost := [name for name, values in weights.items() if values.any() and not morphs_for(model, name)]:
        warn(f"{whose} has no morphs for {', '.join(lost)}; {remedy}", Source(str(path)))


def _target(onto: Path, height: float | None) -> Body:
    if creature := None if onto.is_file() else load_library().creatures.get(str(onto)):
        return _stock_body(height) if str(onto) == STOCK_FIGURE else animal_body(creature, height)
    return load_body(onto, height)


@lru_cache(maxsize=1)
def _stock_body(height: float | None) -> Body:
    height = height or load_library().creatures[STOCK_FIGURE].height
    return measure_body(human_figure(Look()), height, is_stock=True)


@lru_cache(maxsize=1)
def stock_dog() -> Body:
    """On which an animal's clip is measured and shown."""
    return animal_body(load_library().creatures["dog"])


def _retargeted(clip: Clip, path: Path, body: Body, name: str, fps: float) -> Shot:
    free = steadied(to_role_clip(clip, Source(str(path)), whole=True))
    if bool(free.shifts) == (body.plan is BIPED):
        cause = f"this clip is on {'four' if free.shifts else 'two'} legs, and {name} is a {body.plan.name}"
        raise InputError(cause, f"Try --onto {'dog' if free.shifts else STOCK_FIGURE}.", Source(str(path)))
    # Fingers that the source lacks would stay as stiff as the T-pose has them.
    library = load_library()
    stance = Clips(library)(library.creatures[STOCK_FIGURE].stance).rotations
    relaxed = {role: keys for role, keys in stance.items() if any(finger in role for finger in FINGERS)}
    if usual_target(path):
        _warn_of_lost_expressions(free.morphs, body.model, name, "they are left out", path)
    check_frames(free.duration * fps, len(body.model.skeleton.names), path)
    held = relaxed if "hips" in free.rotations else stance  # a clip of the face alone
    return _replayed(_holding(free, held if body.plan is BIPED else {}), body, name, fps)


def shot_of_clip(clip: RoleClip, stance: RoleClip, fps: float) -> Shot:
    """On the stock dog, or on the stock figure, which holds the stance wherever the clip leaves it alone."""
    if clip.shifts:
        return _replayed(clip, stock_dog(), "dog", fps)
    return _replayed(_holding(clip, stance.rotations), _stock_body(None), STOCK_FIGURE, fps)


def _holding(clip: RoleClip, stance: dict[str, Array]) -> RoleClip:
    """With the stance's last rotations in the roles that it leaves alone."""
    held = {role: np.repeat(keys[:, -1:], len(clip.times), 1) for role, keys in stance.items()}
    return replace(clip, rotations=held | clip.rotations)


def _replayed(clip: RoleClip, body: Body, name: str, fps: float) -> Shot:
    times = _frame_times(clip.duration, fps)
    pose = replay_clip(body, clip, times)
    position, rotation, scale, curves = pose_model(body, pose)
    model = shown_model(body)
    return Shot(fps, len(times), (Entity(name, "character", model, position, rotation, scale, curves, body.roles),))
