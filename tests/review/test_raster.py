import numpy as np
import pytest

from animatricks.review.camera import OrbitCamera, fit_camera
from animatricks.review.raster import rasterise

SIZE = (48, 32)
CAMERA = OrbitCamera(np.zeros((3, 1)), 25.0, 15.0, 2.0, SIZE)


def cast_rays(points, triangles):
    """Depth of each triangle along each pixel's ray, by solving for the hit; infinite on a miss."""
    rays, depths = CAMERA.rays().T, []
    for a, b, c in points.T[triangles.T]:
        systems = np.stack(np.broadcast_arrays(b - a, c - a, -rays), -1)
        u, v, depth = np.linalg.solve(systems, CAMERA.eye[:, 0] - a).T
        depths.append(np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (depth > CAMERA.near), depth, np.inf))
    return np.array(depths)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("spread", [0.6, 4.0], ids=["ahead", "round the eye"])
def test_it_agrees_with_ray_casting(seed, spread):
    points, triangles = np.random.default_rng(seed).uniform(-spread, spread, (3, 60)), np.arange(60).reshape(3, 20)
    raster, depths = rasterise(CAMERA.project(points), triangles, SIZE, near=CAMERA.near), cast_rays(points, triangles)
    hit = np.flatnonzero(np.isfinite(depths.min(0)))
    assert len(hit) and np.array_equal(np.flatnonzero(raster.keys), hit)
    assert np.array_equal(raster.triangles_at(hit), depths.argmin(0)[hit])
    seen = (points[:, triangles[:, raster.triangles_at(hit)]] * raster.weights_at(hit)).sum(1)
    assert seen == pytest.approx((CAMERA.eye + CAMERA.rays() * depths.min(0))[:, hit], abs=1e-3)


def test_edges_through_pixel_centres_leave_no_cracks():
    x, y = np.meshgrid(np.arange(-1.5, 60, 4), np.arange(-1.5, 60, 4))
    n = np.arange(x.size).reshape(x.shape)
    halves = [[n[:-1, :-1], n[1:, :-1], n[1:, 1:]], [n[:-1, :-1], n[1:, 1:], n[:-1, 1:]]]
    triangles = np.concatenate([np.reshape(half, (3, -1)) for half in halves], 1)
    assert rasterise(np.stack([x.ravel(), y.ravel(), np.ones(x.size)]), triangles, SIZE).keys.all()


@pytest.mark.parametrize(("order", "drawn"), [([0, 1, 2], True), ([2, 1, 0], False), ([0, 0, 1], False)])
def test_only_the_anticlockwise_side_is_drawn(order, drawn):
    points = CAMERA.project(np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0.0]]))
    assert rasterise(points, np.array(order)[:, None], SIZE, two_sided=False).keys.any() == drawn


@pytest.mark.parametrize("angles", [(0, 0), (40, 20), (200, 60), (0, 90)])
def test_a_fitted_camera_holds_every_point_tightly(angles):
    points = np.random.default_rng(1).uniform(0, 1, (3, 50)) * [[6], [2], [3]]
    x, y, w = fit_camera(points, *angles, SIZE, fill=0.9).project(points)
    assert np.abs([x / w / SIZE[0] * 2 - 1, y / w / SIZE[1] * 2 - 1]).max() == pytest.approx(0.9, abs=0.02)
