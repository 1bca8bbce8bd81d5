"""The little English that sentences need: numbers in words, plurals, and the forms of a verb."""

from __future__ import annotations

import re

_SMALL = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBERS = {
    **{word: count for count, word in enumerate(_SMALL, 1)},
    **{word: 10 * count for count, word in enumerate(_TENS, 2)},
    **{
        f"{tens}{joint}{unit}": 10 * count + more
        for count, tens in enumerate(_TENS, 2)
        for more, unit in enumerate(_SMALL[:9], 1)
        for joint in "- "
    },
    **{"a": 1, "an": 1, "a couple of": 2, "a dozen": 12, "a hundred": 100, "one hundred": 100},
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBER = "|".join(sorted(NUMBERS, key=len, reverse=True))
_VAGUE = {  # lengths of time
    "a moment": "1 second",
    "a few seconds": "3 seconds",
    "a bit": "5 seconds",
    "a little while": "5 seconds",
    "several seconds": "5 seconds",
    "a while": "10 seconds",
    "some time": "10 seconds",
    "a few minutes": "3 minutes",
}
_PLURALS = {"people": "person", "children": "child", "passers-by": "passer-by", "staff": "staff", "deer": "deer"}


def counted(text: str) -> tuple[int, str] | None:
    """The number that folded text begins with, and the rest."""
    match = re.fullmatch(rf"(\d{{1,9}}|{_NUMBER})(?: (.*))?", text)
    return (NUMBERS.get(match[1]) or int(match[1]), match[2] or "") if match else None


def in_figures(text: str) -> str:
    """With `five seconds` as `5 seconds`, `2,5 s` as `2.5 s`, and `for a while` as `for 10 seconds`."""

    def figures(match: re.Match[str]) -> str:
        return f"{NUMBERS[match[2].lower()] / (2 if match[1] else 1):g}"

    def definite(match: re.Match[str]) -> str:
        return f"{match[1]} {_VAGUE[match[2].lower()]}"

    text = re.sub(
        rf"\b(for|after|waits?|waiting) ({'|'.join(_VAGUE)})\b", definite, text, flags=re.IGNORECASE | re.ASCII
    )
    text = re.sub(r"(?<=\d),(?=\d+ ?(s|secs?|seconds?|min|minutes?|m/s|km/h)\b)", ".", text, flags=re.IGNORECASE)
    return re.sub(rf"\b(half )?({_NUMBER})(?= (seconds?|minutes?)\b)", figures, text, flags=re.IGNORECASE | re.ASCII)


def singular(noun: str) -> str:
    """Of a folded noun; one that is no plural stays as it is."""
    for plural, one in _PLURALS.items():
        if noun.endswith(plural):
            return noun.removesuffix(plural) + one
    for ending, stem in (("men$", "man"), ("(?<=[^aeiou])ies$", "y"), ("(ss|x|ch|sh)es$", r"\1"), ("(?<!s)s$", "")):
        if re.search(ending, noun):
            return re.sub(ending, stem, noun)
    return noun


def stems(verb: str) -> list[str]:
    """What a folded word may be a form of, itself first: `goes`, `tries`, `sitting`, `waving`."""
    found = [verb, *(["have"] if verb == "has" else [])]
    for ending, stem in (("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e"), ("ying", "ie")):
        found += [verb.removesuffix(ending) + stem] if verb.endswith(ending) else []
    return found + ([verb[:-4]] if re.search(r"(.)\1ing$", verb) else [])


def listed(items: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def clock(seconds: float) -> str:
    """As `0:05` or `1:02.5`."""
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}".removesuffix(".0")
