"""An import, a module's attribute, an `#include` or a C++ member does not resolve.

The repository's own modules are followed through aliases, re-exports, `__all__` and lazy maps, and
nothing is imported. A module that makes names at run time, imports `*` from generated code or is
compiled leaves the claim unknown. So does a C++ class with a macro in its body, or with a base that
is not here. An import of a module or a name that has moved is rewritten by `--fix`.

Wrong, where `orchard/testing/__init__.py` does not export it:

    from orchard.testing import time_on_cpu

Right:

    from orchard.testing.timing import time_on_cpu
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.members import resolve_member
from skillcheck.resolve.names.moved_modules import moved_package
from skillcheck.resolve.names.qualified import chain_of
from skillcheck.resolve.paths.headers import missing_header
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import verdict_of
from skillcheck.verdicts.members import member_verdict, move_verdict
from skillcheck.verdicts.paths import path_verdict
from skillcheck.verdicts.record import Verdict


def member(context: Context, reference: Reference) -> Iterator[Verdict]:
    tree = context.main
    if result := resolve_member(context, reference):
        if result.is_import:
            yield member_verdict(context, reference, result)
    elif reference.role is Role.IMPORT and chain_of(context, reference, tree):
        move = moved_package(context, reference, tree)
        yield from [move_verdict(tree, move, Proof.DRIFT)] if move else []


def include(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.INCLUDE:
        verdict = path_verdict(context, reference)
        lack = missing_header(context, reference) if verdict.status == "unknown" else None
        yield verdict_of(*lack) if lack else verdict


JUDGES = {Form.NAME: member, Form.PATH: include}
