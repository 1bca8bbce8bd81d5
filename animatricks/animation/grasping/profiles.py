"""Tuning numbers of the fingers."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ClosingProfile:
    """A digit takes the angles of least cost. Lengths are in finger radii."""

    radius: float = 0.092  # of a finger, in lengths from the wrist to the middle knuckle
    sinking: float = 14.0  # cost of a point's squared depth in the thing
    # Cost of each point's gap, from the knuckle out: pads matter most.
    touching: tuple[float, ...] = (0.03, 0.06, 0.15, 0.3, 0.3, 0.5, 0.8)
    out_of_reach: float = 2.5  # a wider gap costs no more, so a digit that cannot touch keeps its pose
    straying: float = 0.3  # cost of a squared standard deviation from the grip's own pose
    slack: float = 12.0  # degrees by which each joint may differ from its synergy, as a standard deviation
    steps: tuple[float, ...] = (12.0, 7.0, 3.5, 1.5)  # degrees, by which the best of a coarse grid is refined


@dataclass(frozen=True)
class GraspProfile:
    shaping: float = 0.55  # seconds of the reach in which the hand takes the thing's shape
    closing: float = 0.25  # seconds
    opening: float = 0.22
    aperture: float = 26.0  # degrees by which that shape is more open than the grasp
    loosening: float = 0.6  # share of the aperture, while a thing shifts in the hand
    slide: float = 0.03  # metres that it must shift for that


@dataclass(frozen=True)
class RestingProfile:
    rate: int = 10  # looks a second
    handling: float = 0.6  # seconds round each end of a grasp, in which it looks at every instant
    press: float = 0.3  # finger radii that flesh gives
    lifts: tuple[float, ...] = (0.0, 0.15, 0.3, 0.5, 0.75, 1.0)  # shares of the way to a raised digit
    lift_cost: float = 0.25  # finger radii of depth that a whole lift must save
    taper: float = 0.45  # of a thigh's radius at its middle, from the hip to the knee
    lap_slope: float = 0.7  # the sine of the steepest thigh that a hand lies on


CLOSING, GRASP, RESTING = ClosingProfile(), GraspProfile(), RestingProfile()
