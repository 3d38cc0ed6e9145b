"""How the text means a mention: as a fact, an example, a plan, another project's, or as absent.

A cue can only take proofs away, so a wrong guess here costs a finding and never adds one.
"""

from __future__ import annotations

import re
from functools import lru_cache

from skillcheck.instructions.claims import Stance
from skillcheck.instructions.document import Block, Mention, Section, Sentence

# Cues match `Sentence.words`, in which § stands for a mention, and ¤ for the one in question.
LIST = r"(?:[ ,/+]|§|\b(?:and|or|nor)\b)*"
_NOUN = r"(?:[\w-]+ ){0,2}?"
_GONE = r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|gone|obsolete)"
NOT_THERE = (
    r"(?:(?:does|do|did)(?: not|n't) (?:yet |currently )?exist|no longer exists?|never existed"
    r"|(?:is|are)(?: not|n't) (?:defined|implemented|present|real)"
    rf"|(?:was|were|is|are|ha(?:s|ve) (?:since )?been) (?:now |since )?{_GONE})"
)
_DENIED_BEFORE = re.compile(
    rf"(?:\bno(?: such)?|\bnever had|(?:\bnot|n't) (?:have|define|ship)|\b{_GONE}|\bneither)"
    rf"(?: an?| the| any| old| more)*{LIST}$"
)
_DENIED_AFTER = re.compile(rf"^{LIST}(?:\([^()]*\) )?{_NOUN}(?:{NOT_THERE}|\({_GONE})")
_DENIES_PREVIOUS = re.compile(
    rf"^\W*(?:(?:neither|none)\b[^§]*\b(?:exists?|defined|present)\b"
    rf"|(?:that|this|these|those|it|they|both|all)\b[^§,;]*{NOT_THERE})"
)
_UNWANTED_BEFORE = re.compile(
    r"(?:\b(?:not|never|avoid|without|instead of|rather than|unlike|formerly|previously|was"
    r"|old|original|former|(?<=§ )over|no \w+|replaces?|no longer"
    r"|(?:renam|mov|migrat|switch)(?:ed|ing)[\w ]{0,30} from)|n't)"
    rf"(?: (?:use|call|set|add|create|import|write|pass|run|\w+ing|named?|called"
    rf"|in|an?|the|any))*{LIST}$"
)
_RENAMES = re.compile(r"\b(?:(?:move|rename|replace|change)[ds]?¤(?:to|with|→|->) §|split¤into)")
_PAST = re.compile(
    r"\b(?:used to (?:be|have|live|exist)|previously|formerly|originally|historically|at the time"
    r"|typos?|misspel\w+"
    r"|(?:older|earlier) (?:[\w-]+ )?(?:versions?|revisions?|docs|notes|releases?))\b"
)
_FOREIGN_BEFORE = re.compile(r"\b(?:upstream|(?:an)?other (?:repo|project)|external)[^;:—]{0,80}$")
# A capital inside a word marks a project's name, as in "vLLM's", and this cue needs the case.
_OWNER_BEFORE = re.compile(r"(?:\w[A-Z]\w*(?:'s| checkout| repo)|\b[Tt]heir)[\s(]+$")
_FAILS = re.compile(
    r"raises (?:an? )?typeerror|is (?:wrong|invalid)|(?:does not|doesn't|won't) work"
    rf"|{LIST}{_NOUN}(?:is|are) no longer\b"
)
_ANOTHER_BRANCH = re.compile(r"\b(?:from|on) (?:the )?branch §")
_FOREIGN_AFTER = re.compile(
    rf"^{LIST}{_NOUN}\(?(?:(?:(?:in|from|on|of) (?:the )?)?upstream"
    rf"|in (?:that|their) (?:repo|project))"
)
_EXAMPLE_BEFORE = re.compile(
    r"(?:\be\.g\b|\b(?:for example|for instance|such as|like|say|examples?|suppose|imagine)\b)"
)
_HYPOTHETICAL = re.compile(
    r"\b(?:hypothetical|illustrative|fictional|made-up|invented)"
    r"|^(?:let's )?(?:say|suppose|imagine) (?:you|we)\b"
)
_WRITTEN_BEFORE = re.compile(
    r"\b(?:creat|generat|produc|writ|wrot|sav|emit|dump|output|record|append|stor|cop[yi]|renam|nam"
    r"|add|put|plac|new|scaffold|install|download|clon|log)(?:[tg]?(?:e|es|ed|en|ing)|s)?\b"
    r"[^;]{0,70}(?<!existing)$|(?:→|->)$"
)
_MAY_EXIST = re.compile(
    r"\b(?:if|whether|when|unless|once)(?: an?| the)?¤(?:exists|is present|is there)"
)
_DEFINED_BEFORE = re.compile(
    rf"\b(?:create|define|implement|introduce|add an?|new|write|spell|name it|named|called)\b"
    rf" ?{_NOUN}{LIST}$"
)
_PLANNED_AFTER = re.compile(
    rf"^{LIST}{_NOUN}(?:\((?:new|create|generated|planned|optional)"
    r"|(?:is|are|gets?) (?:auto-?)?(?:created|generated|written|produced)|\(?if (?:it|present|any))"
)
_ABOUT_A_CHANGE = re.compile(rf"\b(?:{_GONE}|deprecated)\b")
_FUTURE = re.compile(r"\b(?:will be|would|planned|proposed|not yet|to be (?:added|created)|todo)\b")

