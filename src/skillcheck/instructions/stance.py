"""How the text means a reference: as a fact, an example, a plan, another project's, or as absent.

A stance can only hold a finding back, so a wrong guess here costs a finding and never adds one.
"""

from __future__ import annotations

import posixpath
import re
from enum import Enum
from functools import cached_property

from skillcheck.instructions.document import Block, Section, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Reference, Role
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.instructions.structure import sentence_of

_ARROWS = ("→", "->")
_LABEL_REACH = 400
_EXPANSION = re.compile(r"\$\{?([A-Za-z_]\w*)")


class Stance(Enum):
    """The value is the reason given when the stance leaves a claim unknown."""

    STATED = "stated"
    EXAMPLE = "an example"
    PLANNED = "something to be created"
    PLACEHOLDER = "a placeholder"
    MADE = "under a heading or lead about what gets made"
    LOCAL = "defined by the document itself"
    FOREIGN = "said to belong to another project"
    PAST = "named as past or unwanted"
    DENIED = "said not to exist"


def words_around(reference: Reference, sentence: Sentence) -> tuple[str, str]:
    if reference.mention:
        return reference.mention.before, reference.mention.after
    return sentence.before(reference.start), sentence.after(reference.end)


class Wording:
    """The stances in one document. Few references fail, so each is worked out when asked for."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._cues = reading.cues
        self._own: dict[Reference, Stance] = {}
        self._of_block: dict[Block, Stance] = {}
        self._of_section: dict[Section, Stance] = {}
        self._may_deny: dict[Sentence, bool] = {}
        self._wrong_lines: dict[Block, set[int]] = {}

    def stance(self, reference: Reference) -> Stance:
        """Its own, or else what the rest of the document makes of the same thing."""
        stance, name = self.own_stance(reference), _key(reference)
        if stance in (Stance.STATED, Stance.EXAMPLE):
            # A prototype tells of a function that is defined somewhere else.
            is_prototype = reference.arguments is not None and bool(reference.arguments.types)
            if reference.form is Form.NAME and name in self._defined and not is_prototype:
                return Stance.LOCAL
            elsewhere = {self.own_stance(other) for other in self._namesakes.get(name, ())[:50]}
            if Stance.DENIED in elsewhere:
                return Stance.PAST
            if Stance.PLANNED in elsewhere:
                return Stance.PLANNED
            if self._is_made_up(reference):
                return Stance.PLACEHOLDER
        return stance

    def own_stance(self, reference: Reference) -> Stance:
        if reference not in self._own:
            sentence = sentence_of(reference)
            if reference.role is Role.OUTPUT:
                self._own[reference] = Stance.PLANNED
            elif sentence is None:
                self._own[reference] = self._in_fence(reference)
            else:
                self._own[reference] = self._in_sentence(reference, sentence)
        return self._own[reference]

    def may_deny(self, sentence: Sentence) -> bool:
        """A quick look that spares reading most sentences closely."""
        if sentence not in self._may_deny:
            keys = ("gone", "denies-before", "denies-after")
            self._may_deny[sentence] = any(self._cues[key].is_in(sentence.words) for key in keys)
        return self._may_deny[sentence]

    def is_denied(self, before: str, after: str) -> bool:
        cues = self._cues
        is_gone = cues["gone"].ends(before) or (
            cues["gone"].starts(after, 3) and not after.endswith("§")
        )
        return (
            is_gone or cues["denies-before"].ends(before) or cues["denies-after"].starts(after, 3)
        )

    def is_denied_next(self, sentence: Sentence) -> bool:
        """As in "Old notes mention `x`. It does not exist here." """
        later = (s for s in sentence.block.sentences[:50] if s.start >= sentence.end)
        following = next(later, None)
        if following is None or following.column != sentence.column or following.mentions:
            return False
        return self._cues["denies-previous"].starts(following.words, 3)

    def may_tell_of_a_change(self, reference: Reference) -> bool:
        """Whether the text is anything but a plain statement that the thing is there."""
        sentence = sentence_of(reference)
        block = reference.block
        if sentence is None:
            line = reference.document.lines[reference.document.position(reference.start)[0] - 1]
            words = line.partition("#")[2].lower() or line.partition("//")[2].lower()
        else:
            words = " ".join(s.words for s in (block.sentences if block.table else [sentence]))
        letters = [character for character in words if character.isalpha()]
        is_unreadable = sum(not letter.isascii() for letter in letters) * 4 > len(letters)
        cues = (self._cues[key] for key in ("gone", "past", "negations", "conditional"))
        return is_unreadable or any(cue.is_in(words) for cue in cues)

    def is_change_log(self, block: Block) -> bool:
        """Such text is right about its own time."""
        titles = (
            block.document.path.rpartition("/")[2],
            *(s.title for s in block.section.lineage()),
        )
        return any(self._cues["change-logs"].is_in(t.lower().replace("_", " ")) for t in titles)

    @cached_property
    def is_sample(self) -> bool:
        """Whether the file's name calls it a template or a set of examples."""
        name = posixpath.basename(self._reading.document.path).lower()
        return self._cues["example"].is_in(name.replace("_", " ").replace("-", " "))

    def _in_sentence(self, reference: Reference, sentence: Sentence) -> Stance:
        cues, (before, after) = self._cues, words_around(reference, sentence)
        if self.is_denied(before, after) or self.is_denied_next(sentence):
            return Stance.DENIED
        is_pair = len(sentence.mentions) == 2
        # What an earlier clause rejects, a later one may replace.
        clause = before.rpartition(";")[2]
        if cues["instructs"].is_word(verb := clause.rpartition(",")[2].strip()):
            clause = verb
        if (
            cues["unwanted"].ends(clause, 1)
            or cues["past"].is_in(f"{clause} {after[:30].partition(';')[0]}")
            or cues["gone"].ends(clause, 2)
            or self._is_marked_wrong(sentence.block, reference.start)
            or (reference.arguments is not None and cues["refused"].starts(after, 1))
            or _is_mapped(reference)
            or (is_pair and after.startswith(tuple(f"{arrow} §" for arrow in _ARROWS)))
        ):
            return Stance.PAST
        around = self._of_label(sentence.header) or self.of_block(sentence.block)
        if around is Stance.MADE:  # files get made, but the names beside them are real
            around = Stance.PLANNED if reference.form is Form.PATH else Stance.STATED
        if around is Stance.PAST:
            return around
        is_owned = _follows_an_owner(reference, sentence)
        is_owned = is_owned or cues["theirs"].ends(before, 8)
        if is_owned or cues["foreign"].ends(before, 8) or cues["foreign"].starts(after, 3):
            return Stance.FOREIGN
        is_path = reference.form is Form.PATH
        is_made = cues["creates"].ends(before, 5 if is_path else 2) and "existing" not in before
        if is_path and not is_made:
            is_copy = before.endswith(tuple(f"§ {arrow}" for arrow in _ARROWS))
            is_optional = cues["conditional"].ends(before) and after.startswith(("exist", "is "))
            # A path alone above a listing may be a file that the reader is to write.
            is_caption = sentence.words in ("§:", "§ :") and sentence.block in self._captions
            is_written = cues["writes"].ends(before, 5) and "existing" not in before
            is_made = is_copy or is_optional or is_caption or is_written
        is_source = is_path and cues["means"].ends(before)
        is_made = (is_made or cues["planned"].ends(before, 4)) and not is_source
        if is_made or cues["planned"].starts(after, 3):
            return Stance.PLANNED
        if around is Stance.STATED and (
            cues["example"].ends(before, 4) or cues["example"].is_in(after[:40])
        ):
            return Stance.EXAMPLE
        return around

    def _is_marked_wrong(self, block: Block, at: int) -> bool:
        """Whether the last label that opens a line, here or in the lead, is "Wrong:" or a cross."""
        plain, lead = block.document.plain, block.lead
        text = plain[max(lead.start, lead.end - _LABEL_REACH) : lead.end] if lead else ""
        text += "\n" + plain[max(block.start, at - _LABEL_REACH) : at]
        for line in reversed(text.lower().split("\n")):
            label, colon, _ = line.replace("*", "").strip().partition(":")
            mark = label if colon and label.isascii() else label[:1]
            if self._cues["right-way"].is_word(mark):
                return False
            if self._cues["wrong-way"].is_word(mark):
                return True
        return False

    def _in_fence(self, reference: Reference) -> Stance:
        """Code in a fence is an example by nature; what it uses must be real all the same."""
        fence = reference.block
        if fence not in self._wrong_lines:
            self._wrong_lines[fence] = self._counter_examples(fence)
        if fence.document.position(reference.start)[0] in self._wrong_lines[fence]:
            return Stance.PAST
        stance = self.of_block(fence)
        if stance in (Stance.PAST, Stance.FOREIGN) or self._is_hypothetical(fence.section):
            return stance
        # A file under "Example" may well be made up, but a variable or a program's option is real.
        is_file = reference.form is Form.PATH and not reference.is_piece
        return (Stance.PLANNED if stance is Stance.MADE else stance) if is_file else Stance.STATED

    def _counter_examples(self, fence: Block) -> set[int]:
        """The lines that a comment marks as the wrong way."""
        marked, is_wrong = set(), False
        first, _ = fence.document.position(fence.start)
        for number, line in enumerate(fence.text.lower().replace("n't", " not").split("\n"), first):
            code, _, comment = line.replace("//", "#").partition("#")
            is_marked = self._opens_wrong_way(comment)
            if self._cues["right-way"].starts(comment):
                is_wrong = False
            elif is_marked and not code.strip():
                is_wrong = True
            if is_marked or is_wrong:
                marked.add(number)
        return marked

    def _opens_wrong_way(self, label: str) -> bool:
        """A label "Before:" shows the old way, but "Before you commit:" leads to steps."""
        first, _, rest = label.strip(" #*").partition(" ")
        is_clause = self._cues["only-alone"].is_word(first) and rest[:1].isalpha()
        return self._cues["wrong-way"].starts(label) and not is_clause

    def of_block(self, block: Block) -> Stance:
        """What a block takes from the sentence that introduces it, and from its headings."""
        if block not in self._of_block:
            lead = block.lead.sentences[-1].words if block.lead and block.lead.sentences else ""
            stance = self._of_label(lead) if lead.endswith(":") else None
            if any(self._cues["hypothetical"].is_in(s.words) for s in block.sentences):
                stance = Stance.PLANNED
            self._of_block[block] = stance or self._in_section(block)
        return self._of_block[block]

    def _in_section(self, block: Block) -> Stance:
        section = block.section
        if section not in self._of_section:
            # The title names the whole document, so it says nothing of a part.
            titles = (above.title.lower() for above in section.lineage() if above.level > 1)
            stance = next(filter(None, map(self._of_label, titles)), Stance.STATED)
            if self.is_change_log(block):
                stance = Stance.PAST
            elif self._is_hypothetical(section):
                stance = Stance.PLANNED
            elif stance is Stance.STATED and self._cues["example"].is_in(
                block.document.path.lower()
            ):
                stance = Stance.EXAMPLE
            self._of_section[section] = stance
        return self._of_section[section]

    def _is_hypothetical(self, section: Section) -> bool:
        openings = (block for above in section.lineage() for block in above.blocks[:3])
        return any(self._cues["hypothetical"].is_in(s.words) for b in openings for s in b.sentences)

    def _of_label(self, label: str) -> Stance | None:
        cues = self._cues
        if len(label) < 40 and (self._opens_wrong_way(label) or cues["gone"].starts(label)):
            return Stance.PAST
        if cues["foreign"].starts(label) or cues["theirs"].starts(label):
            return Stance.FOREIGN
        if cues["planned-labels"].is_in(label):
            return Stance.PLANNED
        is_creating = label.endswith(":") and cues["creates"].ends(label, 3)
        if is_creating or cues["output-labels"].is_in(label):
            return Stance.MADE
        return Stance.EXAMPLE if cues["example"].is_in(label) else None

    @cached_property
    def _captions(self) -> set[Block | None]:
        return {block.lead for block in self._reading.document.blocks if block.kind == "fence"}

    @cached_property
    def _defined(self) -> set[str]:
        """Also each variable that the document's own commands expand, other than to print it."""
        fences = (block for block in self._reading.document.blocks if block.kind == "fence")
        lines = (line for fence in fences if "$" in fence.text for line in fence.text.split("\n"))
        commands = (line.partition("echo ")[0] for line in lines)
        return self._reading.defined.union(*map(_EXPANSION.findall, commands))

    @cached_property
    def _namesakes(self) -> dict[str, list[Reference]]:
        found: dict[str, list[Reference]] = {}
        for reference in self._reading.of_form(Form.NAME, Form.PATH):
            if reference.mention or reference.role is Role.OUTPUT:
                found.setdefault(_key(reference), []).append(reference)
        return found

    @cached_property
    def made_paths(self) -> list[Reference]:
        """The files and folders that the document tells its reader to make."""
        paths = self._reading.of_form(Form.PATH)
        return [path for path in paths if self.own_stance(path) is Stance.PLANNED]

    def is_made(self, path: str) -> bool:
        """Whether the document makes this file or folder, or something in it."""
        wanted = f"/{path.strip('/')}/"
        return any(wanted in f"/{made.name.strip('/')}/" for made in self.made_paths)

    def is_in_made(self, reference: Reference) -> bool:
        """Whether a path lies in a folder that one of the document's commands makes."""
        path = f"/{posixpath.join(reference.base, reference.name).removeprefix('./')}/"
        made = (other.name for other in self.made_paths if other.role is Role.OUTPUT)
        return any(path.startswith(f"/{folder.removeprefix('./').strip('/')}/") for folder in made)

    @cached_property
    def _topics(self) -> set[str]:
        """A tutorial that creates scale.cu goes on to test_scale.py and gen_scale_module."""
        created = (p for p in self.made_paths if p.mention and "creat" in p.mention.before[-40:])
        stems = {_key(path).partition(".")[0].lower() for path in created}
        slots = (text.partition(">")[0] for text in self._reading.document.plain.split("_<")[1:])
        return set(sorted((stems | {slot for slot in slots if slot.isalpha()}) - {""})[:20])

    def _is_made_up(self, reference: Reference) -> bool:
        if reference.form not in (Form.NAME, Form.PATH, Form.WORD, Form.LINK):
            return False
        text = ".".join(part.text for part in reference.parts)
        spaced = "".join(c if c.isalnum() else "_" for c in f"_{text.lower()}_")
        is_topic = reference.form is not Form.LINK and any(f"_{t}_" in spaced for t in self._topics)
        return is_topic or is_stand_in(text, self._reading.packs)


def _key(reference: Reference) -> str:
    return posixpath.basename(reference.name.rstrip("/"))


def _is_mapped(reference: Reference) -> bool:
    """A row of nothing but two names from one package gives the old one and the new."""
    block = reference.block
    if not (block.table and reference.parts[1:]) or [c.words for c in block.sentences] != ["§"] * 2:
        return False
    old, new = block.mentions
    return old is reference.mention and new.text.startswith(f"{reference.parts[0].text}.")


def _follows_an_owner(reference: Reference, sentence: Sentence) -> bool:
    """A capital inside a word marks a project's name, as in "vLLM's" or "your MillDSL checkout"."""
    start = reference.mention.outer_start if reference.mention else reference.start
    at = start - sentence.start
    words = ["", "", *sentence.text[max(0, at - 40) : at].replace("(", " ").split()]
    owner = words[-1].removesuffix("'s") if words[-1].endswith("'s") else ""
    owner = words[-2] if words[-1] in ("checkout", "repo") else owner
    return any(map(str.isupper, owner[1:]))
