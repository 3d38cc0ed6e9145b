"""A constant or a compiler's flag, against what its platform's branch gives it."""

from __future__ import annotations

import ast
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.guards import OTHER, Guards, expression, has_guards, start_of_line
from skillcheck.codebase.reach import Bar, bar_at
from skillcheck.codebase.reach.names import uses_in_code
from skillcheck.codebase.reach.twins import twin_by_name
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.values import Value, is_constant_name
from skillcheck.instructions.literals import Tie, keys_above
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.stance import Stance
from skillcheck.instructions.structure import Nearness
from skillcheck.plumbing.literals import is_literal, normal
from skillcheck.resolve.context import Context
from skillcheck.resolve.platforms import Reach, meant_platform, platforms_of
from skillcheck.resolve.results import Place
from skillcheck.resolve.values.named import candidates, literals_of

_MOST_USES = 40


class OtherValue(NamedTuple):
    """On its platform, `at` has the `value` at `place`, and not the `literal` of the text.

    `theirs` is where the other platform has that literal.
    """

    at: Token
    platform: str
    literal: Token
    value: str
    place: Place
    theirs: Place | None


def resolve_value_on_platform(context: Context, reference: Reference) -> OtherValue | None:
    """None unless the platforms differ, and one value settles it on the one that is meant."""
    if reference.role in (Role.CALL, Role.DECORATOR, Role.IMPORT):
        return None
    meant = meant_platform(context, reference)
    literals = literals_of(context, reference) if meant else []
    stated = [x for x in literals if x.tie > Tie.ASSIGNED or is_constant_name(reference.name)]
    stated = [x for x in stated if x.tie > Tie.NEAR or x.token.text not in ("0", "1")]
    if meant is None or not stated:
        return None
    tree, values, _ = candidates(context, reference, reference.name, keys_above(reference))
    if not _may_differ(tree, values, meant.platform):
        return None
    ours, theirs = (_on(tree, values, p) for p in (meant.platform, OTHER[meant.platform]))
    texts = {text and normal(text) for _, text in ours}
    if ours == theirs or len(texts) != 1 or texts & {normal(x.token.text) for x in literals}:
        return None
    (value, text), literal = ours[0], max(stated, key=lambda x: x.tie)
    same = [v for v, other in theirs if other and normal(other) == normal(literal.token.text)]
    is_asserted = literal.is_whole and literal.tie >= Tie.EQUALS
    if value.source.is_default and literal.tie is not Tie.DEFAULT:
        return None
    if text is None or not (same or is_asserted) or not _is_stated(context, reference):
        return None
    place, *others = (Place(tree, v.path, v.fact.line) for v in (value, *same))
    return OtherValue(
        reference.parts[-1], meant.platform, literal.token, text, place, next(iter(others), None)
    )


def _may_differ(tree: Tree, values: list[Value], platform: str) -> bool:
    """A quick test that spares working out the reach of most."""
    written = {value.fact.value or "" for value in values}
    return (len(written) > 1 or any(" if " in text for text in written)) and any(
        has_guards(tree, tree.file(value.path)) or twin_by_name(tree, value.path, platform)
        for value in values
    )


def _is_stated(context: Context, reference: Reference) -> bool:
    platforms = platforms_of(context, reference.document)
    return platforms.is_plainly_meant(reference) and context.stance(reference) is Stance.STATED


def _on(tree: Tree, values: list[Value], platform: str) -> list[tuple[Value, str | None]]:
    """Those that a platform reaches, each with its text there."""
    return [
        (value, value.text or _chosen(tree, value, platform))
        for value in values
        if not bar_at(tree, start_of_line(tree.file(value.path), value.fact.line), platform)
    ]


def _chosen(tree: Tree, value: Value, platform: str) -> str | None:
    """As in `64 if IS_HIP else 32`."""
    file = tree.file(value.path)
    node = expression(value.fact.value or "") if has_guards(tree, file) else None
    if not isinstance(node, ast.IfExp):
        return None
    outcome = Guards(tree.packs, file, platform).evaluate(node.test)
    text = ast.unparse(node.body if outcome else node.orelse)
    return text if outcome is not None and is_literal(text) else None


def resolve_flag_on_platform(context: Context, reference: Reference) -> Reach | None:
    """A flag that only the other platform's build passes, such as its `-std=c++17`."""
    meant = meant_platform(context, reference)
    if meant is None:
        return None
    tree, value = context.main, reference.assigned
    end = value.end if value else reference.end
    at = Token(reference.document.text[reference.start : end], reference.start)
    files = [
        path
        for nearness, other in context.neighbours(reference, Form.PATH)
        if nearness is Nearness.SENTENCE
        for path in tree.paths.ending_in(other.name)
    ]
    is_placed = meant.is_explicit and bool(files)
    if not (value or is_placed) or " " in at.text:
        return None
    bars: list[tuple[Occurrence | None, Bar | None]] = []
    for use in _passed(tree, at.text, files):
        if (bar := bar_at(tree, use, meant.platform)) is None:
            return None
        bars.append((use, bar))
    ours = _passed(tree, f"{reference.name}=", files) if value and bars else []
    rivals = {_whole(use) for use in ours if not bar_at(tree, use, meant.platform)}
    # With no value of ours against it, the flag may be for the reader to pass.
    if not bars or not (rivals or is_placed) or not _is_stated(context, reference):
        return None
    twin = min(rivals) if len(rivals) == 1 else None
    return Reach(tree, at, meant.platform, "passed", bars, twin=twin, replacement=twin)


def _passed(tree: Tree, flag: str, files: list[str]) -> list[Occurrence]:
    """In the files that the sentence names, if they have it. None where there are too many."""
    named = [use for path in files for use in tree.file(path).uses(flag)]
    uses = named or list(islice(uses_in_code(tree, flag), _MOST_USES))
    return uses if len(uses) < _MOST_USES else []


def _whole(use: Occurrence) -> str:
    rest = use.after.decode(errors="replace")
    length = next((n for n, c in enumerate(rest) if not (c.isalnum() or c in "+-_.")), len(rest))
    return use.file.data[use.offset : use.end].decode() + rest[:length]
