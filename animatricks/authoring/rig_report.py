"""How a model is understood: its roles, its conventions and its face, as data and as drawings."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import BIPED, FINGERS, Body
from animatricks.core.model.hierarchy import ancestors, parent_role, rest_matrices
from animatricks.core.model.mesh import Model, posed_vertices
from animatricks.review import font
from animatricks.rigging.mapping import POSES, Mapping
from animatricks.rigging.retarget import known_expressions, morphs_for
from animatricks.rigging.skeleton import axis_name, find_unit, joint_references, unit_name

_COLOURS = {"left": "#1d6fb8", "right": "#d1495b", "": "#20252e"}
_LETTERS = {"left": "l", "right": "r", "": "|"}
_TALL, _PAD = 1400, 330  # pixels, before they are halved
_MOST_LISTED = 8


def describe(model: Model, mapping: Mapping, body: Body | None) -> dict[str, Any]:
    """What `rig show --json` prints. There is no `body` when the mapping has a fault."""
    skeleton, names = model.skeleton, joint_references(model.skeleton.names)
    report: dict[str, Any] = {
        "roles": {role: names[node] for role, node in mapping.roles.items()},
        "found_by": mapping.found_by,
        "missing": mapping.missing,
        "unmapped": [name for node, name in enumerate(names) if node not in mapping.roles.values()],
        "notes": list(mapping.notes),
        "followers": {names[node]: role for node, role in mapping.followers.items()},
        "proof": None,
    }
    if proof := mapping.proof:
        report["proof"] = {
            "passed": not proof.faults,
            "poses": list(POSES),
            "opening": round(proof.opening * body.to_body_scale, 4) if body else None,
            "faults": list(proof.faults),
            "flaws": list(proof.flaws),
            "bare": list(proof.bare),
            "left_alone": [names[node] for node in proof.left_alone],
        }
    if body is None:
        return report
    up, facing = (axis_name(quat.rotate(quat.inverse(body.to_body_rotation), axis)) for axis in (vec.Y, vec.Z))
    unit, unit_by = find_unit(skeleton, body.height / body.to_body_scale)
    told = {"up": skeleton.corrected.up, "facing": skeleton.corrected.facing}
    return report | {
        "plan": body.plan.name,
        "unit": unit,
        "up": up,
        "facing": facing,
        "conventions_by": {"unit": unit_by} | {key: "correction" if value else "shape" for key, value in told.items()},
        "height": round(body.height, 4),
        "leg": round(body.leg, 4),
        "arm": round(body.arm, 4) if body.plan is BIPED else None,
        "expressions": {name: found for name in known_expressions() if (found := morphs_for(model, name))},
    }


def as_text(report: dict[str, Any]) -> str:
    by, width = report["conventions_by"], max(map(len, report["roles"].values()))
    sources = {"file": "as the file states", "correction": "as corrected", "assumed": "assumed, for a usual height"}
    how = {key: sources.get(value, f"from its {value}") for key, value in by.items()}
    followers = list(report["followers"].items())
    lines = [
        "{plan}, {height:.2f} m tall, with legs of {leg:.2f} m".format_map(report)
        + (f" and arms of {report['arm']:.2f} m" if report["arm"] else ""),
        f"unit     {unit_name(report['unit'])} ({how['unit']})",
        f"up       {report['up']} ({how['up']})",
        f"facing   {report['facing']} ({how['facing']})",
        f"face     {', '.join(report['expressions']) or 'no known morphs'}",
        *(f"proof    {line}" for line in _proof_lines(report["proof"])),
        *(f"note     {note}" for note in report["notes"]),
        "",
        *(f"{role:<24}{name:<{width}}  by {report['found_by'][role]}" for role, name in report["roles"].items()),
        "",
        *(f"{name} follows {role}" for name, role in followers[:_MOST_LISTED]),
        *([f"and {more} more follow a limb; --joints lists them"] if (more := len(followers[_MOST_LISTED:])) else []),
        f"{len(report['unmapped']) - len(followers)} other nodes go with their parents",
    ]
    return "\n".join(map(_printable, lines))


def _proof_lines(proof: dict[str, Any] | None) -> list[str]:
    if proof is None:
        return ["none, since there is no skin"]
    alone = proof["left_alone"]
    more = f" and {len(alone) - _MOST_LISTED} more" * (len(alone) > _MOST_LISTED)
    return [
        f"in one piece through {len(POSES)} extreme poses; no seam opens by over {100 * proof['opening']:.0f} cm",
        *(f"at a few vertices {flaw}" for flaw in proof["flaws"][:_MOST_LISTED]),
        *(f"the limb of {role} moves no skin" for role in proof["bare"]),
        *([f"away from the body, and left with its root: {', '.join(alone[:_MOST_LISTED])}{more}"] if alone else []),
    ]


def joint_tree(model: Model, mapping: Mapping) -> str:
    """Every node, indented, with the role that it was given."""
    role_of = {node: f"  = {role}" for role, node in mapping.roles.items()}
    role_of |= {node: f"  follows {role}" for node, role in mapping.followers.items()}
    return "\n".join(
        _printable("  " * len(ancestors(model.skeleton, node)) + name + role_of.get(node, ""))
        for node, name in enumerate(joint_references(model.skeleton.names))
    )


def _printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _side(role: str) -> str:
    return next((side for side in ("left", "right") if role.startswith(side)), "")


def _is_main(role: str) -> bool:
    return not any(part in role for part in (*FINGERS, "Eye", "jaw"))


def _bones(body: Body) -> list[tuple[str, Array]]:
    """Each role, with its parent's place and its own, (2, 3)."""
    return [
        (role, np.array([body.joints[parent_role(role, body.roles) or role], body.joints[role]])) for role in body.roles
    ]


