"""The words of a sentence that say how something is done: `slowly`, `limps`, `is nervous`."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable

from animatricks.core.errors import InputError
from animatricks.core.words import fold
from animatricks.library import Library, adjectives_of, adverbs_of
from animatricks.scene.english import stems
from animatricks.scene.script.prose import Words

WALK, WANDER = "walk", "wander"  # what a style's own verb stands for, with a goal and without
_DEGREES = ("very", "rather", "quite", "really", "so", "a bit", "a little", "somewhat", "now")
_NEAR_MISS = 0.85  # difflib's ratio; about one wrong letter in six
_BEING = r"(?:is|are|be|has|have|feels?|gets?|becomes?|grows?|seems?|looks?)"


class MannerWords:
    def __init__(self, library: Library) -> None:
        self._adverbs, self._adjectives = adverbs_of(library.styles), adjectives_of(library.styles)
        self._verbs = {fold(verb): name for name, style in library.styles.items() for verb in style.verbs}
        choices = "|".join(map(re.escape, sorted(self._adverbs, key=len, reverse=True))) or "(?!)"
        self._degree = f"(?:(?:{'|'.join(_DEGREES)}) )*"
        self._adverb = rf"(?<![^\s,]){self._degree}(?:{choices})(?![^\s,.!])"
        self._pattern = re.compile(self._adverb, re.IGNORECASE)

    def taken_from(self, words: Words) -> tuple[Words, tuple[str, ...]]:
        """The words without their adverbs, and the styles that those name."""
        text = " ".join(words)
        found = (re.sub(f"^{self._degree}", "", fold(each)) for each in self._pattern.findall(text))
        names = tuple(dict.fromkeys(self._adverbs[each] for each in found if each in self._adverbs))
        return (tuple(self._pattern.sub(" ", text).split()), names) if names else (words, ())

    def of_verb(self, word: str) -> str | None:
        """The style of a verb such as `limps`."""
        return next((self._verbs[stem] for stem in stems(fold(word)) if stem in self._verbs), None)

    def mood(self, words: Words, is_continued: bool = False) -> tuple[str, ...]:
        """The styles of `is nervous`, or of the `tired` that goes on with it. None for any other words."""
        being = f"(?:(?:now )?{_BEING} ){'?' * is_continued}"
        match = re.fullmatch(f"{being}{self._degree}(.+?)(?: now| again)?", fold(" ".join(words)).rstrip(".!"))
        return (self._adjectives[match[1]],) if match and match[1] in self._adjectives else ()

    def misspelt(self, words: Words) -> InputError | None:
        """For a word that is nearly an adverb, or a lone one that is nearly an adjective."""
        known = [*self._adverbs, *(self._adjectives if len(words) == 1 else ())]
        for word in (fold(each) for each in words if fold(each) not in known):
            if near := difflib.get_close_matches(word, known, 1, _NEAR_MISS):
                return InputError(f"unknown manner '{word}'", f"Did you mean '{near[0]}'?")
        return None

    def gathered(self, text: str, is_verb: Callable[[str], bool]) -> str:
        """A sentence with each adverb inside its own step, since the grammar splits at commas and `and`."""
        if not self._pattern.search(text):
            return text
        adverb, flags = self._adverb, re.IGNORECASE

        def joined(match: re.Match[str]) -> str:
            """In `waves happily and slowly sits`, the two belong to different verbs."""
            before = re.split(r",|\band\b|\bthen\b", text[: match.start()], flags=flags)[-1]
            after = self._pattern.sub("", text[match.end() :]).split()
            begins_anew = any(map(is_verb, after[: 2 if after and after[0][0].isupper() else 1]))
            return match[0] if begins_anew and any(map(is_verb, before.split())) else f"{match[1]} "

        text = re.sub(rf"({adverb})(?:,? (?:and|but) |, )(?={adverb})", joined, text, flags=flags)
        if (aside := re.match(rf"([^,\d]+), ({adverb}), ", text, flags)) and not any(map(is_verb, aside[1].split())):
            text = f"{aside[1]} {aside[2]} {text[aside.end() :]}"  # `Ana, nervously, waves`
        text = re.sub(rf"(^|\bthen |, )((?:{adverb} ?)+), ", r"\1\2 ", text, flags=flags)
        text = re.sub(rf", ((?:{adverb} ?)+)(?=$|,|and |then )", r" \1", text, flags=flags)
        return re.sub(rf"\b((?:for|at) [\d:.]+ ?[a-z]*) ((?:{adverb} ?)+)", _before_the_time, text, flags=flags)


def _before_the_time(match: re.Match[str]) -> str:
    """Unless the time leads its sentence."""
    return match[0] if match.start() == 0 else f"{match[2].strip()} {match[1]} "
