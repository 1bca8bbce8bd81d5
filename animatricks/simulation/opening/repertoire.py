"""All that a scene's libraries can do, loaded and checked before anything is planned or baked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from animatricks.a2a import ENDSYNCS, FRAMES, HANDS, MARKS, TABLE, Program, load_program
from animatricks.animation.anims import Anim
from animatricks.animation.gesturing import gesture_names
from animatricks.animation.timeline import HANDLES, PARTS
from animatricks.core.errors import InputError, NoPlanError, Source
from animatricks.core.layout import SUBFOLDERS, stock_folder
from animatricks.library import Activity, Clips, Library, Sense, adjectives_of, adverbs_of
from animatricks.planning import Fact, Machine, Planner, PosturePlanner, State, StateMachinePlanner, load_planner
from animatricks.scene import Directive, Scene
from animatricks.simulation.names import FOR_TWO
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
    activities: dict[str, Activity]  # by operator
    scripted: frozenset[str]  # those of them that two people play by its A2A definition, since a library changed it
    pair_facts: tuple[Fact, ...]  # which tell the domain that two must meet first, as for any joint action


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


def _activities(
    library: Library, operators: list[tuple[str, int, Source]], program: Program
) -> tuple[dict[str, Activity], frozenset[str], tuple[Fact, ...]]:
    """Those that groups play, those of them that a definition plays for two, and the facts that say so.

    A library's definition of an operator's name replaces the activity. For a stock operator `with` others, it
    replaces only the stock definition for two, so that larger groups still have their activity.
    """
    stock_operators = {name for name, _, source in operators if _is_stock(source)}
    defined = set(filter(program.defines, library.activities))
    redefined = {name for name in defined if not _is_stock(program.source_of(name))}
    joint = {name for name, each in library.activities.items() if "with" in each.arguments}
    replaced = redefined - (joint & stock_operators)
    for_two = joint & defined & (redefined | (joint - stock_operators))
    return (
        {name: each for name, each in library.activities.items() if name not in replaced},
        frozenset(for_two - replaced),
        tuple((FOR_TWO, name, library.activities[name].lasts) for name in sorted(for_two)),
    )


def _is_stock(source: Source) -> bool:
    return any(Path(source.file).is_relative_to(stock_folder() / name) for name in SUBFOLDERS)


def library_program(library: Library, clips: Clips) -> Program:
    vocabularies = {
        "clip": clips.names,
        "gesture": tuple(sorted({*library.gestures, *gesture_names(library.fits)})),
        "controller": tuple(library.controllers),
        "contact clip": tuple(library.contact_clips),
        "style": (*library.styles, *adjectives_of(library.styles), *adverbs_of(library.styles)),
        "handle": HANDLES,
        "hand": HANDS,
        "carrier": (*HANDS, "both_hands", "root"),
        "endsync": ENDSYNCS,
        "body part": PARTS,
        "body mark": tuple(MARKS),
        "frame": tuple(FRAMES),
        "parent": (*FRAMES, "world"),
    }
    tested = [stock_folder() / name for name in SUBFOLDERS]
    return load_program(library.a2a_files, TABLE, vocabularies, tested)


def load_repertoire(scene: Scene, allow_python: bool) -> Repertoire:
    clips = Clips(scene.library)
    htn = load_planner(scene.library.domain_files, allow_python)
    machines = load_machines(scene.library, htn)
    planner = PosturePlanner(posture_graph(scene.library), StateMachinePlanner(machines, htn))
    _check_tasks(scene, planner)
    program = library_program(scene.library, clips)
    operators = [(each.name, each.arity - 1, each.source) for each in planner.operators if not each.internal]
    activities, scripted, pair_facts = _activities(scene.library, operators, program)
    program.check_operators(each for each in operators if each[0] not in activities.keys() - scripted)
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
    return Repertoire(planner, program, clips, inline, machines, senses, activities, scripted, pair_facts)
