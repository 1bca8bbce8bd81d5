"""The phrases of verbs and events, and the planner's terms that they stand for."""

from animatricks.library.phrases.patterns import (
    ACTOR,
    BUILT_IN_TYPES,
    PEOPLE,
    QUANTITIES,
    Bracket,
    Phrase,
    PhraseSlot,
    Term,
    check_slot_types,
    further_task,
    make_phrase,
    read_term,
    term_text,
    variables_in,
)

__all__ = [
    "ACTOR",
    "BUILT_IN_TYPES",
    "PEOPLE",
    "QUANTITIES",
    "Bracket",
    "Phrase",
    "PhraseSlot",
    "Term",
    "check_slot_types",
    "further_task",
    "make_phrase",
    "read_term",
    "term_text",
    "variables_in",
]
