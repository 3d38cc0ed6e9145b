"""A flag that stands alone, as an option of the script that is named beside it."""

from __future__ import annotations

from skillcheck.codebase.commands.options import options_of, parser_of
from skillcheck.codebase.commands.parsers import Parser
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.structure import Nearness, words_between
from skillcheck.resolve.commands.arguments import HELP, option_for
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import not_in
from skillcheck.resolve.names.named_files import NamedFile, files_named_near
from skillcheck.resolve.results import Found, NotIn, place_of


def resolve_flag(context: Context, reference: Reference) -> Found | NotIn | None:
    """None unless it is certain whose option it is. The resolvers of names find removed flags."""
    flag = reference.name
    holders = files_named_near(context, reference) if flag not in HELP else []
    scripts = [h for h in holders if h.nearness < Nearness.SECTION and _may_be_script(h)]
    nearest = [holder for holder in scripts if holder.nearness is scripts[0].nearness]
    if len({holder.files[0].path for holder in nearest}) != 1:
        return None
    tree, path = nearest[0].tree, nearest[0].files[0].path
    parser = parser_of(tree, path, "")
    if parser is None or not _is_meant(context, reference, nearest[0], parser):
        return None
    if option := next(filter(None, (option_for(one, flag) for one in parser.family())), None):
        return Found(place_of(tree, *option), option.fact)
    scope = options_of(tree, path)
    return not_in(tree, scope, flag) if scope and not scope.open else None


def _may_be_script(holder: NamedFile) -> bool:
    return len(holder.files) == 1 and holder.files[0].path.endswith((".py", ".sh"))


def _is_meant(context: Context, reference: Reference, holder: NamedFile, parser: Parser) -> bool:
    """By "`--x` of `a.py`" or "`a.py` takes `--x`", or because the flags listed with it are its."""
    run = context.structure(reference.document).run_of(reference)
    if holder.path:
        cues = context.reading(reference.document).cues
        is_first = holder.path.start < reference.start
        between = (words_between(holder.path, run[0] if is_first else run[-1]) or "").strip(" (")
        cue = cues["takes" if is_first else "option-of"]
        if between and all(map(cue.is_word, between.split())):
            return True
    siblings = [other.name for other in context.siblings(reference) if other.form is Form.FLAG]
    known = sum(any(option_for(one, name) for one in parser.family()) for name in siblings)
    is_introduced = holder.nearness in (Nearness.LEAD, Nearness.HEADING)
    return known > 2 * (len(siblings) - known) and (known > 1 or is_introduced)
