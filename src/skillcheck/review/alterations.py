"""What a change did to a file's definitions, with comments, layout and position left aside."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.fingerprints import tokens_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.values import fallbacks_of
from skillcheck.codebase.words import words_in
from skillcheck.plumbing.encoding import readable
from skillcheck.plumbing.phrases import listed
from skillcheck.review.grounds import code_of, definitions_of, fingerprint_of
from skillcheck.review.passages import cut

_SHOWN = 70
_SCALAR = 40
_CALL_BYTES = 600
# The keyword among the arguments that follow an option's name, before the next option's.
_OPTION_DEFAULT = re.compile(rb'"(?:,"-[\w-]+")*(?:(?!"-).)*?,default=("[^"]*"|[^,)]*)')


class Alteration(NamedTuple):
    """`name` is dotted. `words` came or went. Callers would notice one that `is_outward`."""

    file: SourceFile
    name: str
    line: int
    size: int
    what: str
    words: frozenset[str]
    is_outward: bool


def altered_definitions(
    old: SourceFile, new: SourceFile, names: Collection[str]
) -> Iterator[Alteration]:
    """Of those with one of these names. One that came or went is a matter for the rules."""
    earlier = definitions_of(old)
    for name, facts in definitions_of(new).items():
        if facts[0].name not in names or name not in earlier:
            continue
        before, after = (
            _unlike(old, earlier[name], new, facts),
            _unlike(new, facts, old, earlier[name]),
        )
        if before and after:
            was, now = _whole(before[0], earlier[name]), _whole(after[0], facts)
            yield alteration(old, was, new, now, name)


def _whole(fact: Fact, namesakes: list[Fact]) -> Fact:
    """C++ and Rust define the members of a class in several places."""
    members = tuple(member for part in namesakes for member in part.members)
    return fact._replace(members=members) if fact.kind == "class" else fact


def _unlike(
    file: SourceFile, facts: list[Fact], other: SourceFile, others: list[Fact]
) -> list[Fact]:
    known = {fingerprint_of(other, fact) for fact in others}
    return [fact for fact in facts if fingerprint_of(file, fact) not in known]


def alteration(old: SourceFile, was: Fact, new: SourceFile, now: Fact, name: str) -> Alteration:
    before = Counter(tokens_of(old, was.line, was.end_line))
    after = Counter(tokens_of(new, now.line, now.end_line))
    words = frozenset(w.decode() for w in words_in(b" ".join((before - after) + (after - before))))
    outward = _outward_change(was, now)
    what = outward or _changed_members(old, was, new, now)
    what = what or _changed_lines(_lines(old, was), _lines(new, now))
    size = now.end_line - now.line + 1
    return Alteration(new, name, now.line, size, f"{name} {what}", words, bool(outward))


def _outward_change(was: Fact, now: Fact) -> str:
    """A change to its value, or to its parameters or an enum's members, in words."""
    is_scalar = not now.members and max(len(was.value or ""), len(now.value or "")) <= _SCALAR
    if is_scalar and was.value and now.value and _differs(was.value, now.value):
        return f"changed from {cut(was.value)} to {cut(now.value)}"
    before, after = (
        {
            m.name: m.value or ""
            for m in fact.members
            if m.kind == "parameter" or fact.kind == "enum"
        }
        for fact in (was, now)
    )
    changes = [f"lost {name}" for name in before if name and name not in after]
    changes += [f"gained {name}" for name in after if name and name not in before]
    changes += [
        f"has {name}={cut(value, _SCALAR)} in place of {cut(before[name], _SCALAR)}"
        for name, value in after.items()
        if value and before.get(name) and _differs(before[name], value)
    ]
    return listed(changes, 3) if changes else ""


def _differs(before: str, after: str) -> bool:
    return len({"".join(value.replace("'", '"').split()) for value in (before, after)}) > 1


def _changed_members(old: SourceFile, was: Fact, new: SourceFile, now: Fact) -> str:
    """Of a class, whose members say more than its lines."""
    if now.kind != "class":
        return ""
    before, after = (
        {(member.name, fingerprint_of(file, member)) for member in fact.members if member.name}
        for file, fact in ((old, was), (new, now))
    )
    lost, gained = ({name for name, _ in pairs} for pairs in (before - after, after - before))
    changes = [f"lost {name}" for name in sorted(lost) if not now.named(name)]
    changes += [f"gained {name}" for name in sorted(gained) if not was.named(name)]
    if edited := [name for name in sorted(lost | gained) if was.named(name) and now.named(name)]:
        changes.append(f"changed in {listed(edited, 3)}")
    return listed(changes, 3) if changes else ""


def _lines(file: SourceFile, fact: Fact) -> list[str]:
    lines = code_of(file).lines[fact.line - 1 : fact.end_line]
    return [" ".join(line.split()) for line in lines if line.strip()]


def _changed_lines(before: Sequence[str], after: Sequence[str]) -> str:
    """One line stands in place of another only if both follow the same line."""
    lost, gained = Counter(before) - Counter(after), Counter(after) - Counter(before)
    if not lost and not gained:
        return "has its lines in another order or nesting"
    was, now = _by_line_above(before, lost), _by_line_above(after, gained)
    if pair := next(((now[above], was[above]) for above in now if above in was), None):
        first = "has {} in place of {}".format(*pair)
    else:
        first = f"lost {next(iter(was.values()))}" if was else f"gained {next(iter(now.values()))}"
    others = max(len(lost), len(gained)) - 1
    return first + f", and {others} more" * bool(others)


def _by_line_above(lines: Sequence[str], wanted: Collection[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for above, line in pairwise(["", *lines]):
        if line in wanted:
            found.setdefault(above, f"`{cut(line, _SHOWN)}`")
    return found


def altered_default(old: SourceFile, new: SourceFile, name: str) -> Alteration | None:
    """An option or a variable of the environment has no definition but a call that names it."""
    is_option = name.startswith("--")
    defaults = _option_defaults if is_option else _variable_defaults
    before, after = defaults(old, name), defaults(new, name)
    lost, gained = ([d for d in a if d not in b] for a, b in ((before, after), (after, before)))
    if not lost or not gained:
        return None
    was, now = (cut(default, _SCALAR) or "nothing" for default in (lost[0], gained[0]))
    what = f"{name} defaults to {now} in place of {was}"
    # An example that gives an option does not rest on its default.
    return Alteration(new, name, after[gained[0]], 1, what, frozenset(), is_outward=not is_option)


def _option_defaults(file: SourceFile, option: str) -> dict[str, int]:
    """What follows in `add_argument("--depth", default=4)`, with the line of each."""
    found = {}
    for use in (use for use in file.uses(option) if use.is_quoted):
        rest = b"".join(file.code[use.end : use.end + _CALL_BYTES].split()).replace(b"'", b'"')
        if default := _OPTION_DEFAULT.match(rest):
            found[readable(default[1])] = use.line
    return found


def _variable_defaults(file: SourceFile, variable: str) -> dict[str, int]:
    reads = fallbacks_of(file, variable)
    return {"".join((read.value or "").split()).replace("'", '"'): read.line for read in reads}