def sketch(body: Body, rows: int = 18) -> str:
    """The T-pose from the front, or an animal from its right, in letters."""
    step, across = body.height / (rows - 1), 0 if body.plan is BIPED else 2
    half = round(2 * max(abs(body.joints[role][across]) for role in body.roles) / step) + 1
    grid = np.full((rows, 2 * half + 1), " ")
    bones = [(role, ends) for role, ends in _bones(body) if _is_main(role)]
    strokes = [(np.linspace(ends[0], ends[1], 60), _LETTERS[_side(role)]) for role, ends in bones]
    for points, letter in (*strokes, *((ends[1:], "O" if role == "head" else "o") for role, ends in bones)):
        row = (rows - 1 - np.round(points[:, 1] / step)).clip(0, rows - 1).astype(int)
        grid[row, half + np.round(2 * points[:, across] / step).astype(int)] = letter
    return "\n".join("".join(row).rstrip() for row in grid).strip("\n")


def picture(body: Body, report: dict[str, Any]) -> bytes:
    """A PNG of the T-pose from the front and the side: the skin, the mapped joints, and the main ones' names."""
    world, turn = rest_matrices(body.t_pose), quat.to_matrix(np.array(body.to_body_rotation))
    skin = [posed_vertices(mesh, world)[mesh.triangles] for mesh in body.model.meshes]
    triangles = np.concatenate([np.zeros((0, 3, 3)), *skin]) @ turn.T * body.to_body_scale + body.to_body_shift
    scale = _TALL / body.height
    wide, _, deep = np.abs(np.r_[triangles.reshape(-1, 3), list(body.joints.values())]).max(0) * scale + 40
    image = Image.new("RGB", (round(2 * (wide + deep + 2 * _PAD)), _TALL + 200), "white")
    draw, face = ImageDraw.Draw(image), font(22)
    for middle, axis in ((wide + 2 * _PAD, 0), (2 * wide + deep + 4 * _PAD, 2)):

        def at(points: Array, middle: float = middle, axis: int = axis) -> list[float]:
            return list(np.c_[middle + scale * points[:, axis], _TALL + 140 - scale * points[:, 1]].ravel().tolist())

        for corners in triangles:
            draw.polygon(at(corners), "#dfe2e7")
        for role, ends in _bones(body):
            (x, y), radius = at(ends[1:]), 8 if _is_main(role) else 3
            draw.line(at(ends), _COLOURS[_side(role)], radius // 2 + 1)
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), _COLOURS[_side(role)])
        for side, edge in (("right", 2 * _PAD - 20), ("left", 2 * (wide + _PAD) + 20)) if axis == 0 else ():
            named = [role for role in body.roles if _is_main(role) and (_side(role) or "right") == side]
            named.sort(key=lambda role: (-round(body.joints[role][1], 2), abs(body.joints[role][0])))
            for role, y in zip(named, np.linspace(150, _TALL + 130, len(named)).tolist()):
                draw.line([edge, y, *at(np.array([body.joints[role]]))], "#aab0ba", 1)
                text = f"{role}: {_printable(report['roles'][role])[-34:]}"
                draw.text((edge, y), text, _COLOURS[_side(role)], face, "rm" if side == "right" else "lm")
    draw.text(
        (30, 30),
        "   ".join(" ".join(line.split()) for line in as_text(report).splitlines()[:4]),
        _COLOURS[""],
        font(28),
    )
    stream = io.BytesIO()
    image.reduce(2).save(stream, "png")
    return stream.getvalue()
