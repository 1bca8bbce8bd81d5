"""The viewer in the browser. It needs the `view` extra."""

from animatricks.viewer.player import Player
from animatricks.viewer.watching import Watched

__all__ = ["Player", "Watched"]
