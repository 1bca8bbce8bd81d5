"""The root of a character who is carried along. Its path is split into a flat one, and a lift and tilt above that."""

from __future__ import annotations

import numpy as np

from animatricks.animation.ik import Frame
from animatricks.animation.timeline import ROOT_POSITION, Ride, Span
from animatricks.core.maths import Array, curves, quat, vec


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
        during = slice(*np.searchsorted(times, [span.start, span.end]))
        if during.stop > during.start:
            position, rotation, (at, turned) = position.copy(), rotation.copy(), _keyed(ride, times[during])
            position[1, during] += at[1] - ride.keys[1][0]
            rotation[:, during] = turned * np.sign((turned * rotation[:, during]).sum(0))
    return position, rotation
