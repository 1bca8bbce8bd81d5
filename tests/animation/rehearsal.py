"""One still figure on a bare floor, and a few clips of known shape, for trying A2A expressions on."""

import functools
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from animatricks import load_scene
from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.biped.solver import BipedSolver
from animatricks.animation.clips.performer import Style
from animatricks.animation.ik.rig import palm_frame
from animatricks.core.errors import Source
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import BIPED
from animatricks.simulation.opening.cast import cast_performer
from animatricks.simulation.opening.repertoire import load_repertoire
from animatricks.simulation.opening.setup import set_up

CLIPS = """
format: 1
clips:
  lift: {duration: 1, pose: {rightUpperArm: [0, 20, -40], rightLowerArm: [0, 50, 0], rightHand: [30, 0, -30]}}
  shrug: {duration: 1, pose: {rightShoulder: [0, 0, -20], rightUpperArm: [0, 0, 80]}}
  flap:
    keys:
      0: {rightUpperArm: [0, 0, 30], rightLowerArm: [0, 10, 0], leftUpperArm: [0, 0, -10]}
      1: {rightUpperArm: [0, 0, -20], rightLowerArm: [0, 70, 0], leftUpperArm: [0, 0, -50]}
      2: {rightUpperArm: [0, 0, 30], rightLowerArm: [0, 10, 0], leftUpperArm: [0, 0, -10]}
  nod: {keys: {0: {head: [15, 0, 0]}, 0.4: {head: [30, 0, 0]}, 0.8: {head: [10, 20, 0]}}}
  roll_eyes: {duration: 0.5, pose: {leftEye: [0, 25, 0], rightEye: [0, 25, 0]}}
  tilt: {duration: 0.6, pose: {hips: [10, 0, 0], hips.shift: [0, -0.1, 0]}}
  kick: {duration: 1, pose: {rightUpperLeg: [-50, 0, 0], rightLowerLeg: [40, 0, 0], rightFoot: [0, 0, 0]}}
  fist: {duration: 0.4, pose: {rightFingers: [80, 90, 60]}}
  grin: {duration: 1, pose: {smile: 0.9}}
  smirk: {duration: 2, pose: {smile: 0.3, frown: 0.6}}
"""
STILL = Style(breathing=0, restlessness=0, blinking=0)


def write_scene(folder, directives, setting="", library=None, character="at: [0, 0]"):
    """A scene in which `ann` follows the directives, with a library of the clips above and of {path: text}."""
    for path, text in {"catalogue/clips.yaml": CLIPS, **(library or {})}.items():
        (folder / "own" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "own" / path).write_text(text, "utf-8")
    (folder / "scene.yaml").write_text(
        f"use: [own]\n{setting}\ncharacters:\n  ann: {{height: 1.75, hand: right, {character}}}\n"
        f"directives:\n  ann: {directives!r}\n"
    )
    return folder / "scene.yaml"


@dataclass(frozen=True)
class Take:
    motion: BipedSolver
    end: float

    def at(self, *times):
        return self.motion.sample(np.array(times or [self.end], float))

    def through(self, rate, start=0.0, after=0.0):
        """Poses at an even rate, until `after` seconds past the end."""
        return self.motion.sample(np.arange(start, self.end + after, 1 / rate))

    def handle(self, name, pose):
        """Position (3, T) and rotation (4, T)."""
        side, _, limb = name.partition("_")
        role = side + limb.capitalize()
        frame = pose.positions[role], pose.rotations[role]
        return palm_frame(self.motion.performer.body, side, *frame) if limb == "hand" else frame


class Rehearsal:
    def __init__(self, path):
        scene = load_scene(path)
        self.repertoire = load_repertoire(scene, False)
        performer = cast_performer(scene, scene.characters["ann"], self.repertoire.clips, 0, 1)
        self.start = CharacterState(replace(performer, style=STILL), set_up(scene).world, 0.0, (0.0, 0.0, 0.0), 0.0)

    def lay_out(self, text, side="right"):
        return self.repertoire.program.inline(text, Source("test", 1), {}).lay_out(replace(self.start, side=side))

    def __call__(self, text, side="right"):
        timeline = self.lay_out(text, side)
        return Take(BipedSolver(self.start.performer, self.start.origin, 0.0, timeline.spans), timeline.end)


@functools.cache
def stage():
    with tempfile.TemporaryDirectory() as folder:
        return Rehearsal(write_scene(Path(folder), []))


def perform(text, side="right"):
    return stage()(text, side)


def duration(text):
    return stage().lay_out(text).end


def clip(name):
    return f'clip_animation("{name}")'


def seq(*children):
    return f"seq([{', '.join(children)}])"


def par(*children, endsync="all"):
    return f'par([{", ".join(children)}], "{endsync}")'


def move(handle, place, speed=0.8):
    return f'move_handle_to("{handle}", point({", ".join(f"{each:.7f}" for each in place)}), {speed})'


def rotate(handle, degrees, speed=120):
    return f'rotate_handle_to("{handle}", rotation{tuple(degrees)}, {speed})'


def path(*points, speed=1.2):
    return f"follow_path([{', '.join(f'point({x}, 0, {z})' for x, z in points)}], {speed})"


def walk(*points, speed=1.2, cycle="walk_cycle"):
    return par(f"repeat({clip(cycle)}, -1)", path(*points, speed=speed), endsync="first")


def local(pose, role):
    """A joint's rotation in its parent's frame, (4, T)."""
    return quat.multiply(quat.inverse(pose.rotations[BIPED.parents[role]]), pose.rotations[role])


def degrees_apart(one, other):
    return float(np.degrees(quat.angle_between(one, other)).max())


def metres_apart(positions, place):
    return float(vec.length(positions - np.reshape(place, (3, -1))).max())


def is_finite(pose):
    return all(np.isfinite(values).all() for values in (*pose.positions.values(), *pose.rotations.values()))


def sharpest_change(pose, rate):
    """The largest change of velocity between samples, in m/s, of any joint or of a point 10 cm along its axes.

    At 500 samples a second 5 g gives 0.1, and a jump of 1 mm gives 0.5.
    """
    changes = {}
    for role, position in pose.positions.items():
        points = np.stack([position + 0.1 * quat.rotate(pose.rotations[role], axis) for axis in (vec.X, vec.Y)], 1)
        change = vec.length(np.diff(points.astype(float), 2)).max(0) * rate
        changes[role] = float(change.max()), role, int(change.argmax()) / rate
    return max(changes.values())
