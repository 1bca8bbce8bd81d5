from collections import Counter
from math import pi

import numpy as np
import pytest

from animatricks.core.model.mesh import linear_colour
from animatricks.library import load_library
from animatricks.library.objects import ObjectType
from animatricks.library.shapes import bounds, object_model, part_boxes, resized_type

SHAPES = [
    ({"shape": "box", "size": [1, 2, 3]}, 6),
    ({"shape": "box", "size": [1, 2, 3], "round": 0.05}, 6),
    ({"shape": "wedge", "size": [1, 2, 3]}, 3),
    ({"shape": "wedge", "size": [1, 2, 3], "front": 1}, 4.5),
    ({"shape": "cylinder", "radius": 1, "height": 2, "sides": 64}, 2 * pi),
    ({"shape": "cone", "radius": 1, "height": 3, "sides": 64}, pi),
    ({"shape": "ellipsoid", "size": [2, 4, 6], "sides": 48}, 8 * pi),
    ({"shape": "lathe", "profile": [[1, 0], [1, 2], [0.5, 2], [0.5, 1]], "sides": 64}, 1.75 * pi),
    ({"shape": "lathe", "profile": [[1, 2], [1, 0]], "sides": 64}, 2 * pi),
    ({"shape": "tube", "radius": 0.1, "points": [[0, 0, 0], [0, -1, 0], [0.1, -2, 0]], "sides": 64}, 0.02 * pi),
]


def made_of(*parts, **fields):
    return ObjectType.model_validate({"parts": parts, **fields})


def volume(mesh):
    return np.linalg.det(mesh.positions[mesh.triangles].astype(float)).sum() / 6


def assert_closed_and_lit_from_outside(mesh):
    _, welded = np.unique(mesh.positions.astype(float).round(6) + 0.0, axis=0, return_inverse=True)
    triangles = welded.ravel()[mesh.triangles].tolist()
    edges = Counter((triangle[k - 1], triangle[k]) for triangle in triangles for k in range(3))
    assert all(edges[b, a] == count for (a, b), count in edges.items())
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert (np.einsum("fx,fkx->fk", np.cross(b - a, c - a), mesh.normals[mesh.triangles]) > 0).all()
    assert np.linalg.norm(mesh.normals, axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("part", "expected"), SHAPES)
def test_shapes_are_closed_and_hold_their_volume(part, expected):
    placed = {**part, "rotation": [20, 30, 40], "stretch": [1, 3, 1], "at": [9, 0, 0], "mirror": True}
    for spec, factor in ((made_of(part), 1), (made_of(placed), 6)):
        (mesh,) = object_model(spec).meshes
        assert_closed_and_lit_from_outside(mesh)
        assert volume(mesh) == pytest.approx(expected * factor, rel=0.01)


def test_a_cylinder_has_a_smooth_wall_and_flat_ends():
    (mesh,) = object_model(made_of({"shape": "cylinder", "radius": 1, "height": 2})).meshes
    wall = mesh.normals[:, 1] == 0
    assert mesh.normals[wall] == pytest.approx(mesh.positions[wall] * (1, 0, 1), abs=1e-6)
    assert mesh.normals[~wall, 1] == pytest.approx(mesh.positions[~wall, 1])


def test_meshes_merge_by_colour_and_the_first_colour_can_be_replaced():
    spec = made_of(*({"shape": "box", "size": [1, 1, 1], "colour": name} for name in ("red", "#00f", "#FF0000")))
    meshes = object_model(spec, colour="#123456").meshes
    assert [mesh.material.colour for mesh in meshes] == [linear_colour("#123456"), linear_colour("#0000ff")]
    assert [len(mesh.triangles) for mesh in meshes] == [24, 12]


def test_resizing_keeps_distances_from_the_edges():
    spec = made_of(
        {"shape": "box", "size": [1, 1, 2], "rotation": [0, 90, 0], "at": [0, 0.5, 0]},
        surfaces=[{"at": [0, 1, 0], "size": [2, 1]}],
        slots={"seat": {"use": "sit", "at": [0.5, 1, 0], "ways_in": [[-1.3, 0]]}},
        places=[{"at": [0.5, 0.7]}],
    )
    large = resized_type(spec, (4, 0.5, 3))
    assert np.array(part_boxes(large)) == pytest.approx(np.array([[[-2, 0, -1.5], [2, 0.5, 1.5]]]))
    assert (*large.surfaces[0].at, *large.surfaces[0].size) == pytest.approx((0, 0.5, 0, 4, 3))
    assert large.slots["seat"].at == pytest.approx((1, 0.5, 0))
    assert large.places[0].at == pytest.approx((1, 1.7))
    assert large.slots["seat"].ways_in[0] == pytest.approx((-2.3, 0))


def stock_objects():
    return {name: spec for name, spec in load_library().objects.items() if spec.parts}


def test_stock_objects_stand_on_the_floor_and_are_light():
    for name, spec in stock_objects().items():
        meshes = object_model(spec).meshes
        assert bounds(spec)[0][1] == pytest.approx(0, abs=0.0005), name
        assert sum(len(mesh.triangles) for mesh in meshes) < 1500, name
        assert (bool(spec.grips) or spec.hands == 2) == spec.portable, name
        for mesh in meshes:
            assert_closed_and_lit_from_outside(mesh)


def test_stock_seats_and_surfaces_are_on_top_of_a_part_with_room_above():
    for name, spec in stock_objects().items():
        for x, y, z in [
            *(surface.at for surface in spec.surfaces),
            *spec.spots.values(),
            *(x.at for x in spec.slots_for("sit")),
        ]:
            spans = [
                (low[1], high[1]) for low, high in part_boxes(spec) if low[0] < x < high[0] and low[2] < z < high[2]
            ]
            assert any(abs(top - y) < 0.001 for _, top in spans), name
            assert not any(y < bottom < y + 0.36 for bottom, _ in spans), name
