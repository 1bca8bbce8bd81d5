"""How one character's performance hangs on others': the directives that they act out together, and its cues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from animatricks.core.model.shot import TimedAction
from animatricks.pipeline.locks import JointAction, Record
from animatricks.scene import Character, Cue, Scene, Trigger
from animatricks.simulation import Read
from animatricks.world import SPOT


def cues_of(character: Character) -> list[Cue]:
    """Those that wait for something to happen, in the order written."""
    return [cue for each in character.directives for cue in (each.cue, each.until) if cue and cue.triggers]


def doer_of(trigger: Trigger, scene: Scene) -> str | None:
    """None for an event."""
    for name, character in () if trigger.edge == "event" else scene.characters.items():
        if trigger.serial is None and trigger.term[1:2] == (name.lower(),):
            return name
        if trigger.serial is not None and any(abs(x.serial) == abs(trigger.serial) for x in character.directives):
            return name
    return None


def overlap(action: TimedAction, start: float, end: float) -> bool:
    return action.start < end and start < action.end


def joint_actions(
    scene: Scene, name: str, reads: Iterable[Read], actions: Mapping[str, Sequence[TimedAction]]
) -> Iterator[JointAction]:
    """Its actions in which another has a part, such as a handshake, or a talk that one gives and one listens to."""
    seen, told = {read.name.removesuffix(SPOT) for read in reads}, scene.characters[name].directives
    own, mutual = {each.text for each in told}, {each.text for each in told if each.verb and each.verb.mutual}
    shared = {key for key, activity in scene.library.activities.items() if "with" in activity.arguments}
    for other in (each for each in actions if each != name and each in scene.characters):
        of_one = own ^ {each.text for each in scene.characters[other].directives}
        theirs = [each for each in actions[other] if other.lower() in seen or each.directive in of_one]
        for action in actions[name]:
            alike = [x for x in theirs if x.directive == action.directive and overlap(x, action.start, action.end)]
            is_one = any((x.action, x.start, x.end) == (action.action, action.start, action.end) for x in alike)
            if action.action in shared and other.lower() in seen:  # members of one group, whatever each was told
                alike = [x for x in theirs if x.action == action.action and overlap(x, action.start, action.end)]
                is_one = bool(alike)
            if alike and (action.directive in of_one | mutual or (is_one and action.action != "wait")):
                yield JointAction(
                    other, action.action if is_one else alike[0].action, action.directive, action.start, action.end
                )


def is_background(scene: Scene, directive: str) -> bool:
    """Whether what is done under these words only fills time, so that nobody asked for any one action of it."""
    told = (each for character in scene.characters.values() for each in character.directives)
    return all(each.verb and each.verb.ongoing for each in told if each.text == directive)


def inseparable(record: Record) -> list[str]:
    """Those without whom it would mime."""
    return list(dict.fromkeys([*record.exchanges.values(), *(each.other for each in record.joint_actions)]))


def partners(record: Record, scene: Scene) -> set[str]:
    """All whom it acts with, attends to or takes a cue from."""
    seen = {read.name.removesuffix(SPOT) for read in record.reads}
    cues = cues_of(scene.characters[record.actor]) if record.actor in scene.characters else []
    doers = {doer_of(trigger, scene) for cue in cues for trigger in cue.triggers}
    return {name for name in scene.characters if name.lower() in seen or name in doers} | {*inseparable(record)}
