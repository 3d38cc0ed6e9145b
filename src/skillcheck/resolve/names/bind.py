"""The scopes that structure gives a name, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference
from skillcheck.resolve.binding import Binding, Tie
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.in_files import bind_to_nearby_files, bind_to_stated_file
from skillcheck.resolve.names.members import bind_to_qualifier
from skillcheck.resolve.names.owners import bind_to_function, bind_to_type
from skillcheck.resolve.names.pages import bind_to_pages
from skillcheck.resolve.names.skills import bind_to_skills
from skillcheck.resolve.names.whole_tree import bind_to_tree


def bind_name(context: Context, reference: Reference) -> Iterator[Binding]:
    """The narrowest first. Later ones are worked out only if the earlier ones settle nothing."""
    yield from bind_to_skills(context, reference)
    if reference.form is Form.WORD:
        yield from bind_to_pages(context, reference)
    widest = [] if reference.form is Form.TEXT else bind_to_tree(context, reference)
    # A name that left the whole tree is told as that, and not as missing from some part of it.
    yield from (
        wide._replace(tie=Tie.NEARBY) for wide in widest if not wide.scope.find(wide.name.text)
    )
    is_name = reference.form is Form.NAME
    yield from bind_to_stated_file(context, reference)
    if is_name:
        yield from bind_to_qualifier(context, reference)
        yield from bind_to_type(context, reference)
        yield from bind_to_function(context, reference)
    yield from bind_to_nearby_files(context, reference)
    yield from widest
