"""A formation's places, standing and on the move."""

from animatricks.world.formations.arranging import arrange, line_behind, stand_in_line
from animatricks.world.formations.herds import Herd
from animatricks.world.formations.parties import Lane, lanes_along, party_route, timed_travel

__all__ = ["Herd", "Lane", "arrange", "lanes_along", "line_behind", "party_route", "stand_in_line", "timed_travel"]
