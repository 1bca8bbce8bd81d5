"""Where the cameras stand: still, to take in the whole action, or following one character."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.shot import Entity, Shot
from animatricks.review.camera import OrbitCamera, fit_camera, shot_camera
from animatricks.review.occlusion import blockers, in_the_way
from animatricks.review.options import SHOT, THREE_QUARTER, PreviewOptions, camera_angles
from animatricks.review.posing import PosedEntity, join
from animatricks.review.stage import Instant, Stage

_MOST_FRAMES = 60  # looked at when choosing a still camera
_BESIDE = 0.25  # metres: a character this near to a piece of furniture is using it
_LARGEST_FURNITURE = 2.4  # anything longer or taller is part of the set, and may run out of the picture
_AZIMUTHS = range(30, 390, 15)
_ELEVATIONS = (22.0, 38.0, 58.0)
_SHUT_IN = 0.8  # a cast this hidden from the best camera is indoors, and the room is opened up
_STEADYING = np.linspace(-0.4, 0.4, 9)  # seconds over which a following camera averages
_CLOSE_UP = 0.13  # half the view, in lengths of the character


@dataclass(frozen=True, eq=False)
class View:
    """One camera through the stage's frames."""

    camera: OrbitCamera
    travel: Array | None = None  # (3, frames) added to the camera's target
    subject: Array | None = None  # (3, N, frames) points that should be seen
    followed: int = -1  # the entity that those points are on
    cut_away: frozenset[int] = frozenset()  # entities that are never drawn
    named: Sequence[set[int]] = ()  # at each frame, the entities that the followed one's actions are about

    def camera_at(self, index: int) -> OrbitCamera:
        if self.travel is None:
            return self.camera
        return replace(self.camera, target=self.camera.target + vec.column(self.travel[:, index]))

    def left_out(self, stage: Stage, index: int) -> set[int]:
        if self.subject is None:
            return set(self.cut_away)
        others = stage.at(index).without([self.followed])
        return in_the_way(others, self.camera_at(index), self.subject[..., index], self.named[index])


def spread(frames: Sequence[int], count: int) -> list[int]:
    """At most `count` of them, evenly from the first to the last."""
    return [frames[round(place)] for place in np.linspace(0, len(frames) - 1, min(count, len(frames)))]


def still_views(shot: Shot, stage: Stage, span: range, options: PreviewOptions, size: tuple[int, int]) -> list[View]:
    seen = [[frame for frame in span if each.visible is None or each.visible[frame]] for each in stage.entities]
    tracks = [PosedEntity(entity, spread(own or span, _MOST_FRAMES)) for entity, own in zip(stage.entities, seen)]
    cast = [track for track in tracks if track.entity.kind == "character" and track.visible[0]]
    probes = [track.probes() for track in cast]
    bodies = join([each.reshape(3, -1) for each in probes])
    first, last = span[0] / shot.fps, span[-1] / shot.fps
    named = {arg for action in shot.actions if action.start <= last and action.end >= first for arg in action.args}
    objects = [track for track in tracks if track.entity.kind == "object" and track.visible[0]]
    used = [track for track in objects if not cast or _is_used(track, track.entity.name in named, bodies)]
    points = join([bodies, *(track.probes().reshape(3, -1) for track in used or ([] if cast else tracks))])
    if not points.size:
        points = np.array([[-1.0, 1.0], [0.0, 1.0], [-1.0, 1.0]])
    views = []
    for name in options.cameras:
        if name == SHOT and shot.camera:
            views.append(View(shot_camera(shot.camera, size)))
        elif name in (SHOT, THREE_QUARTER) and cast:
            moving = [index for index, track in enumerate(tracks) if track.moves or track in cast]
            scenery = stage.at(0).without(moving)
            camera = _best_camera(scenery, cast, probes, points, size)
            shut_in = (blockers(scenery, camera, bodies) >= 0).mean() > _SHUT_IN
            views.append(View(camera, cut_away=frozenset(in_the_way(scenery, camera, bodies) if shut_in else ())))
        else:
            views.append(View(fit_camera(points, *camera_angles(name), size)))
    return views


