"""How long a character takes to answer a command, at several instants of each stock action.

`python -m tests.simulation.delays [WORD]` prints the whole table, or the routines that have the word.
"""

import sys
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

from animatricks import load_scene
from animatricks.animation.playback import solver_for
from animatricks.core.errors import Source
from animatricks.core.maths import quat, vec
from animatricks.scene import read_direction
from animatricks.simulation import Scheduler, load_repertoire

SETS = {
    "open": "",
    "desk": "desk1: {type: desk, at: [0, -2]}, chair1: {type: chair, at: desk1}, phone1: {type: phone, on: desk1},"
    " paper1: {type: sheet, on: desk1}, pen1: {type: pen, on: desk1}",
    "table": "table1: {type: table, at: [0, -1.5]}, cup1: {type: cup, on: table1}, tray1: {type: tray, on: table1}",
    "drawers": "drawers1: {type: drawers, at: [0, -1.3]}, pen1: {type: pen, in: drawers1}",
    "door": "left: {type: wall, at: [-15.6, -1.5], size: [30, 2.5, 0.14]}, door1: {type: door, at: [0, -1.5]},"
    " right: {type: wall, at: [15.6, -1.5], size: [30, 2.5, 0.14]}",
    "bed": "bed1: {type: bed, at: [0, -2.5]}",
    "sofa": "sofa1: {type: sofa, at: [0, -2]}",
    "counter": "counter1: {type: counter, at: [0, -1.5]}",
}
AWAY = "Ana goes to away."
# The set, what Ana is doing, and the command that breaks in.
ROUTINES = [
    ("open", "go to beyond, run to away, wander, wait 3 seconds", "Ana kneels."),
    ("open", "wave, point at away, look at beyond, look around, talk, nod, think, stretch, stand on one foot", AWAY),
    ("open", "shake hands with Tom, talk with Tom for 4 seconds, push Tom", AWAY),
    ("open", "balance for 2 seconds, fall, roll over, stand up", AWAY),
    ("open", "crouch, kneel, sit on the floor, lie down, stand up", AWAY),
    ("open", "kneel, stand up, lie on the floor, stand up", "Ana sits on the floor."),
    ("table", "take cup1, drink, give cup1 to Tom, take tray1, put tray1 on the floor", AWAY),
    ("desk", "sit on chair1, write, read paper1, make a call, hang up, stand up", AWAY),
    ("desk", "sit on chair1, stand up", "Ana sits on chair1."),
    ("drawers", "take pen1, put pen1 in drawers1, close drawers1", AWAY),
    ("door", "go to beyond", AWAY),
    ("door", "open door1, close door1", "Ana goes to beyond."),
    ("bed", "lie on bed1, stand up", AWAY),
    ("bed", "lie on bed1, stand up", "Ana lies on bed1."),
    ("sofa", "sit on sofa1, stand up", AWAY),
    ("sofa", "sit on sofa1, stand up", "Ana sits on sofa1."),
    ("counter", "lean on counter1, stand up", AWAY),
    ("counter", "lean on counter1, stand up", "Ana leans on counter1."),
]
SHARES = (0.1, 0.3, 0.5, 0.7, 0.85)  # of an action
_VISIBLE = 0.02  # metres
_WATCHED = 3.0  # seconds after a command


class Delay(NamedTuple):
    """In seconds after the command."""

    action: str
    ended: float  # until the action is over, with the way back from it
    answered: float  # until then, or until the pose is visibly other than it would have been
    is_undone: bool


def scene_text(place, routine):
    return (
        f"locations: {{away: [2, 3], beyond: [-1, -4]}}\nobjects: {{{SETS[place]}}}\n"
        f"characters: {{Ana: {{at: [0, 0], facing: 180}}, Tom: {{at: [-2, 1]}}}}\ndirectives: {{Ana: [{routine}]}}\n"
    )


def _points(staged, times):
    """Every joint, and a point in front of the face, (N, 3, T)."""
    own = staged.performances["Ana"]
    pose = solver_for(staged.performers["Ana"], own.origin, own.heading, own.spans).sample(times)
    nose = pose.positions["head"] + quat.rotate(pose.rotations["head"], vec.column((0, 0, 0.15)))
    return np.array([np.broadcast_to(each, (3, len(times))) for each in (*pose.positions.values(), nose)])


def delays(folder, place, routine, command, shares=SHARES, only=None):
    """For the first action of each name, or those that `only` names."""
    (folder / "scene.yaml").write_text(scene_text(place, routine))
    scene = load_scene(folder / "scene.yaml")
    scheduler = Scheduler(scene, load_repertoire(scene, False), 0, 1)
    rewind = scheduler.checkpoint()
    scheduler.advance(np.inf)
    whole = scheduler.staged()
    rewind()
    firsts = {x.action: x for x in reversed(whole.performances["Ana"].actions) if not only or x.action in only}
    for action in sorted(firsts.values(), key=lambda each: each.start):
        for now in (action.start + share * (action.end - action.start) for share in shares):
            scheduler.advance(now)
            rewind = scheduler.checkpoint()
            scheduler.submit(read_direction(scene, None, command, Source("command"), now - scene.lead_in), now)
            scheduler.advance(now + _WATCHED)
            staged = scheduler.staged()
            cut = next(x for x in staged.performances["Ana"].actions if x.end >= now and x.action == action.action)
            answered = cut.end - now
            if answered > 1:
                times = now + np.arange(0, min(answered, _WATCHED), 0.1)
                apart = np.linalg.norm(_points(staged, times) - _points(whole, times), axis=1).max(0) > _VISIBLE
                answered = float(times[apart.argmax()] - now) if apart.any() else answered
            yield Delay(action.action, cut.end - now, answered, cut.interrupted)
            rewind()


def main(word=""):
    warnings.simplefilter("ignore")
    print("Seconds until the action is over, and in brackets until the body answers. ! marks one that is undone.")
    for case in (each for each in ROUTINES if word in " ".join(each)):
        rows = {}
        with tempfile.TemporaryDirectory() as folder:
            for x in delays(Path(folder), *case):
                answered = f"({x.answered:.1f})" if x.ended > 1 else ""
                rows.setdefault(x.action, []).append(f"{x.ended:.1f}{'!' * x.is_undone}{answered}".ljust(11))
        print(" | ".join(case), *(f"  {name:26}{''.join(row)}" for name, row in rows.items()), sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
