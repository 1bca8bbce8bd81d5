"""The balance condition, measured on the baked skin and joints, with nothing of the solver's own."""

import numpy as np
import pytest
import shapely

from animatricks.review.checks.figure import Figure
from tests.pipeline.shots import bake_text, entity, track
from tests.support import shared

# Winter's masses, each at the middle of its two joints.
LIMBS = {("UpperArm", "LowerArm"): 0.028, ("LowerArm", "Hand"): 0.022, ("UpperLeg", "LowerLeg"): 0.1}
LIMBS |= {("LowerLeg", "Foot"): 0.0465, ("Foot", "Toes"): 0.0145}
MASSES = {(side + a, side + b): mass for side in ("left", "right") for (a, b), mass in LIMBS.items()}
MASSES |= {
    ("head", "head"): 0.081,
    ("leftUpperLeg", "rightUpperArm"): 0.2485,
    ("rightUpperLeg", "leftUpperArm"): 0.2485,
}


def margins(shot):
    """Metres by which the centre of mass is inside the soles that are down, on each frame."""
    centre = sum(mass * (track(shot, "ann", a) + track(shot, "ann", b)) / 2 for (a, b), mass in MASSES.items())
    polygons = [
        shapely.MultiPoint(x[x[:, 1] < 0.012][:, ::2]).convex_hull
        for x in Figure(entity(shot, "ann"), shot.frames).skin
    ]
    points = shapely.points(centre[:, ::2])
    return np.where(shapely.contains(polygons, points), 1, -1) * shapely.distance(shapely.boundary(polygons), points)


def acted(folder, directive, body="height: 1.75"):
    return bake_text(
        folder, f"characters: {{ann: {{at: [0, 0], hand: right, {body}}}}}\ndirectives:\n  ann:\n    - {directive}"
    )


@pytest.mark.parametrize("body", ["height: 1.55", "height: 1.9", "m2m_human_male.glb", "valid_business_woman.glb"])
def test_on_one_foot_the_weight_is_over_the_polygon_on_every_frame(tmp_path, body):
    body = f"model: {shared('data/characters/' + body)}" if body.endswith(".glb") else body
    shot = acted(tmp_path, "stand on one foot", body)
    assert np.ptp(track(shot, "ann", "rightFoot")[:, 1]) > 0.15
    assert np.ptp(track(shot, "ann", "leftFoot"), axis=0).max() < 0.005
    assert margins(shot).min() > 0


def test_the_weight_goes_along_the_line_between_the_feet(tmp_path):
    shot = acted(tmp_path, "a2a: seq([shift_weight(1, 1) shift_weight(-1, 2)])")
    hips, feet = track(shot, "ann", "hips"), [track(shot, "ann", side + "Foot")[0, 0] for side in ("right", "left")]
    assert hips[[30, 90], 0] == pytest.approx(feet, abs=0.05)
    assert np.ptp(hips[30:, 2]) < 0.01
    assert margins(shot).min() > 0


@pytest.mark.parametrize(
    "place", ["0, 1.1, 0.95", "-0.94, 1.2, 0.1", "-0.7, 0.7, 0.6", "-0.2, 0.15, 0.45", "0.6, 1, 0.5"]
)
def test_a_long_reach_keeps_its_balance(tmp_path, place):
    shot = acted(tmp_path, f'a2a: seq([move_handle_to("hand", point({place}), 1) wait(0.5)])')
    assert np.linalg.norm(track(shot, "ann", "head")[-1] - track(shot, "ann", "head")[0]) > 0.15
    # A foot may step back on the way down, and a step is not a static balance.
    toes = np.array([track(shot, "ann", f"{side}Toes")[:, 1] for side in ("left", "right")])
    stepping = (toes - toes[:, :1]).max(0) > 0.005
    assert stepping.sum() < 0.5 * shot.fps
    assert margins(shot)[~stepping].min() > 0.015
