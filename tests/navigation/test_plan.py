import math

import numpy as np
import pytest
import shapely
import shapely.affinity

from animatricks.core.errors import NoPlanError
from animatricks.world.navigation import FloorPlan, Obstacle
from animatricks.world.navigation.floor import Floor

RADIUS, COMFORT = 0.24, 0.45


def box(name, x, z, width, depth, angle=0.0):
    shape = shapely.affinity.rotate(shapely.box(x - width / 2, z - depth / 2, x + width / 2, z + depth / 2), angle)
    return Obstacle(name, tuple(shape.exterior.coords[:-1]))


def along(route):
    return shapely.get_coordinates(shapely.LineString(route).segmentize(0.01)).T


def length(route):
    return shapely.LineString(route).length


def turns(route):
    steps = np.diff(route, axis=0)
    return np.degrees(np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))))


def room(door):
    """Walls round x, z from -2 to 2, with a door in the middle of the +X side."""
    side = 2 - door / 2
    return [
        box("north", 0, -2, 4.2, 0.2),
        box("south", 0, 2, 4.2, 0.2),
        box("west", -2, 0, 0.2, 4),
        box("east1", 2, 2 - side / 2, 0.2, side),
        box("east2", 2, side / 2 - 2, 0.2, side),
    ]


def random_layout(seed, count=18):
    random = np.random.default_rng(seed)
    obstacles = [
        box(f"box{n}", *random.uniform(-4, 4, 2), *random.uniform(0.2, 1.8, 2), random.choice([0, 0, 25, 70]))
        for n in range(count)
    ]
    return obstacles, [tuple(map(tuple, ends)) for ends in random.uniform(-4, 4, (4, 2, 2))]


def test_an_empty_floor():
    plan = FloorPlan([])
    assert plan.route((0, 0), (3, 4)) == [(0, 0), (3, 4)]
    assert plan.nearest((0, 0)) is None
    assert plan.clearance(np.zeros((2, 3))).min() > 100


def test_clearance_and_nearest():
    plan = FloorPlan([box("a", 0, 0, 2, 2), box("b", 5, 0, 2, 2)])
    assert plan.clearance(np.array([[0, 2, 3.5], [0, 0, 0]])) == pytest.approx([0, 1, 0.5])
    assert plan.nearest((3.5, 0)) == "b"


def test_open_space_is_passed_in_comfort():
    plan = FloorPlan([box("desk", 0, 0, 1.6, 0.8)])
    route = plan.route((-3, 0.1), (3, 0))
    assert plan.clearance(along(route)).min() > 0.85 * COMFORT
    assert len(route) <= 4 and length(route) < 6.6


def test_a_narrow_door_does_not_make_the_rest_tight():
    plan = FloorPlan([*room(door=0.55), box("desk", 5, 0, 1, 2)])
    points = along(plan.route((0, 1), (8, 0)))
    assert plan.clearance(points).min() > RADIUS - 0.002
    assert plan.clearance(points[:, points[0] > 3]).min() > 0.85 * COMFORT


@pytest.mark.parametrize(("wall", "squeezes"), [(0.2, False), (6, True)])
def test_a_squeeze_is_taken_only_to_save_a_long_detour(wall, squeezes):
    plan = FloorPlan([box(f"wall{side}", 0, side * (0.26 + wall / 2), 1, wall) for side in (-1, 1)])
    assert (plan.clearance(along(plan.route((-3, 0), (3, 0)))).min() < 0.3) == squeezes


@pytest.mark.parametrize("goal", [(0, 4), (0, -4), (4, 0.6), (-3, -3), (0.3, 1.9)])
@pytest.mark.parametrize("arriving", [False, True])
def test_the_gap_between_a_chair_and_its_desk(goal, arriving):
    plan = FloorPlan([box("desk", 0, 0, 1.6, 0.8), box("chair", 0, 1.1, 0.5, 0.5)])
    route = plan.route(goal, (0, 0.625)) if arriving else plan.route((0, 0.625), goal)
    assert plan.clearance(along(route)).min() > 0.19
    assert min(map(math.dist, route, route[1:])) > 0.4
    assert turns(route).max(initial=0) < 110


