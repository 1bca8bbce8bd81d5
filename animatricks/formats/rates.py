"""Frame rates, which files store rounded or not at all."""

from __future__ import annotations

_WHOLE_RATES = (30.0, 24.0, 25.0, 60.0, 48.0, 50.0, 100.0, 120.0, 240.0)
COMMON_RATES = (*_WHOLE_RATES, *(rate * 1000 / 1001 for rate in (24, 30, 48, 60, 120)))  # likeliest first


def rate_of(frame_time: float, last_place: float) -> float:
    """The rate meant by a frame time that was rounded or cut at `last_place`: 0.016667 and 1e-6 give 60."""
    whole = max(round(1 / frame_time), 1)
    if whole * frame_time == 1:
        return float(whole)
    for rate in COMMON_RATES:
        if abs(1 / rate - frame_time) < min(max(last_place, 1e-6), 0.025 * frame_time):
            return rate
    return float(whole) if abs(whole * frame_time - 1) < min(whole * last_place, 1e-3) else 1 / frame_time


def plain_rate(fps: float) -> float:
    """For JSON: 30 rather than 30.0."""
    return int(fps) if fps == int(fps) else float(fps)
