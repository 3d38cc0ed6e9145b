"""The kinds of claim. Each says what the text asserts, and nothing about whether it holds."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from skillcheck.instructions.document import Block, Document


class Stance(Enum):
    """How the text means a mention. The value is the reason given when that leaves it unknown."""

    STATED = "stated"
    EXAMPLE = "an example"
    PLANNED = "something to be created"
    CHANGING = "in text about a change, which may name what is gone"
    FOREIGN = "said to belong to another project"
    LOCAL = "defined by the document itself"
    ABSENT = "named as absent, past or unwanted"


@dataclass(frozen=True)
class Token:
    """A piece of the document."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(eq=False, repr=False, kw_only=True)
class Claim:
    """`start:end` is the subject. `pin` is the commit at which its passage says that it held."""

    block: Block
    start: int
    end: int
    stance: Stance = Stance.STATED
    pin: str | None = None

    @property
    def document(self) -> Document:
        return self.block.document

    @property
    def subject(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(eq=False, repr=False, kw_only=True)
class PathClaim(Claim):
    """A file, folder or pattern exists.

    `folder` is where it starts, when a `cd` or a tree diagram says so.
    A `loose` path may be no path at all, so that only history can refute it.
    """

    path: str
    folder: str = ""
    in_tree: bool = False
    loose: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class ScriptClaim(PathClaim):
    """A file that a command runs exists."""


@dataclass(eq=False, repr=False, kw_only=True)
class LinkClaim(Claim):
    """A link or an @import leads somewhere. `label` is set when the link's text is its path."""

    target: str
    style: Literal["markdown", "wiki", "url", "import"]
    label: Token | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class NameClaim(Claim):
    """An identifier, or a family such as `FOO_*`, is in the code.

    A `loose` name stands in an example or an expression, so that only history can refute it.
    """

    name: Token
    role: Literal["plain", "call", "decorator", "variable"] = "plain"
    qualifier: str = ""
    loose: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class DottedClaim(Claim):
    """`a.b.c` or `A::b` leads somewhere. `imported` is what the document binds `a` to."""

    parts: tuple[Token, ...]
    imported: str | None = None
    on_instance: bool = False
    is_cpp: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class CallClaim(DottedClaim):
    """A function takes these arguments.

    `complete` is false when some are left out. In a `signature`, names stand for parameters.
    """

    positional: tuple[str, ...] = ()
    keywords: tuple[Token, ...] = ()
    complete: bool = False
    signature: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class ImportClaim(Claim):
    """`import module` or `from module import name` works."""

    module: Token
    name: Token | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class IncludeClaim(PathClaim):
    """A header that an example includes exists."""


@dataclass(eq=False, repr=False, kw_only=True)
class ParameterClaim(Claim):
    """A row of an argument table. Its function is one of `callees`; `table` has all its rows."""

    name: str
    table: tuple[str, ...]
    callees: tuple[DottedClaim, ...]


@dataclass(eq=False, repr=False, kw_only=True)
class CitationClaim(Claim):
    """Something stands at these lines. `names` are what the sentence says is there."""

    path: str
    first: Token
    last: Token | None = None
    link: str | None = None
    approximate: bool = False
    file_is_guessed: bool = False
    names: tuple[str, ...] = ()
    name_is_adjacent: bool = False
    quoted: str = ""


@dataclass(eq=False, repr=False, kw_only=True)
class CommitClaim(Claim):
    """A hash is in this history. It is `offered` when a word such as "commit" says so."""

    offered: bool
    owner: str = ""
    pull_request: str | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class DenialClaim(Claim):
    """A name or path does not exist. It is `direct` unless the next sentence does the denying."""

    name: str
    is_path: bool
    direct: bool


@dataclass(eq=False, repr=False, kw_only=True)
class LocationClaim(Claim):
    """A name is in a file: `defined` there, plainly `in` it, or only written `beside` it."""

    name: str
    path: str
    relation: Literal["defined", "in", "beside"]
    link: str | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class PlatformClaim(Claim):
    """A name `works` on a platform, works `only` there, or is `absent` there.

    With no `platform`, the settings decide. A `feature` is a plain word for a module.
    """

    name: str
    platform: str | None
    assertion: Literal["works", "only", "absent"]
    package: str = ""
    feature: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class DefaultClaim(Claim):
    """A variable, option or parameter has this default."""

    name: str
    value: str
    table: tuple[str, ...] = ()
    callees: tuple[DottedClaim, ...] = ()


@dataclass(eq=False, repr=False, kw_only=True)
class ConstantClaim(Claim):
    name: str
    value: str


@dataclass(eq=False, repr=False, kw_only=True)
class SetClaim(Claim):
    """These are the values of one of `names`, or else of something named like the `topic`."""

    values: frozenset[str]
    names: tuple[str, ...]
    topic: str


@dataclass(eq=False, repr=False, kw_only=True)
class SettingClaim(Claim):
    """The subject is what a configuration file says. `tools` are the words around it."""

    setting: Literal["line-length", "oldest-python", "newest-python", "version", "submodule"]
    tools: str = ""


@dataclass(eq=False, repr=False, kw_only=True)
class CommandClaim(Claim):
    """A command line works. A word that holds an expansion keeps its `$`."""

    words: tuple[Token, ...]
    folder: str = ""


@dataclass(eq=False, repr=False, kw_only=True)
class MessageClaim(Claim):
    """The code can print this. It is `attributed` when the text says that it is printed."""

    text: str
    attributed: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class SkillClaim(Claim):
    """A skill or command exists. It is `called` one, or else only looks like one."""

    name: str
    called: bool
    is_located: bool = False
    companions: tuple[str, ...] = ()


@dataclass(eq=False, repr=False, kw_only=True)
class PageClaim(Claim):
    """A hyphenated word that may be the id of a page."""


@dataclass(eq=False, repr=False, kw_only=True)
class SectionClaim(Claim):
    """Another document has a section of this name."""

    path: str
    link: str | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class ScopeClaim(Claim):
    """A glob in frontmatter matches some file."""


@dataclass(eq=False, repr=False, kw_only=True)
class GeneratedClaim(Claim):
    """Every file of this pattern is generated, apart from the `exceptions` named nearby."""

    pattern: str
    exceptions: tuple[str, ...] = ()


@dataclass(eq=False, repr=False, kw_only=True)
class RowClaim(Claim):
    """An index table has one row for this path. `twin` is an earlier row for it."""

    twin: Block


@dataclass(eq=False, repr=False, kw_only=True)
class PassageClaim(Claim):
    """What a passage describes is as it was at its pin, or else when it was written."""

    names: list[NameClaim] = field(default_factory=list)
    citations: list[CitationClaim] = field(default_factory=list)
    paths: list[PathClaim] = field(default_factory=list)
