"""The type or the function that is named beside a lone name, as its scope."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from skillcheck.codebase.history import history_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.scopes import Scope
from skillcheck.codebase.signatures import parameter_scope
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.types import body_has, type_parts, type_scope
from skillcheck.instructions.document import Block
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.structure import Nearness, Neighbour, words_between
from skillcheck.resolve.binding import Binding, Kind, Tie
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope
from skillcheck.resolve.names.calls import Callee, callee_of
from skillcheck.resolve.names.members import TypeScope, tie_to_type
from skillcheck.resolve.roots import subjects

_CANDIDATES = 6
_EARLIER_BLOCKS = 30
_ROWS = 60


def _is_lone(reference: Reference) -> bool:
    mention = reference.mention
    if mention is None or mention.is_bare or reference.is_piece or reference.base:
        return False
    return not reference.parts[1:] and reference.name.isidentifier()


def _peers(context: Context, reference: Reference) -> list[Reference]:
    """Its siblings. In a table's first column, a cell may list several."""
    block, mention = reference.block, reference.mention
    if block.table and mention and mention.sentence.column == 0 and block is not block.table[0]:
        is_listed = not mention.sentence.words.strip("§,/ ")
        return [
            r for r in _first_column(context, block.table[0]) if is_listed and r is not reference
        ]
    return [other for other in context.siblings(reference) if other.form is Form.NAME]


@remembered
def _first_column(context: Context, header: Block) -> list[Reference]:
    structure = context.structure(header.document)
    names = (r for row in header.table[1:_ROWS] for r in structure.in_block(row, Form.NAME))
    return [r for r in names if _is_lone(r) and r.mention and r.mention.sentence.column == 0]


def _is_announced(context: Context, reference: Reference, key: str) -> bool:
    """Whether what opens its enumeration, list or column calls it a parameter or a member."""
    cue, block = context.reading(reference.document).cues[key], reference.block
    first = context.structure(reference.document).run_of(reference)[0].mention
    if first is None or first.before:
        return first is not None and cue.ends(first.before, 2)
    if block.table:
        return cue.is_in(first.sentence.header)
    lead = block.lead.sentences[-1].words if block.lead and block.lead.sentences else ""
    return cue.ends(lead or block.section.title.lower(), 3)


def _is_bound_to(context: Context, reference: Reference, owner: Reference, key: str) -> bool:
    """As in "the `x` argument of `f`" and "`T` has a `x` method"."""
    cues, between = context.reading(reference.document).cues, words_between(reference, owner)
    if between is None or "§" in between or reference.mention is None:
        return False
    words = [word for word in between.split() if not cues["joins"].is_word(word)]
    if not cues[key].starts(reference.mention.after):
        is_passed = key == "parameters" and reference.assigned is not None
        return is_passed and words == ["to"] and reference.start < owner.start
    if reference.start < owner.start:
        return len(words) == 2 and words[1] in ("of", "to")
    return len(words) == 1 and cues["has"].is_word(words[0])


def _share(scope: Scope, peers: Collection[Reference]) -> int:
    """How many of the peers it has; none unless that is at least half of them."""
    count = sum(peer.name in scope.members for peer in peers)
    return count if count * 2 >= len(peers) else 0


def _owners(context: Context, reference: Reference, peers: list[Reference]) -> Iterator[Neighbour]:
    """The names that it may belong to. Without peers, they must be in its own sentence or row."""
    for near in context.neighbours(reference, Form.NAME):
        other = near.reference
        is_close = near.nearness is Nearness.SENTENCE or (
            near.nearness is Nearness.BLOCK and reference.block.table
        )
        if (peers or is_close) and other not in peers and other.name != reference.name:
            is_whole = not other.is_piece or (other.mention and other.mention.is_bare)
            if is_whole and not other.name.isupper() and other.assigned is None:
                yield near


