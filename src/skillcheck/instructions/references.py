"""A reference: a code-shaped token of a document. It says nothing about whether it holds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from skillcheck.instructions.document import Block, Document, Mention


class Token(NamedTuple):
    """A piece of the document."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Form(Enum):
    """What a reference looks like, and so what its `parts` are."""

    PATH = auto()  # the path
    NAME = auto()  # each identifier of `a.b` or `A::b`; a family such as `FOO_*` is one part
    FLAG = auto()  # the option, with its dashes
    WORD = auto()  # a hyphenated word, or a slash command without its slash
    TEXT = auto()  # any other code span or quotation, whole
    COMMAND = auto()  # each word of a command line
    LINK = auto()  # the target, and then the link's text if that is the path too
    LINES = auto()  # the first and perhaps the last line that it cites
    HASH = auto()  # the hash
    VERSION = auto()  # the words that may name its tool, and then the version
    LINE_LENGTH = auto()  # the number
    PORT = auto()  # the number
    CELL = auto()  # the first cell of a row, and a number that is alone in a later cell
    SET = auto()  # each member
    TARGET = auto()  # the GPU targets, architectures and products that the text pairs


class Role(Enum):
    """What the syntax around a reference does with it."""

    PLAIN = auto()
    CALL = auto()
    DECORATOR = auto()
    VARIABLE = auto()  # of the environment
    IMPORT = auto()  # a Python import, or an @import of a document
    DECLARATION = auto()  # an example shows its definition
    KEY = auto()  # of a mapping
    SCRIPT = auto()  # a command runs it
    INCLUDE = auto()
    OUTPUT = auto()  # a command makes it
    ENTRY = auto()  # of a tree diagram
    SCOPE = auto()  # a glob in frontmatter that says where a rule applies
    QUOTATION = auto()  # words in quotation marks, or a line of a log
    FEATURE = auto()  # listed as missing on a platform
    WIKI = auto()
    URL = auto()
    PIN = auto()  # the commit at which its paragraph held
    SECTION_PIN = auto()  # the commit of an `as-of` comment


class Arguments(NamedTuple):
    """They are `complete` unless some are left out. In a `signature`, they stand for parameters.

    `is_cut` says that the text marks a gap. A declaration gives the `types` of its parameters.
    """

    positional: tuple[str, ...] = ()
    keywords: tuple[Token, ...] = ()
    complete: bool = False
    signature: bool = False
    is_cut: bool = False
    types: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Reference:
    """`start:end` is its subject. It has a `mention` unless it stands in a fence or in plain words.

    `base` is what it starts from: the folder of a `cd` or a diagram, or the file of `a.py::name`.
    A piece is part of a longer span, an example or a comment, and so may be anybody's.
    """

    form: Form
    block: Block
    start: int
    end: int
    parts: tuple[Token, ...]
    role: Role = Role.PLAIN
    mention: Mention | None = None
    base: str = ""
    is_piece: bool = False
    assigned: Token | None = None
    arguments: Arguments | None = None
    on_instance: bool = False
    # The program that is given it, or the first name of the call that has it as a keyword.
    program: str = ""
    receiver: str = ""

    @property
    def document(self) -> Document:
        return self.block.document

    @property
    def subject(self) -> Token:
        return Token(self.document.text[self.start : self.end], self.start)

    @property
    def name(self) -> str:
        """The last part; for most forms, the only one."""
        return self.parts[-1].text

    @property
    def in_fence(self) -> bool:
        return self.block.kind == "fence"
