import numpy as np

from animatricks.core.maths.spatial import SpatialHash, box_round


def test_it_finds_what_a_scan_finds_in_the_order_of_arrival_and_a_copy_is_its_own():
    random, index, boxes = np.random.default_rng(1), SpatialHash(), {}

    def box():
        return box_round(random.uniform(-40, 40, (2, 1)), random.choice([0.1, 3.0, 60.0], p=[0.6, 0.35, 0.05]))

    for key in random.integers(0, 80, 300).tolist():
        if key in boxes and random.random() < 0.3:
            del boxes[key]
            index.remove(key)
        else:
            boxes[key] = box()
            index.put(key, boxes[key])
    index.copy().put("other", (-40, -40, 40, 40))
    for x0, z0, x1, z1 in (box() for _ in range(100)):
        scanned = [key for key, x in boxes.items() if x[0] <= x1 and x[2] >= x0 and x[1] <= z1 and x[3] >= z0]
        assert index.touching((x0, z0, x1, z1)) == scanned
