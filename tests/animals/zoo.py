"""Small scenes with animals, and what can be measured on a file that has been written and read again."""

import numpy as np

import animatricks
from animatricks import formats
from animatricks.core.maths import curves
from animatricks.core.model.shot import entity_matrices
from tests.layouts import write_scene


def baked(folder, fps=10, **scene):
    return animatricks.bake(animatricks.load_scene(write_scene(scene, folder), allow_outside_files=True), fps=fps)


def reread(shot, folder):
    animatricks.export(shot, folder / "shot.glb")
    return formats.read_shot(folder / "shot.glb")


def joints(shot, name):
    """By role, (frames, 3)."""
    entity = next(each for each in shot.entities if each.name == name)
    world = entity_matrices(entity)
    return {role: world[node, :, :3, 3] for role, node in entity.roles.items()}


def actions(shot, name):
    return [each for each in shot.actions if each.actor == name]


def names(shot, name):
    return [each.action for each in actions(shot, name)]


def footfalls(shot, name, start, end):
    """Strides a second; the phases of right hind, left fore and right fore; the duty; and the share in the air."""
    at, frames = joints(shot, name), slice(round(start * shot.fps), round(end * shot.fps))

    def speed(role):
        return np.linalg.norm(np.gradient(at[role][frames, ::2], axis=0), axis=1)

    # A foot joint moves a little as its paw rolls, so a swing is a run of movement that overtakes the body.
    down = np.ones((4, len(speed("hips"))), bool)
    for own, leg in zip(down, ("leftHind", "rightHind", "leftFront", "rightFront")):
        pace = speed(leg + "Foot") / speed("hips")
        for first, after in curves.runs(pace > 0.3):
            own[first:after] = pace[first:after].max() < 1 and first > 0 and after < len(own)
    landings = [np.array([first for first, _ in curves.runs(each) if first]) for each in down]
    period = np.diff(landings[0]).mean()
    angles = np.array([np.angle(np.exp(2j * np.pi * each / period).sum()) for each in landings])
    return shot.fps / period, (angles[1:] - angles[0]) / (2 * np.pi) % 1, np.mean(down), 1 - np.any(down, 0).mean()


def phase_error(measured, wanted):
    return np.abs((np.subtract(measured, wanted) + 0.5) % 1 - 0.5).max()
