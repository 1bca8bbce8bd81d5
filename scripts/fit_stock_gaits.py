"""Fits the stock walk and run to takes of the CMU motion capture database, and prints what was measured.

    python scripts/fit_stock_gaits.py FOLDER [OUT]

FOLDER holds the takes as BVH files. OUT is catalogue/gaits by default.
"""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from animatricks.animation.clips.gait_cycles import channel_values, find_cycle, other_side
from animatricks.animation.clips.stride_detection import STRIDE_SAMPLES, find_strides
from animatricks.animation.timeline.channels import ARM, HIPS_SHIFT, SPINE
from animatricks.authoring.gaits.fitting import TRUNK, UNIT_SPEED
from animatricks.authoring.gaits.takes import along_trend
from animatricks.core.errors import AnimatricksError, InputError, Source
from animatricks.core.maths import Array, fourier, quat, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import Gait
from animatricks.formats import read_clip
from animatricks.library import gait_text
from animatricks.rigging.retarget.role_clip import to_role_clip

HARMONICS = 4
PHASES = np.arange(STRIDE_SAMPLES) / STRIDE_SAMPLES
CLAVICLE, UPPER_ARM, FOREARM, HAND = ARM["left"]
CLAVICLE_DROP = math.radians(7)
CREDIT = (
    "The data used in this project was obtained from mocap.cs.cmu.edu. "
    "The database was created with funding from NSF EIA-0196217."
)

# By channel, (3, S, 1 + harmonics). Until `turn_arm_into_joints`, the upper arm's axes are swing, drop and twist.
Series = dict[str, Array]
Range = tuple[float, float]  # at the slowest speed and at the fastest


@dataclass(frozen=True)
class Recipe:
    """The takes give the movement; these figures, in degrees, give the posture that it moves about."""

    name: str
    takes: tuple[str, ...]
    speeds: tuple[float, ...]  # m/s on the nominal leg
    crouch: float  # legs
    lean: Range  # of the trunk, forwards
    arm_swing: Range  # from the back of the swing to the front
    arm_back: Range  # the middle of the swing
    arm_drop: Range  # below level, the clavicle's share included
    arm_twist: Range  # inwards
    elbow: Range
    elbow_swing: Range


RECIPES = (
    Recipe(
        "walk",
        takes=("12_01", "07_04", "02_01", "07_01", "08_01", "07_12"),
        speeds=(0.9, 1.2, 1.5, 1.9),
        crouch=0.0,
        lean=(1.5, 5),
        arm_swing=(22, 46),
        arm_back=(5, 8),
        arm_drop=(82, 81),
        arm_twist=(6, 8),
        elbow=(19, 32),
        elbow_swing=(15, 32),
    ),
    Recipe(
        "run",
        takes=("02_03", "09_01"),
        speeds=(2.5, 3.0, 3.5),
        crouch=0.04,
        lean=(7, 10),
        arm_swing=(46, 54),
        arm_back=(15, 17),
        arm_drop=(76, 75),
        arm_twist=(6, 7),
        elbow=(86, 90),
        elbow_swing=(18, 22),
    ),
)


def fit(recipe: Recipe, takes: list[Gait]) -> Gait:
    gait = average_over_takes(takes, np.array(recipe.speeds) / UNIT_SPEED)
    series = dict(gait.series)
    series |= stand_upright(series, recipe)
    series |= steady_the_head(series)
    series |= hang_the_arm(series, recipe)
    series |= calm_the_wrist(series)
    series |= turn_arm_into_joints(series)
    series |= {opposite(role): other_side(role, series[role]) for role in ARM["left"]}
    return replace(gait, series=series)


def average_over_takes(takes: list[Gait], speeds: Array) -> Gait:
    """One line through all the takes, so that no speed has one actor's habits. Half its slope is put down to those."""

    def upper_body(take: Gait) -> Gait:
        series = {channel: take.series[channel] for channel in (HIPS_SHIFT, *TRUNK, FOREARM, HAND)}
        return replace(take, series=series | {UPPER_ARM: arm_angles(take)[:, None]})

    return along_trend([upper_body(take) for take in takes], speeds, trust=0.5)


def arm_angles(take: Gait) -> Array:
    """Series (3, 1 + harmonics) of the left arm's swing backwards, drop and twist, as Rx · Rz⁻¹ · Rx on the chest."""
    turns = (quat.from_rotvec(fourier.evaluate(take.series[role][:, 0], PHASES)) for role in (CLAVICLE, UPPER_ARM))
    arm = quat.multiply(*turns)
    x, y, z = quat.rotate(arm, vec.X)
    swing, drop = np.arctan2(-z, -y), np.arccos(x)
    untwisted = quat.from_euler([swing, -drop], "XZ")
    twist = quat.twist_angle(quat.multiply(quat.inverse(untwisted), arm), vec.X)
    return fourier.to_series(np.stack([swing, drop, twist]), HARMONICS)


def stand_upright(series: Series, recipe: Recipe) -> Series:
    """The means in the takes are mostly where the markers sat. The head gives back most of the lean."""
    shares = {"hips": 0.5, "spine": 0.3, "chest": 0.2, "upperChest": 0.0, "neck": -0.3, "head": -0.3}
    upright = {channel: series[channel].copy() for channel in (HIPS_SHIFT, *TRUNK)}
    for each in upright.values():
        each[..., 0] = 0
    for role, share in shares.items():
        upright[role][0, :, 0] = share * by_speed(recipe, recipe.lean)
    upright[HIPS_SHIFT][1, :, 0] = -recipe.crouch
    return upright


