"""A page id, a named section or a scope glob in frontmatter matches nothing.

Page ids are the `id` fields in the frontmatter of Markdown files. A hyphenated word is taken for an
id when it was one as the line was written, or when at least two ids share its first word. A section
is named in quotes beside its file. A scope glob that matches no file never applies. Claude Code's
`paths` match as in `.gitignore`, so `*.py` matches at any depth and `./src/*.py` never; the globs
of other agents start at the root.

Wrong, where the pages are `technique-lds-swizzle` and `technique-lds-padding`:

    python scripts/show.py technique-lds-rotation

Right:

    python scripts/show.py technique-lds-swizzle
"""

from collections.abc import Iterator

from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.resolve.binding import Kind
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.pages import resolve_section
from skillcheck.resolve.paths.rule_scopes import resolve_rule_scope, scope_drift
from skillcheck.resolve.results import Gone, NotIn
from skillcheck.verdicts import refuted, seen_at, verdict_of
from skillcheck.verdicts.outcomes import verdict_on
from skillcheck.verdicts.record import Verdict


def section(context: Context, reference: Reference) -> Iterator[Verdict]:
    if reference.role is Role.QUOTATION and (found := resolve_section(context, reference)):
        yield verdict_of(found, reference.subject._replace(text=f'"{reference.name}"'))


def scope(context: Context, reference: Reference) -> Iterator[Verdict]:
    found = resolve_rule_scope(context, reference) if reference.role is Role.SCOPE else None
    drift = scope_drift(context, reference) if isinstance(found, NotIn) else None
    if drift and isinstance(drift.resolution, Gone):
        yield verdict_on(context, drift)._replace(severity="warning")
    elif isinstance(found, NotIn):
        note = (
            "as it is written, it misses this" if found.elsewhere else "no tracked file matches it"
        )
        message = f"The scope {reference.name} matches no file."
        evidence = seen_at(found.elsewhere or found.place, note)
        yield refuted(found.proof, message, evidence, doubtful=True)
    elif found:
        yield verdict_of(found, reference.subject)


REPORTS = (Kind.PAGE,)
JUDGES = {Form.TEXT: section, Form.PATH: scope}