def _is_used(track: PosedEntity, named: bool, bodies: Array) -> bool:
    if track.moves or not track.meshes:
        return track.moves
    points = track.vertices(0)
    low, high = points.min(1)[:, None], points.max(1)[:, None]
    beside = vec.length(bodies - bodies.clip(low, high)).min() < _BESIDE
    return bool((named or beside) and (high - low).max() <= _LARGEST_FURNITURE)


def _best_camera(
    scenery: Instant, cast: list[PosedEntity], probes: list[Array], points: Array, size: tuple[int, int]
) -> OrbitCamera:
    """The one that shows the characters unhidden, large, and from about 35° off their fronts; low if it can be."""
    facings = np.concatenate([track.facing() for track in cast])
    # Legs behind a desk matter less than faces and hands behind a shelf.
    upper = join([each[:, each[1].mean(1) >= np.median(each[1].mean(1))].reshape(3, -1) for each in probes])

    def score(camera: OrbitCamera) -> tuple[float, float]:
        seen = float((blockers(scenery, camera, upper) < 0).mean())
        off_front = np.abs((camera.azimuth - facings + 180) % 360 - 180)
        front = np.interp(off_front, (0, 35, 90, 130, 180), (0.85, 1, 0.75, 0.4, 0.3)).mean()
        return seen**3 * front / camera.distance**0.5 * (1 - camera.elevation / 200), seen

    scored: list[tuple[tuple[float, float], OrbitCamera]] = []
    for elevation in _ELEVATIONS:
        cameras = [fit_camera(points, azimuth, elevation, size) for azimuth in _AZIMUTHS if azimuth % 90]
        scored += [(score(camera), camera) for camera in cameras]
        (_, seen), best = max(scored, key=lambda each: each[0])
        if seen > 0.97:
            break
    return best


def following_views(
    shot: Shot, stage: Stage, frames: Sequence[int], options: PreviewOptions, size: tuple[int, int]
) -> list[View]:
    """`frames` are the stage's own."""
    index = next(n for n, each in enumerate(stage.entities) if each.name == options.character)
    entity, track = stage.entities[index], stage.tracks[index]
    subject = track.probes()
    if options.focus:
        travel = _steadied(entity, frames, shot.fps / 4, options.focus)
        subject, points = _close_up(subject, track.joint(options.focus), travel)
    else:
        travel = _steadied(entity, frames, shot.fps, None) * vec.column((1, int(stage.is_ground.any()), 1))
        points = (subject - travel[:, None]).reshape(3, -1)
    named = [_named(shot, stage, entity.name, frame / shot.fps) for frame in frames]
    # Named cameras stand on the character's right, where the working hand usually is.
    side = 1 if (options.focus or "").startswith("left") else -1
    views = []
    for name in options.cameras:
        azimuth, elevation = camera_angles(name)
        azimuth = float(track.facing()[0]) + azimuth * (1 if "," in name else side)
        views.append(View(fit_camera(points, azimuth, elevation, size, 0.86), travel, subject, index, named=named))
    return views


def _named(shot: Shot, stage: Stage, actor: str, time: float) -> set[int]:
    args = {arg for each in shot.actions if each.actor == actor and each.start <= time <= each.end for arg in each.args}
    return {index for index, entity in enumerate(stage.entities) if entity.name in args}


def _steadied(entity: Entity, frames: Sequence[int], fps: float, role: str | None) -> Array:
    """The path (3, frames) of a joint, or of the whole character, without the bob and sway of its steps."""
    around = np.add.outer(frames, np.round(_STEADYING * fps).astype(int)).clip(0)
    needed, places = np.unique(around, return_inverse=True)
    track = PosedEntity(entity, needed.tolist())
    return np.asarray((track.joint(role) if role else track.centre())[:, places.reshape(around.shape)].mean(-1))


def _close_up(probes: Array, joint: Array, travel: Array) -> tuple[Array, Array]:
    """The probes round a joint, and points (3, N) to frame, relative to `travel`."""
    radius = _CLOSE_UP * max(float(np.ptp(probes, axis=1).max()), 0.1)
    distances = vec.length(probes - joint[:, None]).mean(1)
    near = probes[:, distances <= max(radius, np.sort(distances)[:4].max())]
    ball = radius * np.hstack([np.eye(3), -np.eye(3)])
    return near, join([ball, (near - travel[:, None]).reshape(3, -1)])
