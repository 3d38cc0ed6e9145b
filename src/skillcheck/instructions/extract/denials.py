"""Sentences that say that something does not exist."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import DenialClaim, NameClaim, PathClaim, Stance
from skillcheck.instructions.document import Mention
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.instructions.stance import LIST, NOT_THERE, block_stance, denies_previous, is_denied

_HERE = r"(?:this|the|our) (?:repo|repository|fork|project|codebase|tree|port)"
_KIND = (
    r"(?:(?:macro|function|class|decorator|file|script|folder|directory|helper"
    r"|variant|env|environment|variable|var)s? ?)*"
)
# "There is no X on this path" denies X only there, which no search can contradict.
_UNSCOPED = rf"(?:(?:in {_HERE}|here|any ?more|anywhere|yet|at all) ?)*(?:[.;:,()—–-]|$)"
_THERE_IS_NO = re.compile(rf"(?:there(?: is|'s| are)|{_HERE} has|we have) no(?: such)?{LIST}$")
_AND_NOTHING_MORE = re.compile(rf"^{LIST}{_KIND}{_UNSCOPED}")
_DOES_NOT_EXIST = re.compile(rf"^{LIST}{_KIND}{NOT_THERE} ?{_UNSCOPED}")
_CONDITION = re.compile(r"\b(?:if|when|unless|until|whether|where|once|ensure|verify|check|sure)\b")


def extract(reading: Reading) -> None:
    """A denial is checked in reverse, and covers every mention of its subject in the file."""
    denied: dict[Mention, bool] = {}
    for block in reading.document.blocks:
        for previous, sentence in zip(block.sentences, block.sentences[1:], strict=False):
            if denies_previous(sentence):
                denied.update((m, False) for m in previous.mentions if not m.is_bare)
    absent = (m for m in reading.mentions if reading.stance(m) is Stance.ABSENT)
    denied.update((m, True) for m in absent if is_denied(m) and not _CONDITION.search(m.before))
    subjects = set()
    for mention, direct in denied.items():
        if path := reading.paths.get(mention):
            name = path.path.text
        elif shape := reading.names.get(mention):
            name = shape.parts[-1].text
        else:
            continue
        subjects.add(name)
        is_checkable = bool(path) or (
            is_distinctive(name) and len(reading.names[mention].parts) == 1
        )
        if is_checkable and name and (not direct or _is_unscoped(mention)):
            block, start, end = mention.sentence.block, mention.start, mention.end
            denial = DenialClaim(
                block=block, start=start, end=end, name=name, is_path=bool(path), direct=direct
            )
            # Migration notes may speak of a release that is still to come.
            if block_stance(block) is Stance.CHANGING:
                denial.stance = Stance.CHANGING
            reading.add(denial)
    for claim in reading.claims:
        is_name = isinstance(claim, NameClaim) and claim.name.text in subjects
        if is_name or (isinstance(claim, PathClaim) and claim.path in subjects):
            claim.stance = Stance.ABSENT


def _is_unscoped(mention: Mention) -> bool:
    if _THERE_IS_NO.search(mention.before):
        return bool(_AND_NOTHING_MORE.match(mention.after))
    return bool(_DOES_NOT_EXIST.match(mention.after))