def bind_to_type(context: Context, reference: Reference) -> Iterator[Binding]:
    if not _is_lone(reference) or reference.role not in (Role.PLAIN, Role.CALL):
        return
    name, tree = reference.parts[0], subjects(context, reference.block)[0]
    peers, defined = _peers(context, reference), context.reading(reference.document).defined
    named = (
        (near.reference, _is_bound_to(context, reference, near.reference, "members"))
        for near in _owners(context, reference, peers)
        if near.reference.name[0].isupper() and near.nearness < Nearness.SECTION
    )
    types = [
        (owner, is_bound, scope)
        for owner, is_bound in islice(named, _CANDIDATES)
        if (is_bound or peers) and owner.name not in defined
        if (scope := _scope_of_type(tree, owner.name))
    ]
    if any(name.text in scope.members for *_, scope in types):
        return
    for owner, is_bound, scope in types:
        share = _share(scope, peers)
        if not (is_bound or share):
            continue
        parts = type_parts(tree, owner.name, ())
        is_stated = is_bound or _is_announced(context, reference, "members")
        if not is_stated and body_has(tree, parts[0], name.text):
            return
        tie = Tie.STATED if share else tie_to_type(context, reference, tree, parts, name.text)
        # A list of a class's methods may well end in a function that goes with them.
        is_at_home = is_bound or parts[0].fact.kind == "enum" or not tree.has(name.text)
        members = TypeScope(reference, tree, partial(_scope_of_type, name=owner.name), parts, [])
        tie = tie if is_stated and is_at_home else Tie.NEARBY
        yield Binding(reference, name, tree, members, Kind.MEMBER, tie)
        return


def _scope_of_type(tree: Tree, name: str) -> Scope | None:
    return type_scope(tree, type_parts(tree, name, ()))


def bind_to_function(context: Context, reference: Reference) -> Iterator[Binding]:
    name = reference.parts[0]
    if not _is_lone(reference) or reference.role not in (Role.PLAIN, Role.KEY):
        return
    if reference.arguments or not (name.text.islower() or name.text[0].islower()):
        return
    peers = _peers(context, reference)
    is_announced = bool(peers) and _is_announced(context, reference, "parameters")
    owners = [near.reference for near in _owners(context, reference, peers)]
    owners = [o for o in owners if is_distinctive(o.name) or o.role is Role.CALL][:_CANDIDATES]
    owners += _calls_above(context, reference.block) if is_announced else []
    functions = [
        (owner, callee, scope)
        for owner in owners
        if (callee := callee_of(context, owner)) and (scope := parameter_scope(callee.signatures))
    ]
    functions.sort(key=lambda function: -_share(function[2], peers))
    taker = next((callee for _, callee, scope in functions if name.text in scope.members), None)

    def binding(callee: Callee, tie: Tie) -> Binding:
        parameters = ListedScope(callee.tree, callee.parameters)
        return Binding(reference, name, callee.tree, parameters, Kind.PARAMETER, tie)

    for owner, callee, scope in functions:
        share = _share(scope, peers)
        is_bound = _is_bound_to(context, reference, owner, "parameters")
        if is_bound or (is_announced and share and (taker or share * 2 > len(peers))):
            chosen = callee if is_bound or taker is None else taker
            yield binding(chosen, Tie.STATED if callee.is_sure or share > 1 else Tie.NEARBY)
            return
        is_close = share or owner.block is reference.block
        if taker is None and is_close and _may_have_lost(context, reference, callee):
            yield binding(callee, Tie.NEARBY)


def _may_have_lost(context: Context, reference: Reference, callee: Callee) -> bool:
    """Without a word for it, a name is a parameter only if it was one and is nothing else there."""
    tree, name = callee.tree, reference.name
    definitions = [signature.definition for signature in callee.signatures]
    if any(body_has(tree, definition, name) for definition in definitions):
        return False
    with context.asking_history():
        origin, (path, function) = context.origin(reference, tree), definitions[0]
        is_changed = origin and history_of(tree).change_to(origin, path)
        old = history_of(tree).file_at(origin, path) if is_changed else None
        earlier = old.definitions(function.name) if old and old.has(name) else []
        return any(definition.fact.named(name) for definition in earlier)
    return False


def _calls_above(context: Context, block: Block) -> list[Reference]:
    """Those in the examples of its section, latest first."""
    structure = context.structure(block.document)
    earlier = [b for b in block.section.blocks if b.kind == "fence" and b.start < block.start]
    names = (r for b in earlier[-_EARLIER_BLOCKS:] for r in structure.in_block(b, Form.NAME))
    calls = {reference.subject.text: reference for reference in names if reference.arguments}
    return list(calls.values())[::-1][:_EARLIER_BLOCKS]
