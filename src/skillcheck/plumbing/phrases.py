"""Small pieces of the sentences that findings and errors are made of."""

import re
from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def short(commit: str) -> str:
    return commit[:8]


def listed(items: Iterable[str], most: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "nothing"


def closest(word: str, choices: Iterable[str], most: int = 6) -> list[str]:
    """The choices, likeliest first, for showing what there is in place of the word."""
    return _ranked(word, choices, most, 0)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint to append to an error message, or nothing."""
    close = _ranked(word, choices, 1, 60)
    return f" (did you mean {close[0]}?)" if close else ""


def _ranked(word: str, choices: Iterable[str], most: int, least_percent: int) -> list[str]:
    """Choices that are equally alike come in alphabetical order."""
    from rapidfuzz import fuzz, process

    found = process.extract(
        word, sorted(choices), scorer=fuzz.ratio, limit=most, score_cutoff=least_percent
    )
    return [choice for choice, _, _ in found]


def name_parts(name: str) -> set[str]:
    """`--max-waitMs` has max, wait and ms."""
    return {part.lower() for part in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+", name)}