def steady_the_head(series: Series) -> Series:
    """The takes' necks wobble with their markers. Neck and head instead undo most of the trunk's sway."""
    sway = sum(waves(series[role]) for role in ("hips", *SPINE))
    return {role: series[role] - waves(series[role]) - 0.4 * sway for role in ("neck", "head")}


def hang_the_arm(series: Series, recipe: Recipe) -> Series:
    """The takes' timing and shape at the recipe's size and posture. Their arms hang too close for a clothed body."""
    swing, drop, twist = waves(series[UPPER_ARM])
    arm = np.stack([sized(swing, by_speed(recipe, recipe.arm_swing)), 0.5 * drop, 0.5 * twist])
    arm[..., 0] = [by_speed(recipe, each) for each in (recipe.arm_back, recipe.arm_drop, recipe.arm_twist)]
    elbow = np.zeros_like(arm)
    elbow[1] = sized(waves(series[FOREARM])[1], by_speed(recipe, recipe.elbow_swing))
    elbow[1, :, 0] = -by_speed(recipe, recipe.elbow)
    return {UPPER_ARM: arm, FOREARM: elbow}


def calm_the_wrist(series: Series) -> Series:
    """A straight wrist has its palm to the thigh. A little of the first harmonic stays, so that it is not rigid."""
    wrist = np.zeros_like(series[HAND])
    wrist[..., 1] = 0.3 * series[HAND][..., 1]
    return {HAND: wrist}


def turn_arm_into_joints(series: Series) -> Series:
    """Rotation vectors for a dropped clavicle, which the takes do not capture, and for the upper arm below it."""
    swing, drop, twist = fourier.evaluate(series[UPPER_ARM], PHASES)
    arm = quat.from_euler([CLAVICLE_DROP, swing, -drop, twist], "ZXZX")
    clavicle = np.zeros_like(series[UPPER_ARM])
    clavicle[2, :, 0] = -CLAVICLE_DROP
    return {CLAVICLE: clavicle, UPPER_ARM: fourier.to_series(quat.to_rotvec(arm), HARMONICS)}


def by_speed(recipe: Recipe, degrees: Range) -> Array:
    return np.asarray(np.radians(np.interp(recipe.speeds, (recipe.speeds[0], recipe.speeds[-1]), degrees)))


def waves(series: Array) -> Array:
    """Without the mean."""
    return np.asarray(series * (np.arange(series.shape[-1]) > 0))


def sized(series: Array, extents: Array) -> Array:
    """Series (S, 1 + harmonics) scaled to span `extents` (S,) from lowest to highest."""
    return np.asarray(series * (extents / np.ptp(fourier.evaluate(series, PHASES), axis=-1))[:, None])


def measurements(clip: RoleClip, gait: Gait) -> str:
    """A table row. Residuals are over the trunk and arms: of each stride's own harmonics, then of the take's gait."""
    strides = find_strides(clip)
    assert strides is not None
    values, roles = channel_values(strides.clip), (*TRUNK, *ARM["left"][1:], *ARM["right"][1:])
    cycles = strides.cycles(np.stack([values[role] for role in roles]))
    fitted = fourier.advanced(np.stack([gait.series[role] for role in roles]), -strides.strike)
    residuals = [fourier.residual(cycles, each) for each in (fourier.to_series(cycles, HARMONICS), fitted)]
    figures = [gait.speeds[0] * UNIT_SPEED, gait.strides[0], gait.duties[0]]
    figures += [np.degrees(np.sqrt((each**2).mean())) for each in residuals]
    return f"| {clip.name} | {len(strides.bounds)} | " + " | ".join(f"{each:.2f}" for each in figures) + " |"


def read_take(path: Path) -> Gait:
    clip = to_role_clip(read_clip(path))
    gait = find_cycle(clip, HARMONICS, symmetric=True)
    if gait is None:
        raise InputError("this take holds no whole stride", "Give the CMU take of that name.", Source(str(path)))
    click.echo(measurements(clip, gait))
    return gait


def file_text(recipe: Recipe, gait: Gait) -> str:
    note = (
        f"Written by scripts/fit_stock_gaits.py from takes {', '.join(sorted(recipe.takes))} "
        f"of the CMU Graphics Lab Motion Capture Database. {CREDIT}"
    )
    about = f"A {recipe.name} from {recipe.speeds[0]:g} to {recipe.speeds[-1]:g} m/s: pelvis, spine, head and arms."
    comment = textwrap.fill(note, 118, initial_indent="# ", subsequent_indent="# ")
    return comment + "\n" + gait_text(f"{recipe.name}_cycle", gait, about)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path), default=Path(__file__).parent.parent / "catalogue" / "gaits")
def main(folder: Path, out: Path) -> None:
    click.echo("| Take | Strides | m/s | Stride, legs | Duty | Residual of a stride, ° | Residual of the take, ° |")
    try:
        gaits = [fit(recipe, [read_take(folder / f"{take}.bvh") for take in recipe.takes]) for recipe in RECIPES]
    except AnimatricksError as error:
        raise click.ClickException(str(error)) from None
    out.mkdir(parents=True, exist_ok=True)
    for recipe, gait in zip(RECIPES, gaits):
        (out / f"{recipe.name}.yaml").write_text(file_text(recipe, gait), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
