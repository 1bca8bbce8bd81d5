"""All that a scene's libraries can do, loaded and checked before anything is planned or baked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from animatricks.a2a import ENDSYNCS, FRAMES, HANDS, MARKS, TABLE, Program, load_program
from animatricks.animation.anims import Anim
from animatricks.animation.timeline import HANDLES, PARTS
from animatricks.core.errors import InputError, NoPlanError, Source
from animatricks.library import Activity, Clips, Library, Sense
from animatricks.planning import Machine, Planner, PosturePlanner, State, StateMachinePlanner, load_planner
from animatricks.scene import Directive, Scene
from animatricks.simulation.plan_choice import choose_plan
from animatricks.simulation.postures import posture_graph
from animatricks.simulation.state_machines.tables import load_machines, senses_of
from animatricks.world import SPOT


@dataclass(frozen=True, eq=False)
class Repertoire:
    planner: Planner
    program: Program
    clips: Clips
    inline: dict[Directive, Anim]  # each `a2a:` directive
    machines: list[Machine]
    senses: dict[str, dict[str, Sense]]  # by machine
    activities: dict[str, Activity]  # by operator; one that has an A2A definition of its own is played by that


def _check_tasks(scene: Scene, planner: Planner) -> None:
    """A task that nothing defines is refused now, even if the shot would end before its turn."""
    known = {(each.name, each.arity) for each in planner.tasks}
    known |= {("!" * (1 + each.internal) + each.name, each.arity) for each in planner.operators}
    for character in scene.characters.values():
        for directive in character.directives:
            if directive.task and (directive.task[0], len(directive.task) - 1) not in known:
                with suppress(NoPlanError):  # the planner has the words for what is wrong
                    choose_plan(planner, State(), directive.task, 1, character.name, directive.text, directive.source)


def _check_activities(
    library: Library, activities: dict[str, Activity], operators: list[tuple[str, int, Source]], program: Program
) -> None:
    for name, activity in activities.items():
        source = library.source_of("activities", name)
        if {count for each, count, _ in operators if each == name} != {len(activity.arguments)}:
            wanted = " ".join(f"?{each}" for each in ("who", *activity.arguments))
            raise InputError(f"the activity '{name}' has no operator to match", f"Write (!{name} {wanted}).", source)
        for definition, _ in (each for each in activity.definitions if not program.defines(each[0])):
            raise InputError(
                f"'{definition}' has no A2A definition", "Write it in a .a2a file of the catalogue.", source
            )
        program.check_operators((definition, count, source) for definition, count in activity.definitions)


def library_program(library: Library, clips: Clips) -> Program:
    vocabularies = {
        "clip": clips.names,
        "controller": tuple(library.controllers),
        "contact clip": tuple(library.contact_clips),
        "handle": HANDLES,
        "hand": HANDS,
        "carrier": (*HANDS, "both_hands", "root"),
        "endsync": ENDSYNCS,
        "body part": PARTS,
        "body mark": tuple(MARKS),
        "frame": tuple(FRAMES),
    }
    return load_program(library.a2a_files, TABLE, vocabularies)


def load_repertoire(scene: Scene, allow_python: bool) -> Repertoire:
    clips = Clips(scene.library)
    htn = load_planner(scene.library.domain_files, allow_python)
    machines = load_machines(scene.library, htn)
    planner = PosturePlanner(posture_graph(scene.library), StateMachinePlanner(machines, htn))
    _check_tasks(scene, planner)
    program = library_program(scene.library, clips)
    activities = {name: each for name, each in scene.library.activities.items() if not program.defines(name)}
    operators = [(each.name, each.arity - 1, each.source) for each in planner.operators if not each.internal]
    program.check_operators(each for each in operators if each[0] not in activities)
    _check_activities(scene.library, activities, operators, program)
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
    return Repertoire(planner, program, clips, inline, machines, senses, activities)
