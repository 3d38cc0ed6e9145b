"""Line lengths, ports, submodules and dotted keys, against the files that configure them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice

from skillcheck.codebase.configuration import Setting, line_lengths, ports
from skillcheck.codebase.project import dig, plain_name
from skillcheck.codebase.scopes import Scope, members_of, scope_of
from skillcheck.codebase.submodules import submodule_scope
from skillcheck.codebase.tree import Tree, is_test
from skillcheck.codebase.values import DATA_FILES
from skillcheck.instructions.references import Form, Reference, Role, Token
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import not_in
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.names.named_files import files_named_near
from skillcheck.resolve.results import (
    Found,
    Gone,
    NotIn,
    Place,
    Proof,
    Resolution,
    Unknown,
    place_of,
)
from skillcheck.resolve.values.named import Comparison, Differs, Why, drift

_SPACED = str.maketrans(dict.fromkeys("`.,:;()/*-", " "))
_MOST_FILES = 20


def _place(tree: Tree, setting: Setting) -> Place:
    return Place(tree, setting.path, setting.line)


def _found_or_changed(
    context: Context,
    reference: Reference,
    settings: list[Setting],
    settings_of: Callable[[Tree], list[Setting]],
) -> Comparison | None:
    tree, stated = context.main, reference.subject
    if same := next((setting for setting in settings if setting.value == stated.text), None):
        return Found(_place(tree, same))
    for now in settings[:8]:

        def held(then: Tree, now: Setting = now) -> bool:
            return (stated.text, now.owner, now.path) in (old[:3] for old in settings_of(then))

        if changed := drift(context, reference, stated, _place(tree, now), now.value, held):
            return changed
    return None


def resolve_line_length(context: Context, reference: Reference) -> Comparison | None:
    """Each language has its own limit, and prose and commit messages have none that is set."""
    sentence = sentence_of(reference)
    if sentence is None:
        return None
    words = set(sentence.text.lower().replace("++", "pp").translate(_SPACED).split())
    owners = dict(entry.partition(":")[::2] for entry in context.packs["programs.styles"])
    languages = {owners[word] for word in words & owners.keys()}
    settings = [s for s in line_lengths(context.main) if not languages or s.owner in languages]
    if not settings:
        return Unknown(Why.UNSETTLED)
    if result := _found_or_changed(context, reference, settings, line_lengths):
        return result
    # A passage that gives the real limit may well speak of other lengths too.
    if {s.value for s in settings} & set(reference.block.text.translate(_SPACED).split()):
        return Unknown(Why.UNSETTLED)
    return Differs(_place(context.main, settings[0]), reference.subject, settings[0].value)


def resolve_port(context: Context, reference: Reference) -> Comparison | None:
    """Unless the text names the script, a port that code still holds may be another server's."""
    tree = context.main
    commands = context.neighbours(reference, Form.COMMAND)[:1]
    words = {p.text for near, c in commands if near <= Nearness.BLOCK for p in c.parts}
    named = [port for port in ports(tree) if port.owner in words]
    is_listed = any(port.value == reference.name for port in ports(tree))
    if not named and not is_listed and ports(tree) and tree.has(reference.name):
        return None
    return _found_or_changed(context, reference, named or ports(tree), ports)


def resolve_submodule(context: Context, reference: Reference) -> Found | NotIn | None:
    """A package has submodules too, so the list must hold one of git's, or name git."""
    mention = reference.mention
    if mention is None or "submodules" not in mention.sentence.words:
        return None
    run = context.structure(reference.document).run_of(reference)
    lead = run[0].mention.before.rstrip(":( ") if run[0].mention else ""
    scope = submodule_scope(context.main)
    if not scope or not lead.removesuffix(" are").removesuffix(" include").endswith("submodules"):
        return None

    def member_of(listed: Reference) -> str | None:
        name = plain_name(listed.subject.text.strip("/"))
        return next((other for other in scope.members if f"_{name}_" in f"_{other}_"), None)

    if name := member_of(reference):
        return Found(place_of(context.main, *scope.members[name]))
    if "git submodules" in lead or any(map(member_of, run)):
        return not_in(context.main, scope, reference.subject.text)
    return None


def resolve_key(context: Context, reference: Reference) -> tuple[Token, Resolution] | None:
    """A dotted key, or a key of a sample, in the data file that the text names."""
    is_sample = reference.in_fence and reference.role is Role.KEY
    *tables, last = reference.subject.text.split(".")
    if not is_sample and (not tables or reference.is_piece or " " in reference.subject.text):
        return None
    key = Token(last, reference.end - len(last))
    for holder in files_named_near(context, reference):
        path = holder.files[0].path
        if holder.files[1:] or not path.endswith(DATA_FILES) or holder.nearness > Nearness.HEADING:
            continue
        if is_sample:
            found = look_up(context, reference, key, holder.tree, partial(_all_keys, path))
            return (key, found) if isinstance(found, Gone) else None
        if placed := _in_table(context, reference, key, holder.tree, path, tables):
            return key, placed
    gone = None if is_sample else _lost_key(context, reference, key, tables)
    return (key, gone) if gone else None


def _lost_key(context: Context, reference: Reference, key: Token, tables: list[str]) -> Gone | None:
    """No file is named, but one had just this path of keys, and now none has."""
    tree, keys = context.main, [*tables, key.text]
    is_telling = len(keys) > 2 or any(map(is_distinctive, keys))
    if not is_telling or reference.arguments or reference.in_fence or not all(keys):
        return None

    def data_files(then: Tree, *words: str) -> list[str]:
        paths = (p for p in then.paths_with(*words) if p.endswith(DATA_FILES) and not is_test(p))
        return list(islice(paths, _MOST_FILES))

    def scope_in(then: Tree) -> Scope:
        found = ((path, dig(then.file(path).outline, *keys)) for path in data_files(then, *keys))
        members = next((members_of(path, [fact]) for path, fact in found if fact), {})
        return Scope(".".join(tables), "key", "", None, members, "")

    # Data may just stop setting a key that the code still reads.
    if not data_files(tree, tables[0]) or tree.has(".".join(keys)):
        return None
    if any(tree.is_code(path) for path in tree.paths_with(*keys[-2:])):
        return None
    found = look_up(context, reference, key, tree, scope_in)
    is_drift = isinstance(found, Gone) and found.proof is Proof.DRIFT
    is_ours = isinstance(found, Gone) and tree.paths.is_file(found.was.path)
    return (
        found._replace(is_doubtful=True)
        if isinstance(found, Gone) and is_drift and is_ours
        else None
    )


def _all_keys(path: str, tree: Tree) -> Scope:
    members = members_of(path, (fact for fact, _ in tree.file(path).outline.walk()), "key")
    return Scope(path, "key", path, None, members, "a key may be optional")


def _in_table(
    context: Context, reference: Reference, key: Token, tree: Tree, path: str, tables: list[str]
) -> Resolution | None:
    def table_in(then: Tree) -> Scope | None:
        table = dig(then.file(path).outline, *tables)
        if table is None or not any(member.name for member in table.members):
            return None
        return scope_of(path, table, "key")._replace(title=f"{'.'.join(tables)} in {path}")

    found = look_up(context, reference, key, tree, table_in)
    if not isinstance(found, NotIn):
        return found
    # A key that the file does not set may be optional. One that another table sets is misplaced,
    # unless that table is just another of the same kind.
    here = table_in(tree)
    for fact, owner in tree.file(path).outline.walk():
        is_alike = here is not None and any(m.name in here.members for m in owner.members)
        if fact.name == key.text and not is_alike:
            return found._replace(elsewhere=place_of(tree, path, fact))
    return None
