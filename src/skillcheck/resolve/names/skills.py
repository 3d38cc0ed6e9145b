"""The repository's skills and commands, as the scope of a word. Others may be installed too."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum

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
from skillcheck.instructions.stance import words_around
from skillcheck.instructions.structure import Nearness, sentence_of
from skillcheck.resolve.binding import Binding, Kind, Resolved, Tie, Time
from skillcheck.resolve.context import Context
from skillcheck.resolve.listed import ListedScope, not_in
from skillcheck.resolve.results import Found, Gone, Place, Proof, Unknown
from skillcheck.resolve.roots import trees


class SkillReason(Enum):
    BUILT_IN = "a built-in command"
    NO_SKILL = "it may be no skill at all"
    NOT_LOADED = "{} is not loaded: the file must be called SKILL.md"


def bind_to_skills(context: Context, reference: Reference) -> Iterator[Binding]:
    if reference.form not in (Form.WORD, Form.NAME):
        return
    name, home = reference.name, context.home
    is_called = _is_called_a_skill(reference)
    if reference.form is Form.NAME and not is_called:
        return
    scope = Skills(context, reference)
    if scope.file_of(name) or is_called or _stands_among_skills(context, reference):
        tie = Tie.STATED if _is_said_to_be_ours(reference) else Tie.LIKELY
    elif reference.subject.text[0] == "/":
        tie = Tie.LIKELY
    elif not home.has(name):
        tie = Tie.NEARBY
    else:
        return
    yield Binding(reference, reference.parts[0], home, scope, Kind.SKILL, tie)


class Skills(ListedScope):
    def __init__(self, context: Context, reference: Reference) -> None:
        super().__init__(context.home, skills_of)
        self.reference, self._trees = reference, trees(context, reference.block)

    def file_of(self, name: str) -> Place | None:
        for tree in self._trees:
            if path := skill_file(tree.paths, name) or linked_skill(tree, name):
                return Place(tree, path)
        return None

    def find(self, name: str) -> Resolved | None:
        if place := self.file_of(name):
            return Found(place)
        for tree in self._trees:
            if member := skills_of(tree).members.get(name):
                return Found(Place(tree, member.path))
        if path := unloaded_skill(self.tree, name):
            return Unknown(SkillReason.NOT_LOADED, path)
        return Unknown(SkillReason.BUILT_IN) if name in self.tree.packs["agents.commands"] else None

    def find_earlier(self, name: str, time: Time) -> Gone | Unknown | None:
        tree, history = self.tree, history_of(self.tree)
        old = skill_file(history.vanished_since(time.commit), name)
        departure = history.departure(old) if old else None
        if old is None or departure is None:
            return self._renamed_in_place(name, time)
        successor = departure.successor or ""
        if tree.paths.by_stem(name) and not skill_name(successor):
            return Unknown(SkillReason.NO_SKILL)
        now = Place(tree, successor) if successor else None
        new = skill_name(successor)
        return Gone(Place(tree, old), *time, departure.commit, new, departure.is_sure, now)

    def _renamed_in_place(self, name: str, time: Time) -> Gone | None:
        """Its frontmatter may declare another name now."""
        gone = super().find_earlier(name, time) if _is_called_a_skill(self.reference) else None
        if not isinstance(gone, Gone):
            return None
        declared = front_field(self.tree, gone.was.path, "name")
        return gone._replace(successor=declared[0], is_sure=True) if declared else gone

    def lack(self, name: str) -> Resolved | None:
        # With a slash, a word that the code holds is as likely a route or a folder.
        if self.reference.subject.text[0] == "/" and self.tree.has(name):
            return Unknown(SkillReason.NO_SKILL)
        proof = Proof.NAMESPACE if self.listing.members else Proof.ABSENT
        return not_in(self.tree, self.listing, name, proof)._replace(is_doubtful=True)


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
    # Bold also stresses an adjective, as in "our one **tool-free** skill".
    is_code = reference.mention is not None and not reference.mention.is_bare
    if not is_code and before[-1] not in ("", "the", "skill", "skill:"):
        return False
    is_labelled = before[-1] in ("skill", "skill:") and not after[0][:1].isalnum()
    # A skill has a `description`, so one plain word is a name only before "skill".
    is_part = after[1] in ("field", "directory", "folder") if after[1:] else False
    is_head = after[0].rstrip(".,:;)") == "skill" and not is_part
    return is_head or (is_labelled and reference.form is Form.WORD)


def _is_said_to_be_ours(reference: Reference) -> bool:
    """Not "a `name` skill", "their `name` skill", or one whose place the passage gives."""
    before = _words_around(reference)[0][-1]
    is_located = any("skills/" in mention.text for mention in reference.block.mentions[:50])
    return not (before in ("a", "an") or before.endswith("'s") or is_located)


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