def test_a_step_along_a_desk_is_straight():
    assert len(FloorPlan([box("desk", 0, 0, 1.6, 0.8)]).route((-0.5, 0.6), (0.5, 0.6))) == 2


def test_a_nook_with_a_bend_in_it():
    walls = [box("a", 0, -0.325, 3, 0.2), box("b", -0.5, 0.725, 2, 1), box("c", 1.05, 0.4, 0.2, 1.6)]
    plan = FloorPlan([*walls, box("d", -0.5, 0, 0.2, 1)])
    assert plan.clearance(along(plan.route((0, 0), (3, 3)))).min() > 0.18


def test_a_start_inside_leaves_by_a_near_side():
    desk = box("desk", 0, 0, 3, 1)
    route = FloorPlan([desk]).route((-1, 0.4), (0, -3))
    assert shapely.LineString(route).intersection(shapely.Polygon(desk.outline)).length < 0.31


@pytest.mark.parametrize("start", [(0, 0), (-1.9, 0), (-1.85, 0)])
def test_no_way_out_names_the_walls_alone(start):
    plan = FloorPlan([*room(door=0.4), box("bystander", 5, 5, 1, 1)])
    with pytest.raises(NoPlanError, match="east1, east2, north, south, west") as raised:
        plan.route(start, (-5, 0))
    assert "bystander" not in str(raised.value)


@pytest.mark.parametrize("outline", [((0, -1), (0, 1)), ((0, -1), (0, 0), (0, 1)), ((0, -1), (1, 1), (0, 1), (1, -1))])
def test_flat_and_crossed_outlines_block(outline):
    plan = FloorPlan([Obstacle("panel", outline)])
    assert np.abs(along(plan.route((-2, 0), (3, 0)))[1]).max() > 1.2


@pytest.mark.parametrize("seed", range(20))
def test_random_layouts(seed):
    obstacles, journeys = random_layout(seed)
    plan, shapes = FloorPlan(obstacles), [shapely.Polygon(each.outline) for each in obstacles]
    free = shapely.box(-9, -9, 9, 9).difference(shapely.union_all(shapes).buffer(RADIUS * 1.05))
    for start, goal in journeys:
        ends = shapely.MultiPoint([start, goal])
        connected = any(part.contains(ends) for part in shapely.get_parts(free))
        try:
            route = plan.route(start, goal)
        except NoPlanError as error:
            assert not connected and "box" in str(error)
            continue
        assert (route[0], route[-1]) == (start, goal)
        assert route == FloorPlan(obstacles[::-1]).route(start, goal)
        line = shapely.LineString(route)
        for shape in shapes:
            least = RADIUS if connected else 0.6 * RADIUS
            assert line.distance(shape) >= min(least, 0.85 * ends.distance(shape)) - 0.002


def test_a_plan_that_is_changed_far_away_does_no_work_again(monkeypatch):
    def post(name, x):
        return Obstacle(name, ((x, 0.0), (x + 1, 0.0), (x + 1, 1.0), (x, 1.0)))

    posts = [post(f"post{index}", 10.0 * index) for index in range(100)]
    plan, ends = FloorPlan(posts), ((-1.0, 0.5), (2.0, 0.5))
    way = plan.route(*ends)
    built, build = [], Floor.__init__
    monkeypatch.setattr(Floor, "__init__", lambda floor, own: built.append(len(own)) or build(floor, own))
    moved = plan.changed([post("post90", 903.0)], [posts[90]])
    assert moved.route(*ends) == way and len(way) > 2 and not built
    assert moved.clearance(np.array([[900.5, 903.5], [0.5, 0.5]])).tolist() == [2.5, 0.0]
    assert plan.clearance(np.array([900.5, 0.5]))[0] == 0 and max(built) < 10
    assert len(moved.changed([], [posts[0]]).route(*ends)) == 2
