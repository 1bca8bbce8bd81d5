"""All that a scene's libraries can do, loaded and checked before anything is planned or baked."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.a2a import Program, load_program
from animatricks.a2a.primitives import TABLE, body, composing
from animatricks.library.clips import Clips
from animatricks.motion.anim import Anim
from animatricks.motion.channels import HANDLES, PARTS
from animatricks.planning import Mind, load_mind
from animatricks.scene import Scene
from animatricks.scene.data import Directive
from animatricks.world.things import SPOT


@dataclass(frozen=True, eq=False)
class Repertoire:
    mind: Mind
    program: Program
    clips: Clips
    inline: dict[Directive, Anim]  # each `a2a:` directive


def load_repertoire(scene: Scene, allow_python: bool) -> Repertoire:
    clips = Clips(scene.library)
    mind = load_mind(scene.library.domain_files, allow_python)
    vocabularies = {
        "clip": clips.names,
        "handle": HANDLES,
        "hand": composing.HANDS,
        "carrier": (*composing.HANDS, "root"),
        "endsync": composing.ENDSYNCS,
        "body part": PARTS,
        "body mark": tuple(body.MARKS),
        "frame": tuple(body.FRAMES),
    }
    program = load_program(scene.library.a2a_files, TABLE, vocabularies)
    program.check_operators((each.name, each.arity - 1, each.source) for each in mind.operators if not each.internal)
    # A library serves many scenes, so only a scene's own expressions are held to its names.
    objects = [*scene.objects, *map(str.lower, scene.objects)]
    entities = [*objects, *scene.characters, *map(str.lower, scene.characters)]
    places = [*entities, *(name + SPOT for name in entities), *scene.locations, *map(str.lower, scene.locations)]
    inline = {
        directive: program.inline(directive.a2a, directive.source, {"object": objects, "place": places})
        for character in scene.characters.values()
        for directive in character.directives
        if directive.a2a is not None
    }
    return Repertoire(mind, program, clips, inline)
