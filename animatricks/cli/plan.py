"""`animatricks plan`."""

from __future__ import annotations

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from animatricks.cli.options import json_option, python_option

if TYPE_CHECKING:
    from animatricks.scene import Scene
    from animatricks.simulation import PlannedDirective

_FILE = click.Path(path_type=Path)


@click.command("plan")
@click.argument("scene", type=_FILE, required=False)
@click.option(
    "--takes", type=click.IntRange(1, 1000), default=1, help="Show up to so many takes, as far as they differ."
)
@click.option("--tree", is_flag=True, help="Show how each task was decomposed.")
@click.option("--english", is_flag=True, help="Say who does what and when. It is the default for prose.")
@json_option
@click.option("--domain", type=_FILE, help="A JSHOP2 domain, in place of a scene.")
@click.option("--problem", type=_FILE, help="The JSHOP2 problem to solve in it.")
@click.option("--all", "all_plans", is_flag=True, help="Print every plan of the problem.")
@click.option("--functions", type=_FILE, help="A Python file of external functions for the domain. It is run.")
@python_option
def command(
    scene: Path | None,
    takes: int,
    tree: bool,
    english: bool,
    as_json: bool,
    domain: Path | None,
    problem: Path | None,
    all_plans: bool,
    functions: Path | None,
    allow_python: bool,
) -> None:
    """Print the actions that each directive becomes."""
    if scene is None and domain and problem:
        from animatricks.cli.plan_problem import print_problem_plans

        print_problem_plans(domain, problem, all_plans, functions, as_json, tree)
        return
    if scene is None or domain or problem or all_plans or functions:
        raise click.UsageError("Give either a SCENE, or --domain and --problem. --all and --functions go with those.")
    from animatricks import pipeline

    loaded = pipeline.load_scene(scene)
    if english and (tree or as_json):
        raise click.UsageError("--english does not go with --tree or --json.")
    if english or (loaded.in_prose and not tree and not as_json):
        click.echo(_in_english(loaded, takes, allow_python))
        return
    found: dict[int, list[PlannedDirective]] = {}
    for take in range(1, takes + 1):
        planned = pipeline.plan(loaded, take=take, allow_python=allow_python)
        if planned not in found.values():
            found[take] = planned
    for take in found:
        _rehearse(loaded, take, allow_python)
    if as_json:
        data = [{"take": take, "directives": [_as_data(each) for each in planned]} for take, planned in found.items()]
        click.echo(json.dumps({"format": 1, "takes": data}, indent=1, ensure_ascii=False))
    else:
        click.echo(
            "\n\n".join(
                f"Take {take}\n" + "\n".join(_as_text(each, tree) for each in planned)
                for take, planned in found.items()
            )
        )


def _rehearse(scene: Scene, take: int, allow_python: bool) -> None:
    """Plans have no times, so the scene is staged for its warnings of what does not fit its duration or its shots."""
    from animatricks.core.errors import NoPlanError, warn
    from animatricks.pipeline import Choices, cast

    said = (each for character in scene.characters.values() for each in character.directives)
    has_ends = scene.events or any(x.cue or x.length or x.until or not (x.verb and x.verb.ongoing) for x in said)
    if (scene.duration and has_ends) or any(shot.bare for shot in scene.shots.values()):
        try:
            cast(scene, Choices(take=take, allow_python=allow_python, unlocked=True))
        except NoPlanError as refusal:
            warn(f"this cannot be baked: {refusal.cause}", refusal.source)


def _in_english(scene: Scene, takes: int, allow_python: bool) -> str:
    """One take is the one that `bake` would make. Of several, each is told unless it repeats an earlier one."""
    from animatricks.pipeline import Choices, narrate

    if takes == 1:
        return narrate(scene, Choices(allow_python=allow_python))
    told: dict[str, int] = {}
    for take in range(1, takes + 1):
        told.setdefault(narrate(scene, Choices(take=take, allow_python=allow_python)), take)
    return "\n\n".join(f"Take {take}\n\n{text}" for text, take in told.items())


def _as_data(planned: PlannedDirective) -> dict[str, object]:
    from animatricks.planning import tree_as_data

    actions = [action for action in planned.plan.actions if not action.internal] if planned.plan else []
    return {
        "actor": planned.actor,
        "directive": planned.directive,
        "actions": [{"action": action.name, "args": action.args[1:]} for action in actions],
        "tree": tree_as_data(planned.plan) if planned.plan else [],
    }


def _as_text(planned: PlannedDirective, tree: bool) -> str:
    from animatricks.planning import format_action, format_tree

    if planned.plan is None:
        lines = "(plays as written)"
    elif tree:
        lines = format_tree(planned.plan)
    else:
        lines = "\n".join(format_action(action) for action in planned.plan.actions if not action.internal)
    return f"  {planned.actor}: {planned.directive}\n" + textwrap.indent(lines or "(nothing to do)", "    ")
