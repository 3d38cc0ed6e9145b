"""Commands, variables and paths in shell, fenced or inline."""

from __future__ import annotations

import posixpath
import re
from itertools import pairwise
from typing import TYPE_CHECKING

from skillcheck.errors import Unreadable
from skillcheck.instructions.command_lines import (
    is_python,
    launched_at,
    one_liner_of,
    script_of,
)
from skillcheck.instructions.document import Block, Mention, Section
from skillcheck.instructions.extract.pieces import add_path, add_pieces
from skillcheck.instructions.extract.python import read_example
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import HYPHENATED, has_file_type, path_shape
from skillcheck.plumbing.syntax import Parsed, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

_LANGUAGES = ("bash", "sh", "shell", "zsh", "console", "shell-session", "!")
_PLACEHOLDER = re.compile(r"<[A-Za-z][^<>\n]{0,60}>|[^\x00-\x7f]")
_PLAIN_COMMAND = re.compile(r"[a-z][\w./-]*(?: [\w./=<>-]+)+|[A-Z_][A-Z0-9_]*=\S+ \w.*")
_MAKERS = ("mkdir", "touch", "tee", "cp", "mv", "rm", "ln", "git", "wget", "curl", "echo")
_COPIERS = ("cp", "mv")
_ELSEWHERE = ("docker", "podman", "ssh", "scp", "rsync", "kubectl")


def extract(reading: Reading) -> None:
    folders: dict[Section, str] = {}
    for block in reading.document.blocks:
        if block.kind == "fence" and _is_shell(reading, block):
            folders[block.section] = _read(reading, block, folders.get(block.section, ""))
        folder = ""
        for mention in block.mentions:
            if _is_command(reading, mention):
                folder = _read(reading, mention, folder)


def _read(reading: Reading, where: Block | Mention, folder: str) -> str:
    reading.parsed.add(where)
    try:
        script = _Script(reading, where, folder)
    except Unreadable as error:
        block = where.sentence.block if isinstance(where, Mention) else where
        reading.skipped.append((block, str(error)))
        return folder
    return script.read()


def _starts_a_command(reading: Reading, line: str) -> bool:
    words = (word for word in line.split()[:12] if word != "$" and "=" not in word)
    program, argument = next(words, ""), next(words, "")
    if program in reading.packs["programs.names"] or program in reading.packs["programs.wrappers"]:
        return bool(argument)
    return program.startswith("./") or (program.endswith((".sh", ".py")) and argument[:1] == "-")


def _is_shell(reading: Reading, fence: Block) -> bool:
    if fence.label:
        return fence.label in _LANGUAGES and "├" not in fence.text
    lines = (line for line in fence.text.split("\n") if line.strip()[:1] not in ("", "#"))
    return _starts_a_command(reading, next(lines, ""))


def _is_command(reading: Reading, mention: Mention) -> bool:
    """Any lower-case word with arguments may be one of the project's own programs."""
    text = mention.text
    if mention.is_bare or " " not in text or text.startswith(("from ", "import ")) or " = " in text:
        return False
    if _starts_a_command(reading, text):
        return True
    if _PLAIN_COMMAND.fullmatch(text):  # or it may be a message, or a line of a file
        reading.add(Form.TEXT, mention, Token(text, mention.start))
        return True
    return False


def _as_script(text: str) -> bytes:
    """Prompts and their output are blanked, and every offset is kept."""
    lines = text.split("\n")
    if any(line.lstrip().startswith("$ ") for line in lines):
        continued = False
        for index, line in enumerate(lines):
            is_input = continued or line.lstrip().startswith("$ ")
            typed = line if continued else line.replace("$", " ", 1)
            lines[index] = typed if is_input else " " * len(line)
            continued = is_input and line.endswith("\\")
    return _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), "\n".join(lines)).encode()


