"""A script that a skill or a plugin runs from its own folder, by the agent's variable for that."""

from __future__ import annotations

from dataclasses import replace

from skillcheck.codebase.reads import remembered
from skillcheck.instructions.bases import Base, under_variable
from skillcheck.instructions.discovery import is_skill
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.stance import Stance
from skillcheck.plumbing import globs
from skillcheck.resolve.context import Context
from skillcheck.resolve.paths.links import Followed, NoTarget, resolve_link
from skillcheck.resolve.results import Found


def as_link(reference: Reference) -> Reference | None:
    """The variable leaves one folder to start from, as a link has."""
    base, path = under_variable(reference.parts[0]) or (None, reference.parts[0])
    is_pattern = globs.is_glob(path.text) or "{" in path.text
    if base not in (Base.SKILL, Base.PLUGIN) or is_pattern or not path.text:
        return None
    return replace(reference, form=Form.LINK, start=path.start, parts=(path,), base=base)


@remembered
def follow_bundled(context: Context, script: Reference) -> tuple[Reference, Followed] | None:
    """The script as a link, and where that leads."""
    link = as_link(script)
    followed = link and _resolve(context, script, link)
    return (link, followed) if link and followed else None


def _resolve(context: Context, script: Reference, link: Reference) -> Followed | None:
    """A page on how to write plugins shows such commands too, with scripts that it lacks."""
    followed = resolve_link(context, link)
    if followed is None or not isinstance(lack := followed.resolution, NoTarget):
        return followed
    others = filter(None, map(as_link, context.reading(script.document).of_form(Form.PATH)))
    results = (resolve_link(context, other) for other in others if other.name != link.name)
    found = [isinstance(result.resolution, Found) for result in results if result]
    is_its_only_one = link.base is Base.SKILL and is_skill(script.document.path) and not found
    is_beside = lack.meant is not None and lack.meant.startswith(followed.base)
    is_meant = is_its_only_one or is_beside or 2 * sum(found) > len(found)
    is_proved = is_meant and context.stance(script) is Stance.STATED
    return followed._replace(resolution=lack._replace(is_proved=is_proved))
