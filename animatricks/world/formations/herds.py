"""A herd's formation, which is the way that its members stood as the scene opened."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.core.maths import Array, vec
from animatricks.world.state import World
from animatricks.world.things import flat

_RIPPLE, _LONGEST_RIPPLE = 0.05, 1.0  # seconds for each metre behind the front of a herd, and at most


@dataclass(frozen=True, eq=False)
class Herd:
    """As one member finds it. That one is first in each array (2, N)."""

    places: Array  # in the formation, from its middle
    positions: Array  # where they are now

    @staticmethod
    def of(world: World, state: CharacterState) -> Herd:
        name = state.performer.style.herd
        mates = [
            (x, x.state) for x in world.people.values() if name and x.state and x.state.performer.style.herd == name
        ]
        origins = np.array([flat(state.origin), *(flat(own.origin) for _, own in mates)]).T
        positions = np.array([flat(state.root[0]), *(person.place_at(state.time) for person, _ in mates)]).T
        return Herd(origins - origins.mean(1)[:, None], positions)

    def shift_to(self, spot: Array) -> Array:
        """(2,) from the member to its place in the formation, when that is centred on a spot."""
        return np.asarray(spot + self.places[:, 0] - self.positions[:, 0])

    def shift_from(self, spot: Array, metres: float) -> Array:
        """(2,) that takes the whole herd straight away from a spot."""
        return np.asarray(metres * vec.unit(self.positions.mean(1) - spot))

    def delay(self, shift: Array) -> float:
        """Seconds for which the member waits, so that those in front set off first."""
        ahead = vec.unit(shift) @ self.places
        return float((ahead.max() - ahead[0]) * min(_RIPPLE, _LONGEST_RIPPLE / max(np.ptp(ahead), 1.0)))
