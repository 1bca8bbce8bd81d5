"""All that a scene's libraries can do, loaded and checked before anything is planned or baked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from animatricks.a2a import Program, load_program
from animatricks.a2a.primitives import TABLE, body, composing
from animatricks.errors import NoPlanError
from animatricks.library import Library
from animatricks.library.clips import Clips
from animatricks.library.machines import Sense
from animatricks.motion.anim import Anim
from animatricks.motion.channels import HANDLES, PARTS
from animatricks.planning import Mind, State, load_mind
from animatricks.planning.machine import Machine, MachineMind
from animatricks.scene import Scene
from animatricks.scene.data import Directive
from animatricks.staging.choices import choose_plan
from animatricks.staging.machines import load_machines, senses_of
from animatricks.world.things import SPOT


@dataclass(frozen=True, eq=False)
class Repertoire:
    mind: Mind
    program: Program
    clips: Clips
    inline: dict[Directive, Anim]  # each `a2a:` directive
    machines: list[Machine]
    senses: dict[str, dict[str, Sense]]  # by machine


def _check_tasks(scene: Scene, mind: Mind) -> None:
    """A task that nothing defines is refused now, even if the shot would end before its turn."""
    known = {(each.name, each.arity) for each in mind.tasks}
    known |= {("!" * (1 + each.internal) + each.name, each.arity) for each in mind.operators}
    for character in scene.characters.values():
        for directive in character.directives:
            if directive.task and (directive.task[0], len(directive.task) - 1) not in known:
                with suppress(NoPlanError):  # the mind has the words for what is wrong
                    choose_plan(mind, State(), directive.task, 1, character.name, directive.text, directive.source)


def library_program(library: Library, clips: Clips) -> Program:
    vocabularies = {
        "clip": clips.names,
        "controller": tuple(library.controllers),
        "handle": HANDLES,
        "hand": composing.HANDS,
        "carrier": (*composing.HANDS, "root"),
        "endsync": composing.ENDSYNCS,
        "body part": PARTS,
        "body mark": tuple(body.MARKS),
        "frame": tuple(body.FRAMES),
    }
    return load_program(library.a2a_files, TABLE, vocabularies)


def load_repertoire(scene: Scene, allow_python: bool) -> Repertoire:
    clips = Clips(scene.library)
    planner = load_mind(scene.library.domain_files, allow_python)
    machines = load_machines(scene.library, planner)
    mind = MachineMind(machines, planner)
    _check_tasks(scene, mind)
    program = library_program(scene.library, clips)
    program.check_operators((each.name, each.arity - 1, each.source) for each in mind.operators if not each.internal)
    # A library serves many scenes, so only a scene's own expressions are held to its names.
    objects = [*scene.objects, *map(str.lower, scene.objects)]
    characters = [*scene.characters, *map(str.lower, scene.characters)]
    entities = [*objects, *characters]
    spots = [*scene.locations, *scene.areas]
    places = [*entities, *(name + SPOT for name in entities), *spots, *map(str.lower, spots)]
    inline = {
        directive: program.inline(
            directive.a2a, directive.source, {"object": objects, "place": places, "character": characters}
        )
        for character in scene.characters.values()
        for directive in character.directives
        if directive.a2a is not None
    }
    senses = {each.name: senses_of(scene.library, each.name) for each in machines}
    return Repertoire(mind, program, clips, inline, machines, senses)