_LOG_OF_CHANGES = r"changelog|migration|deprecat|release.notes|breaking changes"
_LABELS = (
    (
        Stance.ABSENT,
        r"^\W*(?:old|original|before|wrong|bad|incorrect|don't|avoid|removed)\b[^.]{0,30}$|❌",
    ),
    (Stance.CHANGING, rf"(?:{_LOG_OF_CHANGES})|^(?:legacy|from|v\d+|history)$"),
    (Stance.FOREIGN, r"^\W*upstream\b"),
    (Stance.PLANNED, r"\b(?:planned|future|roadmap|proposed|proposal|todo|outputs?|artifacts)\b"),
    (
        Stance.PLANNED,
        r"\bto (?:be )?(?:create|add|build|built|generate)|\bcreate\b.*:$|\bnew files?\b",
    ),
    (Stance.EXAMPLE, r"\b(?:hypothetical|examples?|sample|template)\b"),
)
_SAMPLE_FILE = re.compile(r"(?:example|template)s?(?:/|\.md$)", re.IGNORECASE)
_LABEL_CUES = [(stance, re.compile(pattern)) for stance, pattern in _LABELS]
_WRONG_WAY = re.compile(
    r"(?:#|//)\W*(?:wrong|bad|incorrect|don't|do not|avoid|before|old)\b|❌|✗", re.I
)
_RIGHT_WAY = re.compile(r"(?:#|//)\W*(?:right|good|correct|after|new|prefer|do:|use)\b|✅|✓", re.I)


def is_denied(mention: Mention) -> bool:
    """Whether the sentence says that the thing does not exist, or no longer does."""
    return bool(_DENIED_BEFORE.search(mention.before[-120:]) or _DENIED_AFTER.match(mention.after))


def denies_previous(sentence: Sentence) -> bool:
    return bool(_DENIES_PREVIOUS.match(sentence.words))


def stance_of(mention: Mention, *, is_path: bool) -> Stance:
    sentence, at = mention.sentence, mention.outer_start - mention.sentence.start
    stance = stance_at(sentence, mention.before, mention.after, is_path=is_path)
    is_owned = stance is Stance.STATED and _OWNER_BEFORE.search(sentence.text, max(0, at - 40), at)
    return Stance.FOREIGN if is_owned else stance


def stance_at(sentence: Sentence, before: str, after: str, *, is_path: bool = False) -> Stance:
    near = before[-120:]
    if _DENIED_BEFORE.search(near) or _DENIED_AFTER.match(after):
        return Stance.ABSENT
    both_sides = f"{near[-20:]}¤{after[:12]}"
    if _RENAMES.search(both_sides) or _MAY_EXIST.search(both_sides) or _FAILS.match(after):
        return Stance.ABSENT
    if _UNWANTED_BEFORE.search(near) or _PAST.search(before) or _PAST.search(after[:30]):
        return Stance.ABSENT
    around = _label_stance(sentence.header) or block_stance(sentence.block)
    if around is Stance.ABSENT:
        return around
    if (
        _ANOTHER_BRANCH.search(f"{before} § {after}")
        or _FOREIGN_BEFORE.search(near)
        or _FOREIGN_AFTER.match(after)
    ):
        return Stance.FOREIGN
    made = _WRITTEN_BEFORE if is_path else _DEFINED_BEFORE
    if made.search(near) or _PLANNED_AFTER.match(after) or _FUTURE.search(f"{before} {after}"):
        return Stance.PLANNED
    if after.startswith(("→", "->")) or _ABOUT_A_CHANGE.search(f"{before[-200:]} {after[:200]}"):
        return Stance.CHANGING
    if around is Stance.STATED and _EXAMPLE_BEFORE.search(before):
        return Stance.EXAMPLE
    return around


@lru_cache(maxsize=64)
def _label_stance(label: str) -> Stance | None:
    return next((stance for stance, cue in _LABEL_CUES if cue.search(label)), None)


@lru_cache(maxsize=16)
def is_hypothetical(section: Section) -> bool:
    openings = (block for above in section.lineage() for block in above.blocks[:3])
    return any(_HYPOTHETICAL.search(s.words) for block in openings for s in block.sentences)


@lru_cache(maxsize=16)
def _section_stance(section: Section) -> Stance:
    if is_hypothetical(section):
        return Stance.PLANNED
    for above in section.lineage():
        # The title names the whole document, and a heading is too far away to deny anything.
        stance = _label_stance(above.title.lower()) if above.level > 1 else None
        if stance is not None:
            return Stance.EXAMPLE if stance is Stance.ABSENT else stance
    return Stance.STATED


@lru_cache(maxsize=16)
def block_stance(block: Block) -> Stance:
    """What a block takes from the sentence that introduces it, and from its headings."""
    if block.lead is not None and block.lead.sentences:
        introduction = block.lead.sentences[-1].words
        if introduction.endswith(":") and (stance := _label_stance(introduction)):
            return stance
    if any(_HYPOTHETICAL.search(sentence.words) for sentence in block.sentences):
        return Stance.PLANNED
    if re.search(_LOG_OF_CHANGES, block.document.path.rpartition("/")[2].lower()):
        return Stance.CHANGING
    stance = _section_stance(block.section)
    is_sample = stance is Stance.STATED and _SAMPLE_FILE.search(block.document.path)
    return Stance.EXAMPLE if is_sample else stance


def counter_examples(fence: Block) -> set[int]:
    """The lines of a fenced block that its comments mark as the wrong way."""
    first, _ = fence.document.position(fence.start)
    marked, is_wrong = set(), False
    for number, line in enumerate(fence.text.split("\n"), first):
        cue = _WRONG_WAY.search(line)
        if _RIGHT_WAY.search(line):
            is_wrong = False
        elif cue and not line[: cue.start()].strip("#/ \t"):
            is_wrong = True
        if cue or is_wrong:
            marked.add(number)
    return marked
