"""The values that a run returns. Positions count from 1, in code points, end exclusive."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
Status = Literal["verified", "refuted", "unknown"]
FailOn = Literal["error", "warning", "never"]
# What a claim asserts: only that something of this name exists, or something more about it.
Depth = Literal["name", "statement"]
# With `code-wrong`, the text is right and the code is at fault.
Answer = Literal["holds", "false", "code-wrong", "unclear", "no-claim"]

# The rule under which --strict reports an unaccounted name.
UNACCOUNTED = "unaccounted-name"

FAILING: dict[str, tuple[Severity, ...]] = {
    "error": ("error",),
    "warning": ("error", "warning"),
    "never": (),
}


@dataclass(frozen=True)
class Position:
    """Another place where a finding's subject stands."""

    line: int
    column: int


@dataclass(frozen=True)
class Evidence:
    """One step of a proof. `root` is set when `file` and `commit` belong to another tree."""

    note: str
    file: str | None = None
    line: int | None = None
    commit: str | None = None
    root: str | None = None
    # Code that is gone, where an earlier commit had it.
    _past: CodeLine | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, order=True)
class Edit:
    """Replaces `start:end` of a document's text, in which every line ends with one LF."""

    start: int
    end: int
    text: str
    safe: bool = True


@dataclass(frozen=True)
class Fix:
    """What the `original` text at this line and column should read. Mostly, that is the subject.

    It is `safe` when history proves it, and it changes only where a thing is or what it is called.
    """

    safe: bool
    replacement: str
    original: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    column: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Replacement:
    """A reviewer's correction of the `old` text, with its reason."""

    edit: Edit
    why: str
    old: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A refuted claim, at its first place in a file.

    `cause` is equal for the findings that one change or one mistake explains.
    """

    rule: str
    severity: Severity
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    subject: str
    message: str
    also: tuple[Position, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    fix: Fix | None = None
    cause: str = ""
    _edits: tuple[Edit, ...] = field(default=(), repr=False, compare=False)
    # A reviewer's replacements, which only `review --fix` and the editor write.
    _replacements: tuple[Replacement, ...] = field(default=(), repr=False, compare=False)
    # What lacks the subject, such as one of two scripts that are given the same option.
    _scope: str = field(default="", repr=False, compare=False)
    _merged: tuple[Finding, ...] = field(default=(), repr=False, compare=False)

    @property
    def _places(self) -> tuple[Finding, ...]:
        """Each place as a finding of its own."""
        return self._merged or (self,)


@dataclass(frozen=True, kw_only=True)
class Unaccounted:
    """A name that the tree lacks and nothing explains, at its first place in a file.

    `text` is the sentence that holds it, and `near` has the nearest real names, best first.
    """

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    subject: str
    text: str
    also: tuple[Position, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    near: tuple[str, ...] = ()


class Anchor(NamedTuple):
    """Code that a claim rests on: a definition or key if it has a `name`, else these lines.

    A whole file or folder has no lines. `root` is set when it belongs to another tree.
    """

    file: str
    line: int | None = None
    end_line: int | None = None
    name: str = ""
    root: str | None = None


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    """Any claim with its verdict. `reason` says why it is refuted or unknown."""

    rule: str
    file: str
    line: int
    column: int
    subject: str
    verdict: Status
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    end_line: int = 0
    end_column: int = 0
    depth: Depth = "name"
    # An unknown claim whose name the tree lacks, with nothing to explain it.
    unaccounted: bool = False
    # For any other unknown claim, what explains it: a word that stays, unlike those of `reason`.
    explained_by: str = ""
    _bound_to: str = field(default="", repr=False, compare=False)
    _anchor: Anchor | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Objection:
    """Words of a passage that a reviewer found at odds with the code.

    `replacement` is what `review --fix` writes in place of `replaces`; an empty one deletes.
    """

    words: str
    why: str
    evidence: tuple[Evidence, ...] = ()
    replaces: str = ""
    replacement: str | None = None
    blames_code: bool = False


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A paragraph, list item, table row or fence. `answer` is set while a review of it stands.

    `evidence` is what the answer rests on. `objections` may outlast the answer that they were
    part of. `has_lapsed` says that there was an answer, and that what it rested on has changed.
    """

    file: str
    line: int
    end_line: int
    text: str
    headings: tuple[str, ...] = ()
    rests_on: tuple[Anchor, ...] = ()
    answer: Answer | None = None
    evidence: tuple[Evidence, ...] = ()
    objections: tuple[Objection, ...] = ()
    has_lapsed: bool = False

    @property
    def is_unsupported(self) -> bool:
        """A `holds` that rests on nothing. It is kept, but never counts as checked."""
        return self.answer == "holds" and not self.evidence


