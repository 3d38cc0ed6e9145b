"""Whether a token is alive in a tree, and whether a file makes it its own."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from skillcheck.codebase.message_uses import Purpose, purpose_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Occurrence, SourceFile
from skillcheck.codebase.tree import Tree, is_test

_USES_IN_A_FILE = 50
_MANY_FILES = 30
# These also find what is defined inside a function, or in a language that has no provider.
_DEFINING_WORDS = (b"def ", b"class ", b"fn ", b"func ", b"function ", b"fun ")


class Usage(NamedTuple):
    """A token that is not `is_live` stands only in tests, data, messages or lists of strings."""

    use: Occurrence
    is_live: bool
    # Only inside messages that the code prints or raises.
    is_only_printed: bool = False


def is_product(tree: Tree, path: str) -> bool:
    return tree.is_code(path) and not is_test(path)


@remembered
def find_usage(tree: Tree, token: str) -> Usage | None:
    leftovers: list[Occurrence] = []
    for file in tree.files_with(token):
        uses = islice(file.uses(token), _USES_IN_A_FILE)
        if (first := next(uses, None)) is None:
            continue
        if is_product(tree, file.path) and (
            live := next(filter(_is_live, (first,)), None) or next(filter(_is_live, uses), None)
        ):
            return Usage(live, True)
        leftovers.append(first)
        if len(leftovers) > _MANY_FILES:
            return Usage(leftovers[0], True)
    if not leftovers:
        return None
    every = (use for first in leftovers for use in islice(first.file.uses(token), _USES_IN_A_FILE))
    return Usage(leftovers[0], False, all(_is_printed(tree, use) for use in every))


def _is_printed(tree: Tree, use: Occurrence) -> bool:
    is_in_text = use.file.region(use.offset) == "string" and not use.is_quoted
    # An option's help and a formatted field show that the code has the name.
    is_word = (
        use.before[-1:] in b" \"'`"
        and use.after[:1] != b"="
        and use.file.data[use.offset] != ord("-")
    )
    return is_in_text and is_word and purpose_of(tree.packs, use) is Purpose.EMITTED


def _is_live(use: Occurrence) -> bool:
    if use.file.region(use.offset) == "code":
        return True
    return use.is_looked_up or use.is_compared or use.is_held_in_constant or declares_option(use)


def declares_option(use: Occurrence) -> bool:
    """As in `add_argument("-q", "--quiet")`, or a shell script's `--quiet)`."""
    if use.file.data[use.offset : use.offset + 1] != b"-":
        return False
    before, after = use.rest_of_line
    is_arm = after[:1] in (b")", b"|") and b" " not in before.strip()
    call = use.before.rpartition(b"(")[0][-24:].lower()
    return is_arm or (use.is_quoted and any(verb in call for verb in (b"arg", b"option", b"flag")))


class Ownership(NamedTuple):
    """How a file held a token. It `is_defined` there, or else only spelt out as a whole string."""

    use: Occurrence
    is_defined: bool
    is_variable: bool = False


def ownership(file: SourceFile, token: str) -> Ownership | None:
    """None where the file only uses a name that may be a library's."""
    uses = list(islice(file.uses(token), _USES_IN_A_FILE))
    for use in uses:
        is_declared = use.before.endswith(_DEFINING_WORDS) and use.after[:1] in b"(:<"
        is_setting = use.reads_environment() or (token.isupper() and use.is_held_in_constant)
        if is_declared or is_setting or declares_option(use):
            return Ownership(use, True)
    if uses and (definitions := file.definitions(token)):
        fact = definitions[0].fact
        use = next((use for use in uses if use.line >= fact.line), uses[0])
        is_variable = all(d.fact.kind in ("variable", "parameter", "key") for d in definitions)
        return Ownership(use, True, is_variable)
    return next((Ownership(use, False) for use in uses if use.is_quoted), None)
