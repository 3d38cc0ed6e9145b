"""A name's value, against the literals beside it: now, and when they were written."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.declarations import language_of, may_declare
from skillcheck.codebase.history.past import first_change, tree_at
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.values import (
    DATA_FILES,
    Source,
    Value,
    is_constant_name,
    spelt_in,
    values_in,
)
from skillcheck.instructions.literals import Literal, Tie, keys_above, literals_beside
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.structure import Nearness
from skillcheck.plumbing.literals import is_literal, is_switch_word, normal, number_of, unquote
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.named_files import files_named_near
from skillcheck.resolve.results import Changed, Found, Place, Unknown, place_of

_MOST_FILES = 40
_MOST_OWNERS = 4
_MOST_LITERALS = 6
_EXPRESSION_MARKS = frozenset(" ([{<$*")


class Why(Enum):
    COMPUTED = "the code gives no literal to compare with"
    UNSETTLED = "no one place settles its value"
    OF_A_RELEASE = "the text may tell of that release, and not of the one in use"
    COMPATIBLE = "it does not contradict {}"


class Differs(NamedTuple):
    """The text asserts the `literal`, and the code has `value`, as it may always have had."""

    place: Place
    literal: Token
    value: str
    is_doubtful: bool = False


Comparison = Found | Changed | Differs | Unknown


class Candidates(NamedTuple):
    """The facts that a name may mean. They are `chosen` if the text names their file or owner."""

    tree: Tree
    values: list[Value]
    chosen: bool


@remembered
def literals_of(context: Context, reference: Reference) -> list[Literal]:
    document = reference.document
    run = context.structure(document).run_of(reference)
    return literals_beside(reference, run, context.reading(document).cues)[:_MOST_LITERALS]


def drift(
    context: Context,
    reference: Reference,
    literal: Token,
    now: Place,
    value: str,
    held: Callable[[Tree], bool],
) -> Changed | None:
    """What is false now has drifted, if it `held` in the tree in which the literal was written."""
    if context.wording(reference.document).is_change_log(reference.block):
        return None
    with context.asking_history():
        origin = context.origin(reference, now.tree, literal)
        if origin and held(tree_at(now.tree, origin)):
            return Changed(now, literal, value, first_change(now.tree, origin, now.path, held))
    return None


@remembered
def resolve_value(context: Context, reference: Reference) -> tuple[Comparison, bool] | None:
    """With whether the value is a default. None if the text states no value of a known fact."""
    if reference.role in (Role.CALL, Role.DECORATOR, Role.IMPORT):
        return None
    name, literals = reference.name, literals_of(context, reference)
    if not any(_is_statement(reference, literal, literals) for literal in literals):
        return None
    # What an example assigns is its own, unless it is a constant or the text says whose it is.
    is_own = {x.tie for x in literals} == {Tie.ASSIGNED} and not is_constant_name(name)
    above = keys_above(reference)
    found = candidates(context, reference, name, above, is_own=is_own)
    if not found.chosen and not above and (spelt := _as_spelt(context, reference, literals)):
        return spelt, False
    result = compare(context, reference, literals, found)
    return (result, found.values[0].source.is_default) if result else None


def _is_statement(reference: Reference, literal: Literal, beside: list[Literal]) -> bool:
    """Whether the text states a value at all. Nothing is looked up for one that does not."""
    text = literal.token.text
    if literal.tie >= Tie.EQUALS:
        return True
    is_figure = is_literal(text) or is_switch_word(text) or number_of(text) is not None
    if literal.tie is Tie.NEAR:
        # Most numbers in a sentence are about something else. The only one beside a constant, or
        # beside a key and its file, is not.
        others = reference.mention.sentence.mentions if reference.mention else ()
        is_key = any(other.text.endswith(DATA_FILES) for other in others)
        is_own = (is_key or is_constant_name(reference.name)) and not beside[1:]
        return is_own and is_figure and not _is_a_nearby_switch(literal)
    is_word = _EXPRESSION_MARKS.isdisjoint(text)
    return is_figure or (
        is_word and (literal.tie is Tie.ASSIGNED or is_constant_name(reference.name))
    )


def _as_spelt(
    context: Context, reference: Reference, literals: list[Literal]
) -> Found | Changed | None:
    """`name: 2` beside a file of any language. A call in an example passes what it likes."""
    if reference.in_fence or not reference.assigned:
        return None
    name, stated = reference.name, literals[0].token
    for holder in files_named_near(context, reference):
        tree, path = holder.tree, holder.files[0].path
        is_named = holder.nearness < Nearness.SECTION and not holder.files[1:]
        if is_named and (now := spelt_in(tree, path, name)):
            held = partial(_is_spelt, path, name, stated.text)
            place = place_of(tree, path, now)
            if held(tree):
                return Found(place, now)
            return drift(context, reference, stated, place, now.value or "", held)
    return None


def _is_spelt(path: str, name: str, text: str, tree: Tree) -> bool:
    fact = spelt_in(tree, path, name)
    return fact is not None and normal(fact.value or "") == normal(text)


def resolve_signature(context: Context, reference: Reference) -> Iterator[tuple[Token, Comparison]]:
    """The defaults that a signature shows, each with its parameter."""
    arguments, plain = reference.arguments, reference.document.plain
    for keyword in arguments.keywords if arguments and arguments.signature else ():
        rest = plain[keyword.end : keyword.end + 100].replace(")", ",").partition(",")[0]
        text = rest.partition("=")[2].strip()
        if is_literal(text):
            default = Literal(Token(text, keyword.end + rest.rindex(text)), Tie.DEFAULT, True)
            values = _of_owner(context.main, keyword.text, (reference.name,))
            found = Candidates(context.main, values, True)
            if result := compare(context, reference, [default], found):
                yield keyword, result


def candidates(
    context: Context,
    reference: Reference,
    name: str,
    above: tuple[str, ...],
    *,
    is_own: bool = False,
) -> Candidates:
    """Those of a named owner, or else of a named file, or else of the whole tree."""
    tree = context.main
    # An example's own assignment is a field's only where it has a type, as in a class's listing.
    is_local = is_own and reference.in_fence and not _is_annotated(reference)
    if not above and not is_local and not name.startswith("-") and not is_constant_name(name):
        for owner in _owners(context, reference):
            if values := _of_owner(tree, name, (owner,)):
                return Candidates(tree, values, True)
    for holder in files_named_near(context, reference):
        files = holder.files[:_MOST_FILES]
        values = _held_by([v for f in files for v in values_in(holder.tree, f.path, name)], above)
        if values:
            return Candidates(holder.tree, values, holder.nearness < Nearness.SECTION)
    if above:
        values = _of_owner(tree, name, above)
        is_key = any(value.source is Source.KEY for value in values)
        if values or not is_distinctive(name):
            return Candidates(tree, values, not is_key)
    is_telling = is_distinctive(name) or name.startswith("--") or name.isupper()
    values = _anywhere(tree, name) if is_telling and not is_own else []
    if above:  # `config.depth` may be any object's, but only a field or a constant can be meant
        values = [value for value in values if value.source in (Source.FIELD, Source.CONSTANT)]
    near = [value for value in values if _is_near(reference, value.path)]
    if name.startswith("-") or not is_distinctive(name):
        # A short name such as PORT means something else in every script.
        return Candidates(tree, near or (values if len(values) == 1 else []), bool(near))
    return Candidates(tree, near or values, False)


def _is_annotated(reference: Reference) -> bool:
    rest = reference.document.plain[reference.end : reference.end + 200].partition("\n")[0]
    annotation, is_assigned, _ = rest.partition("=")
    return ":" in annotation and bool(is_assigned)


def _owners(context: Context, reference: Reference) -> list[str]:
    """The functions and classes that are named around it."""
    names = (
        other.name
        for _, other in context.neighbours(reference, Form.NAME)
        if other.name != reference.name and not other.assigned
        if other.role in (Role.CALL, Role.DECORATOR) or not other.is_piece
        if not other.name.isupper()
    )
    return list(dict.fromkeys(names))[:_MOST_OWNERS]


@remembered
def _anywhere(tree: Tree, name: str) -> list[Value]:
    return _values_among(tree, _few_paths_with(tree, name), name)


@remembered
def _of_owner(tree: Tree, name: str, above: tuple[str, ...]) -> list[Value]:
    owner = above[-1]
    paths = [
        path
        for path in _few_paths_with(tree, name, owner)
        if not language_of(path) or _stem(path) == owner or may_declare(tree.file(path), owner)
    ]
    return _held_by(_values_among(tree, paths, name), above)


def _few_paths_with(tree: Tree, *names: str) -> list[str]:
    found = (path for path in tree.paths_with(*names) if not is_test(path))
    paths = list(islice(found, _MOST_FILES + 1))
    return paths if len(paths) <= _MOST_FILES else []


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _values_among(tree: Tree, paths: list[str], name: str) -> list[Value]:
    """Data sets values of its own, so it counts only where the code has none."""
    values = [v for path in paths if tree.is_code(path) for v in values_in(tree, path, name)]
    if read := [value for value in values if value.source is Source.ENVIRONMENT]:
        return read
    others = (path for path in paths if not tree.is_code(path))
    return values or [value for path in others for value in values_in(tree, path, name)]


def _held_by(values: Iterable[Value], above: Sequence[str]) -> list[Value]:
    """A constructor's parameter is its class's, and a module holds what its file does."""

    def is_held(value: Value) -> bool:
        names = [owner.name for owner in value.owners if owner.name not in ("", "__init__")]
        names = names or [_stem(value.path)]
        return all(ours == theirs for ours, theirs in zip(names[::-1], above[::-1], strict=False))

    return [value for value in values if is_held(value)]


def _is_near(reference: Reference, path: str) -> bool:
    folder = posixpath.dirname(reference.document.path)
    is_beside = bool(folder) and path.startswith(f"{folder}/")
    return is_beside or f"/{posixpath.basename(path)}" in reference.document.plain


def compare(
    context: Context, reference: Reference, literals: list[Literal], found: Candidates
) -> Comparison | None:
    tree, values = found.tree, found.values
    meant = [
        x for x in literals if any(_may_state(reference, x, literals, v, found) for v in values)
    ]
    if not meant:
        return None
    stated = {normal(literal.token.text) for literal in literals}
    known = [value for value in values if value.text is not None]
    for value in known:
        if normal(value.text or "") in stated:
            return Found(place_of(tree, value.path, value.fact), value.fact)
    if literals[0].tie is Tie.DEFAULT:
        values = _fallbacks(values)
        known, found = [v for v in values if v.text is not None], found._replace(values=values)
    is_settled = len({normal(value.text or "") for value in known}) == 1
    for literal in meant if is_settled or found.chosen or literals[0].tie is Tie.DEFAULT else ():
        for value in known[:_MOST_LITERALS]:
            if changed := _changed(context, reference, literal, tree, value, len(values) == 1):
                return changed
    asserted = [literal for literal in meant if literal.is_whole and literal.tie >= Tie.ASSIGNED]
    if is_settled and len(known) == len(values) and len(asserted) == 1:
        differs = _differs(asserted[0], found)
        if differs and not _is_set_elsewhere(tree, values[0]):
            return differs
    if max(literal.tie for literal in meant) < Tie.EQUALS:
        return None
    return Unknown(Why.UNSETTLED if known else Why.COMPUTED)


def _fallbacks(values: list[Value]) -> list[Value]:
    """Where a build file sets a name unless it is given, its other branches are no defaults."""
    optional = {value.path for value in values if value.source is Source.OPTION}
    return [v for v in values if v.source is not Source.CONSTANT or v.path not in optional]


def _may_state(
    reference: Reference, literal: Literal, beside: list[Literal], value: Value, found: Candidates
) -> bool:
    """Whether the literal can be a statement of this value, and not one that a user might give."""
    if literal.tie is Tie.DEFAULT:
        return value.source is not Source.KEY or found.chosen or len(found.values) == 1
    is_only = found.chosen or len(found.values) == 1
    if literal.tie is Tie.ASSIGNED:
        if value.source is Source.CONSTANT:
            return found.chosen or (is_only and is_constant_name(value.fact.name))
        # A class's own listing shows its fields with their types.
        is_listing = value.source is Source.FIELD and _is_annotated(reference)
        return found.chosen and (value.source is Source.KEY or is_listing)
    if value.source is Source.KEY and not is_only:
        return False
    return literal.tie is not Tie.NEAR or _is_statement(reference, literal, beside)


def _is_a_nearby_switch(literal: Literal) -> bool:
    return literal.tie is Tie.NEAR and normal(literal.token.text) in ("0", "1", "")


def _changed(
    context: Context, reference: Reference, literal: Literal, tree: Tree, now: Value, is_only: bool
) -> Changed | None:
    name, stated = now.fact.name, normal(literal.token.text)

    def held(then: Tree) -> bool:
        values = [v for v in values_in(then, now.path, name) if v.address == now.address]
        if not values and is_only:  # it may have moved
            values = [v for v in _anywhere(then, name) if v.source is now.source]
            values = values if len(values) == 1 else []
        return any(value.text is not None and normal(value.text) == stated for value in values)

    if now.text is None or (now.text == "None" and _is_filled_in(tree, now, literal.token)):
        return None
    return drift(context, reference, literal.token, place_of(tree, *now[:2]), now.text, held)


def _differs(literal: Literal, found: Candidates) -> Differs | None:
    value, text = found.values[0], literal.token.text
    real = value.text or ""
    if value.source in (Source.PARAMETER, Source.FIELD, Source.KEY) and not found.chosen:
        return None
    if value.fact.name.startswith("-") and not found.chosen:
        return None
    if literal.tie is not Tie.DEFAULT:
        is_fixed = value.source is Source.KEY or (
            value.source is Source.CONSTANT and is_constant_name(value.fact.name)
        )
        if literal.tie is Tie.APPOSED or not is_fixed or found.values[1:]:
            return None
    place = place_of(found.tree, value.path, value.fact)
    if real == "None":
        is_number = bool(number_of(text)) and value.source is Source.PARAMETER
        is_wrong = is_number and not _is_filled_in(found.tree, value, literal.token)
        return Differs(place, literal.token, real, True) if is_wrong else None
    # `auto` against 0, or a path against a name, is a description and not another value.
    is_word = is_literal(text) or not (set(text) & set("$<{([~/ ") or is_distinctive(text))
    is_alike = len({number_of(normal(side)) is None for side in (text, real)}) == 1
    return Differs(place, literal.token, real) if is_word and is_alike and normal(text) else None


def _is_filled_in(tree: Tree, value: Value, literal: Token) -> bool:
    """A default of None often stands for one that the code supplies further down."""
    scope = value.owners[0] if value.owners else value.fact
    mentions = tree.file(value.path).mentions(unquote(literal.text))
    return any(scope.line <= mention.line <= scope.end_line for mention in mentions)


def _is_set_elsewhere(tree: Tree, value: Value) -> bool:
    """A constant's name may also be a local variable, or be given on a compiler's command line."""
    if value.source is not Source.CONSTANT:
        return False
    return any(
        use.after.lstrip(b" ")[:1] == b"=" != use.after.lstrip(b" ")[1:2]
        and (use.file.path, use.line) != (value.path, value.fact.line)
        for use in tree.uses(value.fact.name)
    )