class _Script:
    def __init__(self, reading: Reading, where: Block | Mention, folder: str) -> None:
        self.reading, self.where, self.folder = reading, where, folder
        self.code = Parsed("bash", _as_script(where.text))

    def token(self, node: Node) -> Token:
        start = self.where.start + node.start_byte
        text = self.reading.document.plain[start : self.where.start + node.end_byte]
        if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
            return Token(text[1:-1], start + 1)
        return Token(text, start)

    def read(self) -> str:
        """Returns the folder that the script ends in."""
        restore: list[tuple[int, str]] = []
        kinds = ("command", "variable_assignment", "for_statement", "file_redirect", "subshell")
        for node in descendants(self.code.root, *kinds, "heredoc_body"):
            while restore and node.start_byte >= restore[-1][0]:
                self.folder = restore.pop()[1]
            if node.type == "subshell":
                restore.append((node.end_byte, self.folder))
            elif node.type == "command":
                self._read_command(node)
            elif node.type == "heredoc_body":
                self._read_here_document(node)
            elif node.type == "for_statement":
                self.reading.defined.add(self.code.field(node, "variable"))
            elif node.type == "variable_assignment":
                self._read_assignment(node)
            elif ">" in self.code.text(node)[:3] and node.named_children:
                self._read_argument(self.token(node.named_children[-1]), is_made=True)
        return restore[0][1] if restore else self.folder

    def _read_here_document(self, body: Node) -> None:
        """What `python` reads is an example like any other. Other text may be a new file's."""
        statement = body.parent.parent if body.parent else None
        command = statement.child_by_field_name("body") if statement else None
        if command and is_python(self.code.field(command, "name")):
            read_example(self.reading, self.where, self.token(body))

    def _read_assignment(self, node: Node) -> None:
        name = self.token(node.named_children[0])
        parent = node.parent.type if node.parent else ""
        is_exported = (
            parent == "declaration_command" and self.code.text(node.parent)[:6] == "export"
        )
        if parent in ("command", "variable_assignments") or is_exported:
            self._add_variable(name)
        else:
            self.reading.defined.add(name.text)
            self.reading.add(Form.NAME, self.where, name, is_piece=True)
        if value := node.child_by_field_name("value"):
            self._read_argument(self.token(value), is_made=False)

    def _add_variable(self, name: Token) -> None:
        if name.text.isupper():
            self.reading.add(Form.NAME, self.where, name, role=Role.VARIABLE)

    def _read_command(self, node: Node) -> None:
        program = node.child_by_field_name("name")
        if program is None:
            return
        words = [self.token(word) for word in (program, *node.children_by_field_name("argument"))]
        words = self._unwrap([word for word in words if word.text])
        if words and (start := launched_at(words, self.reading.packs)):
            self._read_launch(words[:start], words[start:])
        elif words:
            self._read_words(words)

    def _read_launch(self, launcher: list[Token], words: list[Token]) -> None:
        """The options of `uv run` end where its program starts."""
        self.reading.add(Form.COMMAND, self.where, launcher, base=self.folder)
        folder = self.folder
        for before, word in pairwise(launcher):
            if before.text == "--directory":
                self._change_folder(word.text)
        if words := self._unwrap(words):
            self._read_words(words)
        self.folder = folder

    def _read_words(self, words: list[Token]) -> None:
        if words[0].text in _ELSEWHERE:
            if "build" in (word.text for word in words[1:3]):
                self.reading.add(Form.COMMAND, self.where, words, base=self.folder)
            return
        if words[0].text in ("cd", "pushd"):
            self._read_argument(words[-1], is_made=False)
            self._change_folder(words[1].text if len(words) > 1 else "~")
            return
        self.reading.add(Form.COMMAND, self.where, words, base=self.folder)
        script, code = script_of(words), one_liner_of(words)
        is_test_run = any(word.text.endswith("pytest") for word in words[:3])
        for before, word in zip([words[0], *words], words, strict=False):
            if word is script:
                self._add_script(word)
            elif word is code:
                read_example(self.reading, self.where, word)
            elif word is not words[0]:
                # The names in a test's id are resolved with the command.
                word = word._replace(text=word.text.partition("::")[0]) if is_test_run else word
                self._read_given(words, before, word)
                if script and before.text[0] != "-" and HYPHENATED.fullmatch(word.text):
                    self.reading.add(Form.WORD, self.where, word, is_piece=True)

    def _read_given(self, words: list[Token], before: Token, word: Token) -> None:
        program = words[0].text
        if program in _COPIERS and word.end < words[-1].start:
            self._read_argument(word, is_made=False, is_read=True)
            return
        option = word.text.partition("=")[0] if word.text[0] == "-" else before.text
        is_output = option[0] == "-" and self.reading.cues["output-options"].is_in(
            option.lower().replace("-", " ").replace("_", " ")
        )
        script = script_of(words)
        receiver = script.text if script else program
        self._read_argument(word, is_made=program in _MAKERS or is_output, program=receiver)

    def _unwrap(self, words: list[Token]) -> list[Token]:
        """Drops `sudo`, `env A=1` and their like."""
        while words:
            first = words[0].text
            variable, is_set, _ = first.partition("=")
            if first in self.reading.packs["programs.wrappers"] or first.isdigit():
                words = words[1:]
            elif is_set and variable.isidentifier():
                self._add_variable(Token(variable, words[0].start))
                words = words[1:]
            else:
                break
        return words

    def _change_folder(self, target: str) -> None:
        if target.startswith("$(git rev-parse --show-toplevel)"):
            self.folder = target.partition(")")[2].strip("/")
        elif target[0] in "/~$-":
            self.folder = target
        else:
            self.folder = posixpath.normpath(posixpath.join(self.folder, target))[:1000]

    def _add_script(self, word: Token) -> None:
        if shape := path_shape(*word, self.reading.packs):
            is_piece = not has_file_type(word.text, self.reading.packs)
            fields = {"role": Role.SCRIPT, "base": self.folder, "is_piece": is_piece}
            add_path(self.reading, self.where, shape.path, **fields)

    def _read_argument(
        self, word: Token, *, is_made: bool, is_read: bool = False, program: str = ""
    ) -> None:
        """A program's argument may be an output, so only a source file is expected to be there."""
        reading, where = self.reading, self.where
        if word.text.startswith("-"):
            skipped = 2 if word.text.startswith("-D") else word.text.find("=") + 1
            word = Token(word.text[skipped:] if skipped else "", word.start + skipped)
        shape = path_shape(*word, reading.packs)
        if shape is None or not shape.path.text or shape.ranges:
            add_pieces(reading, where, *word, program=program)
            return
        if shape.members:
            fields = {"base": shape.path.text, "is_piece": True}
            reading.add(Form.NAME, where, shape.members, shape.members[-1], **fields)
        is_source = program and shape.path.text.rpartition(".")[2] in reading.packs["files.code"]
        is_whole = is_source or (is_read and has_file_type(shape.path.text, reading.packs))
        role = Role.OUTPUT if is_made else Role.PLAIN
        fields = {"role": role, "base": self.folder, "program": program, "is_piece": not is_whole}
        add_path(reading, where, shape.path, **fields)
