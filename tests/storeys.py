"""Ground models with several levels, written as OBJ files."""


def box(x, y, z):
    """From the ranges along each axis: its corners, and its faces anticlockwise from outside."""
    corners = [(a, b, c) for a in x for b in y for c in z]
    return corners, [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def sheet(*corners):
    return list(corners), [tuple(range(len(corners)))]


def flight(x, foot, top, start, end, count=16):
    """Open treads along z, each a thin slab."""
    rise, run = (top - foot) / count, (end - start) / count
    treads = ((foot + rise * (k + 1), sorted((start + run * k, start + run * (k + 1)))) for k in range(count))
    return [box(x, (y - 0.06, y), z) for y, z in treads]


def write_obj(path, **groups):
    lines, count = [], 0
    for name, solids in groups.items():
        lines.append(f"o {name}")
        for corners, faces in solids:
            lines += [f"v {x} {y} {z}" for x, y, z in corners]
            lines += ["f " + " ".join(str(count + k + 1) for k in face) for face in faces]
            count += len(corners)
    path.write_text("\n".join(lines) + "\n")
    return path


FLOOR = sheet((-14, 0, -9), (-14, 0, 9), (14, 0, 9), (14, 0, -9))
# Along x, 2.4 m high and 2 m wide, with a ramp at each end. Sheets, with no undersides.
BRIDGE = [
    sheet((-2, 2.4, -1), (-2, 2.4, 1), (2, 2.4, 1), (2, 2.4, -1)),
    sheet((-11, 0, -1), (-11, 0, 1), (-2, 2.4, 1), (-2, 2.4, -1)),
    sheet((2, 2.4, -1), (2, 2.4, 1), (11, 0, 1), (11, 0, -1)),
]
# Three storeys, whose two flights are one above the other, with a gallery beside them and a rail along it.
STAIRWELL = [
    *(x for y in (0, 2.8) for x in flight((3, 4.3), y, y + 2.8, 2.4, -2.4)),
    *(box(x, (y - 0.2, y), z) for y in (2.8, 5.6) for x, z in (((-3, 3), (-4, 4)), ((3, 4.3), (-4, -2.4)))),
    box((3, 4.3), (2.6, 2.8), (2.4, 4)),
    box((-3, 1.5), (2.8, 3.8), (0, 0.03)),
]
