"""A character's directives in the order given, and those that a verb wraps round the ones that follow it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from animatricks.planning import Fact
from animatricks.scene.data import Directive
from animatricks.scene.script.sentences import Meaning


@dataclass(frozen=True)
class Order:
    """A directive, with the meaning that it came from."""

    directive: Directive
    meaning: Meaning | None = None


def alike(task: Fact | None, wanted: Fact | None) -> bool:
    def bare(term: Fact | None) -> list[str]:
        return [str(item).partition("#")[0] for item in term or ()]

    return bare(task)[: len(wanted or ())] == bare(wanted)


def bracketed(orders: Sequence[Order], actor: str) -> Iterator[Directive]:
    """With `answer the phone, talk` as picking up, talking and hanging up."""
    closing: Directive | None = None
    inside: tuple[str, ...] = ()

    def fits(order: Order | None, tasks: tuple[str, ...]) -> bool:
        return bool(order and not order.directive.cue and order.directive.task and order.directive.task[0] in tasks)

    for order, following in itertools.zip_longest(orders, orders[1:]):
        directive, meaning = order.directive, order.meaning
        if meaning and (around := meaning.phrase.around) and fits(following, around.tasks):
            if around.last:
                closing = replace(directive, task=meaning.filled(around.last, actor), verb=None, cue=None)
                directive, inside = replace(directive, serial=-directive.serial), around.tasks
            directive = replace(directive, task=meaning.filled(around.first, actor))
        yield directive
        if closing and not fits(following, inside):
            yield closing
            closing = None
