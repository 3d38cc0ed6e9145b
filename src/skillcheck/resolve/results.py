"""What a reference resolves to."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.source import Occurrence
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Token


class Proof(str, Enum):
    """Why a claim is false. Each explainer says which of these it outweighs."""

    DRIFT = "drift"  # it held when it was written, and a later change broke it
    GONE_BEFORE = "gone before"  # it had been removed when it was written
    GONE_WITH = "gone with"  # the very change that wrote it removed it
    CLOSED_SET = "closed set"  # everything of its kind is known, and it is not among them
    NAMESPACE = "namespace"  # the repository owns its family or its folder, and lacks it
    NEAR_MISS = "near miss"  # something real is spelt almost the same
    ABSENT = "absent"  # it is not there, and that is all: a question, and no refutation


class Reason(Enum):
    """Why a claim is unknown. A resolver may have an enum of its own; `{}` takes the detail."""

    OPEN_SCOPE = "{}"
    UNACCOUNTED = "not found where the text leads, and nothing explains that"
    OUTSIDE = "outside the repository"
    ROOT_NOT_GIVEN = "root not given: {}"
    ANOTHER_PROJECT = "in text about another project"
    EXTERNAL = "belongs to {}"
    COMMON_WORD = "a common word, which may mean anything"
    BUILT = "may be built at run time"
    UNSEARCHED = "{} could not be searched"
    UNREADABLE = "it could not be checked: {}"
    MOVED_TO_SUBMODULE = "it may have moved to a submodule"
    PATTERN = "a pattern, which need not match yet"
    NAMED_BY_CODE = "the code names it, and so makes it or looks for it"
    SKETCH = "part of a sketch, a formula or a sample"
    OUTPUT = "the instructions make it themselves"
    READER_DECIDES = "the reader is told to look at it, so no code has to"
    TELLS_OF_CHANGE = "the text may tell of this very change"
    OF_ITS_TIME = "the text tells of an earlier change, and of the code at that time"
    OWN_OF_TOOL = "{} provides it"
    ANY_PROJECT = "among the commands of tools that this project does not use"
    UNPLACED = "nothing says in which folder the command is run"
    FAR_FILE = "the passage itself does not name that file"
    STAND_IN = "a placeholder"
    IGNORED = "ignored by a comment"


class Place(NamedTuple):
    """With a `name`, the lines are those of its definition."""

    tree: Tree
    path: str
    line: int | None = None
    end_line: int | None = None
    name: str = ""


def place_of(tree: Tree, path: str, fact: Fact) -> Place:
    return Place(tree, path, fact.line, fact.end_line, fact.name)


def place_at(tree: Tree, use: Occurrence) -> Place:
    return Place(tree, use.file.path, use.line)


class Found(NamedTuple):
    place: Place
    fact: Fact | None = None
    noun: str = ""


class Unknown(NamedTuple):
    reason: Enum
    detail: str = ""
    place: Place | None = None


class Gone(NamedTuple):
    """It `was` there at the commit `then`, and left in `commit`, or in an uncommitted change.

    `successor` took its place, and `is_sure` says that the thing itself carried over.
    `scope` names what it left, where it may live on somewhere else: `now`.
    """

    was: Place
    then: str
    proof: Proof
    commit: str | None
    successor: str | None = None
    is_sure: bool = False
    now: Place | None = None
    scope: str = ""
    is_doubtful: bool = False
    noun: str = ""


class Changed(NamedTuple):
    """The `literal` gave the fact's value when it was written, and `commit` made that `value`."""

    place: Place
    literal: Token
    value: str
    commit: str | None


class NotIn(NamedTuple):
    """The scope `title` has no such `noun`. It has the `nearest`, and `meant` may be the one."""

    place: Place
    title: str
    noun: str
    proof: Proof
    nearest: tuple[str, ...] = ()
    meant: str | None = None
    elsewhere: Place | None = None
    is_doubtful: bool = False


def absent_from(tree: Tree) -> NotIn:
    return NotIn(Place(tree, ""), "", "", Proof.ABSENT)


Resolution = Found | Changed | Gone | NotIn | Unknown
