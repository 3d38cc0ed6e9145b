"""Whether a word names a skill or a command: now, or when its line was written."""

from __future__ import annotations

from enum import Enum

from skillcheck.codebase.absences import why_absent
from skillcheck.codebase.history import history_of
from skillcheck.codebase.skills import (
    front_field,
    linked_skill,
    skill_file,
    skill_name,
    skills_of,
    unloaded_skill,
)
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.instructions.stance import words_around
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.resolve.context import Context
from skillcheck.resolve.lookup import look_up
from skillcheck.resolve.results import Found, Gone, NotIn, Place, Proof, Reason, Unknown
from skillcheck.resolve.roots import trees


class SkillReason(Enum):
    BUILT_IN = "a built-in command"
    ELSEWHERE = "it may be a personal skill, a plugin's, or no skill at all"
    NOT_LOADED = "{} is not loaded: the file must be called SKILL.md"
    ILLUSTRATION = "named as an example"


def resolve_skill(context: Context, reference: Reference) -> Found | Gone | NotIn | Unknown | None:
    """None for a word that nothing shows to be a skill."""
    name, home = reference.name, context.home
    is_called, is_slash = _is_called_a_skill(reference), reference.subject.text[0] == "/"
    if reference.form is Form.NAME and not is_called:
        return None
    for tree in trees(context, reference.block):
        if path := skill_file(tree.paths, name) or linked_skill(tree, name):
            return Found(Place(tree, path))
    is_called = is_called or _stands_among_skills(context, reference)
    if not (is_called or is_slash):
        return None if home.has(name) else _departed(context, reference)
    for tree in trees(context, reference.block):
        if member := skills_of(tree).members.get(name):
            return Found(Place(tree, member.path))
    if path := unloaded_skill(home, name):
        return Unknown(SkillReason.NOT_LOADED, path)
    if name in context.packs["agents.commands"]:
        return Unknown(SkillReason.BUILT_IN)
    found = _departed(context, reference) or (_absent(context, reference) if is_called else None)
    return found or Unknown(SkillReason.ELSEWHERE)


def _words_around(reference: Reference) -> tuple[list[str], list[str]]:
    sentence = sentence_of(reference)
    before, after = words_around(reference, sentence) if sentence else ("", "")
    return ["", *before.split()], [*after.split(), ""]


def _is_called_a_skill(reference: Reference) -> bool:
    """As in "the `profile` skill" and "see the skill `profile`"."""
    sentence = sentence_of(reference)
    if sentence is None or "skill" not in sentence.words or not reference.name.islower():
        return False
    if reference.form is Form.NAME and (reference.is_piece or not reference.subject.text.isalnum()):
        return False
    before, after = _words_around(reference)
    is_labelled = before[-1] in ("skill", "skill:") and not after[0][:1].isalnum()
    # A skill has a `description`, so one plain word is a name only before "skill".
    is_head = after[0].rstrip(".,:;)") == "skill" and after[1] not in (
        "field",
        "directory",
        "folder",
    )
    return is_head or (is_labelled and reference.form is Form.WORD)


def _stands_among_skills(context: Context, reference: Reference) -> bool:
    """Its list holds nothing but skills, or its sentence holds a skill of its family."""
    name, paths = reference.name, context.home.paths
    if reference.subject.text[0] == "/" or reference.in_fence or paths.by_stem(name):
        return False
    siblings = context.siblings(reference)
    family = f"{name.partition('-')[0]}-"
    near = (r for at, r in context.neighbours(reference, Form.WORD) if at is Nearness.SENTENCE)
    is_among = (len(siblings) > 1 and all(skill_file(paths, s.name) for s in siblings)) or any(
        other.name.startswith(family) and skill_file(paths, other.name) for other in near
    )
    return is_among and not context.home.has(name)


def _departed(context: Context, reference: Reference) -> Gone | Unknown | None:
    """The skill's file was there when the line was written."""
    name, tree = reference.name, context.home
    history = history_of(tree)
    with context.asking_history():
        origin = context.origin(reference, tree)
        old = skill_file(history.vanished_since(origin), name) if origin else None
        departure = history.departure(old) if old else None
        if origin is None or old is None or departure is None:
            return None
        if absence := why_absent(tree, old):
            return Unknown(absence)
        successor = departure.successor or ""
        is_kept = unloaded_skill(tree, name) or name in skills_of(tree).members
        if is_kept or (tree.paths.by_stem(name) and not skill_name(successor)):
            return Unknown(SkillReason.ELSEWHERE)
        if departure.commit and history.adds_submodule(departure.commit):
            return Unknown(Reason.MOVED_TO_SUBMODULE)
        new, now = skill_name(successor), Place(tree, successor) if successor else None
        was = Place(tree, old)
        return Gone(was, origin, Proof.DRIFT, departure.commit, new, departure.is_sure, now)
    return None


def _absent(context: Context, reference: Reference) -> Found | Gone | NotIn | Unknown | None:
    tree = context.home
    if not skills_of(tree).members:
        return None
    found = look_up(context, reference, reference.parts[0], tree, skills_of)
    if isinstance(found, Gone):
        declared = front_field(tree, found.was.path, "name")
        return found._replace(successor=declared[0], is_sure=True) if declared else found
    if not isinstance(found, NotIn):
        return found
    if is_stand_in(reference.name, context.packs):
        return Unknown(Reason.STAND_IN)
    word_before = _words_around(reference)[0][-1]
    # Bold also stresses an adjective, as in "our one **tool-free** skill".
    is_code = reference.mention is not None and not reference.mention.is_bare
    is_stress = not is_code and word_before not in ("", "the", "skill", "skill:")
    if word_before in ("a", "an") or is_stress:
        return Unknown(SkillReason.ILLUSTRATION)
    is_located = any("skills/" in mention.text for mention in reference.block.mentions[:50])
    if is_located or word_before.endswith("'s"):
        return None
    return found._replace(proof=Proof.NAMESPACE, is_doubtful=True)
