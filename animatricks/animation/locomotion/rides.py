"""The root of a character who is carried along. Its path is split into a flat one, and a lift and tilt above that."""

from __future__ import annotations

import numpy as np

from animatricks.animation.ik import Frame
from animatricks.animation.timeline import ROOT_POSITION, Ride, Span
from animatricks.core.maths import Array, curves, quat, vec

_TAKING_OVER = 0.3  # seconds in which a ride's lift and tilt replace those that it finds
_LEVELLING = 0.7  # seconds in which a rider sits upright again, if the ride ends on a slope


def _keyed(ride: Ride, times: Array) -> Frame:
    keys = np.array(ride.keys)
    instants = ride.began + np.linspace(0, ride.duration, keys.shape[1])
    return curves.interpolate(instants, keys[:3], times), curves.interpolate_rotations(instants, keys[3:], times)


def ride_position(ride: Ride, times: Array) -> Array:
    return np.asarray(_keyed(ride, times)[0] * vec.column((1, 0, 1)))


def ride_heading(ride: Ride, times: Array) -> Array:
    headings = np.unwrap(quat.twist_angle(np.array(ride.keys[3:]), vec.Y))
    return np.asarray(np.interp(times, ride.began + np.linspace(0, ride.duration, len(headings)), headings))


def rides_in(tracks: dict[str, list[Span]]) -> list[tuple[Span, Ride]]:
    return [(span, span.drive) for span in tracks.get(ROOT_POSITION, []) if isinstance(span.drive, Ride)]


def carriage(tracks: dict[str, list[Span]], root: Frame, times: Array) -> Frame:
    """The flat root at rising times, lifted and tilted as rides have it."""
    position, rotation = root
    for span, ride in rides_in(tracks):
        during = slice(*np.searchsorted(times, [span.start, span.end + _LEVELLING]))
        if during.stop > during.start:
            position, rotation, own = position.copy(), rotation.copy(), times[during]
            at, turned = _keyed(ride, np.minimum(own, span.end))
            share = curves.ramp(own, span.start, span.start + _TAKING_OVER) * curves.ramp(
                own - span.end, _LEVELLING, 0.0
            )
            tilted = quat.multiply(_tilt(turned), quat.about(vec.Y, quat.twist_angle(rotation[:, during], vec.Y)))
            position[1, during] += (at[1] - position[1, during]) * share
            rotation[:, during] = quat.slerp(rotation[:, during], tilted, share)
    return position, rotation


def _tilt(rotation: Array) -> Array:
    return quat.between(vec.column(vec.Y), quat.rotate(rotation, vec.Y))