@dataclass(frozen=True, kw_only=True)
class Reread:
    """A passage that rests on code which a change altered. It never fails a run."""

    file: str
    line: int
    end_line: int
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How many files were read, and what became of their claims and passages.

    Of the verified claims, `statements` say more than that a name exists. `unaccounted` counts
    names, each once for a file.
    """

    files: int = 0
    claims: int = 0
    verified: int = 0
    refuted: int = 0
    unknown: int = 0
    statements: int = 0
    passages: int = 0
    unreviewed: int = 0
    unsupported: int = 0
    unaccounted: int = 0


def bare(subject: str) -> str:
    """A name without the marks of how it is used, so that `@x`, `$x` and `x()` are one subject."""
    return " ".join(subject.split()).lstrip("@$").removesuffix("()")


def summarise(
    files: int, claims: Sequence[CheckedClaim], passages: Sequence[Passage] = ()
) -> Summary:
    verdicts = Counter(str(claim.verdict) for claim in claims)
    return Summary(
        files=files,
        claims=len(claims),
        statements=sum(c.verdict == "verified" and c.depth == "statement" for c in claims),
        passages=len(passages),
        unsupported=sum(passage.is_unsupported for passage in passages),
        unreviewed=sum(passage.answer is None for passage in passages),
        unaccounted=len({(c.file, bare(c.subject)) for c in claims if c.unaccounted}),
        **verdicts,
    )


@dataclass(frozen=True)
class Source:
    """A document as it was read, for showing its lines and for fixing it."""

    root: Path
    path: str
    data: bytes
    text: str
    # False outside a sparse checkout, where there is no file to fix.
    is_checked_out: bool = True
    # git ignores it and the user did not name it, so its text stays out of every shared file.
    is_private: bool = False


class CodeLine(NamedTuple):
    """The line that a piece of evidence points to, in the checked state or else at `commit`.

    With no number, it is the line that has the name most `like` this one.
    """

    root: str | None
    file: str
    line: int
    commit: str = ""
    like: str = ""


def code_behind(step: Evidence, lacking: str = "") -> CodeLine | None:
    """What to show for a step. `lacking` is the name that its file was searched for in vain."""
    if step.file and step.line:
        return CodeLine(step.root, step.file, step.line)
    if step.file and lacking and not step.commit:
        return CodeLine(step.root, step.file, 0, like=lacking)
    return step._past


class Excerpt(NamedTuple):
    """The lines of code around a cited one."""

    first_line: int
    lines: tuple[str, ...]
    cited: int


class State(NamedTuple):
    """What was checked: a commit, if there is one, and whether files differ from it."""

    commit: str | None = None
    is_modified: bool = False


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of a run. `notes` say what could not be checked, and what was held back."""

    findings: tuple[Finding, ...] = ()
    claims: tuple[CheckedClaim, ...] = ()
    summary: Summary = Summary()
    notes: tuple[str, ...] = ()
    fail_on: FailOn = "error"
    reread: tuple[Reread, ...] = ()
    unaccounted: tuple[Unaccounted, ...] = ()
    # Under --since, the findings and the unaccounted names are only the new ones.
    _is_change: bool = field(default=False, repr=False, compare=False)
    _passages: tuple[Passage, ...] = field(default=(), repr=False, compare=False)
    _sources: Mapping[str, Source] = field(default_factory=dict, repr=False, compare=False)
    # These two are filled in by a detailed run alone.
    _state: State = field(default=State(), repr=False, compare=False)
    _excerpts: Mapping[CodeLine, Excerpt] = field(default_factory=dict, repr=False, compare=False)

    @property
    def failed(self) -> bool:
        """Whether a finding is at or above `fail_on`."""
        return any(finding.severity in FAILING[self.fail_on] for finding in self.findings)
