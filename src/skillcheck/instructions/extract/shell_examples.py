"""Commands, variables and paths in shell, fenced or inline."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from skillcheck.errors import Unreadable
from skillcheck.instructions.claims import CommandClaim, PageClaim, ScriptClaim, Stance, Token
from skillcheck.instructions.document import Block, Mention, Section
from skillcheck.instructions.extract.names import add_name
from skillcheck.instructions.extract.paths import add_path
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import has_file_type, path_shape
from skillcheck.instructions.stance import block_stance
from skillcheck.plumbing.syntax import Parsed, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

LANGUAGES = ("bash", "sh", "shell", "zsh", "console", "shell-session", "!")
PAGE_ID = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9_]+)+")

_PROMPT = re.compile(r"^[ \t]*\$ ", re.MULTILINE)
_PLACEHOLDER = re.compile(r"<[A-Za-z][^<>\n]{0,60}>")
_FIRST_WORD = re.compile(r"\s*(?:\$ )?(?:[A-Z_][A-Z0-9_]*=\S* +)*(\S+) *(\S*)")
_INTERPRETER = re.compile(r"python[\d.]*|bash|sh|zsh|node|source|\.")
_RUNNERS = (["uv", "run"], ["poetry", "run"])
_MAKERS = ("mkdir", "touch", "tee", "cp", "mv", "rm", "ln", "git", "wget", "curl", "echo")
_ELSEWHERE = ("docker", "podman", "ssh", "scp", "rsync", "kubectl", "gh")


def extract(reading: Reading) -> None:
    folders: dict[Section, str] = {}
    for block in reading.document.blocks:
        if block.kind == "fence" and _is_shell(reading, block):
            folders[block.section] = _read(reading, block, None, folders.get(block.section, ""))
        folder = ""
        for mention in block.mentions:
            if _is_command(reading, mention):
                reading.commands.add(mention)
                folder = _read(reading, block, mention, folder)


def _read(reading: Reading, block: Block, mention: Mention | None, folder: str) -> str:
    try:
        return _Script(reading, block, mention, folder).read()
    except Unreadable as error:
        reading.skipped.append((block, str(error)))
        return folder


def _starts_a_command(reading: Reading, line: str) -> bool:
    found = _FIRST_WORD.match(line)
    if found is None:
        return False
    program = found[1]
    if program in reading.packs["programs.names"] or program in reading.packs["programs.wrappers"]:
        return bool(found[2])
    return program.startswith("./") or (program.endswith((".sh", ".py")) and found[2][:1] == "-")


def _is_shell(reading: Reading, fence: Block) -> bool:
    if fence.label:
        return fence.label in LANGUAGES
    lines = (line for line in fence.text.split("\n") if line.strip()[:1] not in ("", "#"))
    return _starts_a_command(reading, next(lines, ""))


def _is_command(reading: Reading, mention: Mention) -> bool:
    """Any lower-case word with arguments may be one of the project's own programs."""
    if mention.is_bare or " " not in mention.text or mention.text.startswith(("from ", "import ")):
        return False
    is_plain = re.fullmatch(r"[a-z][\w./-]*(?: [\w./=<>-]+)+", mention.text)
    is_setting = re.match(r"[A-Z_][A-Z0-9_]*=\S+ \w", mention.text)
    return bool(is_plain or is_setting) or _starts_a_command(reading, mention.text)


def _as_script(text: str) -> bytes:
    """Prompts and their output are blanked, and every offset is kept."""
    if _PROMPT.search(text):
        lines, continued = [], False
        for line in text.split("\n"):
            is_input = continued or bool(_PROMPT.match(line))
            typed = line if continued else line.replace("$", " ", 1)
            lines.append(typed if is_input else " " * len(line))
            continued = is_input and line.endswith("\\")
        text = "\n".join(lines)
    text = _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), text)
    return re.sub(r"[^\x00-\x7f]", "_", text).encode()


class _Script:
    def __init__(self, reading: Reading, block: Block, mention: Mention | None, folder: str):
        self.reading, self.block, self.mention, self.folder = reading, block, mention, folder
        self.start = (mention or block).start
        self.code = Parsed("bash", _as_script((mention or block).text))

    def token(self, node: Node) -> Token:
        start = self.start + node.start_byte
        text = self.reading.document.plain[start : self.start + node.end_byte]
        if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
            return Token(text[1:-1], start + 1)
        return Token(text, start)

    def stance(self, offset: int, *, is_real: bool = False) -> Stance:
        if self.mention:
            return self.reading.stance(self.mention)
        # A file or test under "Example" may well be made up; a variable or page id is real.
        stance = self.reading.fenced_stance(self.block, offset)
        return block_stance(self.block) if stance is Stance.STATED and not is_real else stance

    def read(self) -> str:
        """Returns the folder that the script ends in."""
        restore: list[tuple[int, str]] = []
        kinds = ("command", "variable_assignment", "for_statement", "file_redirect", "subshell")
        for node in descendants(self.code.root, *kinds):
            while restore and node.start_byte >= restore[-1][0]:
                self.folder = restore.pop()[1]
            if node.type == "subshell":
                restore.append((node.end_byte, self.folder))
            elif node.type == "command":
                self._read_command(node)
            elif node.type == "for_statement":
                self.reading.defined.add(self.code.field(node, "variable"))
            elif node.type == "variable_assignment":
                self._read_assignment(node)
            elif ">" in self.code.text(node)[:3] and node.named_children:
                self._read_argument(self.token(node.named_children[-1]), made=True)
        return restore[0][1] if restore else self.folder

    def _read_assignment(self, node: Node) -> None:
        name = self.token(node.named_children[0])
        parent = node.parent.type if node.parent else ""
        is_exported = (
            parent == "declaration_command" and self.code.text(node.parent)[:6] == "export"
        )
        if parent == "command" or is_exported or parent == "variable_assignments":
            self._add_variable(name)
        else:
            self.reading.defined.add(name.text)

    def _add_variable(self, name: Token) -> None:
        if name.text.isupper():
            stance = self.stance(name.start, is_real=True)
            add_name(self.reading, self.block, name, stance).role = "variable"

    def _read_command(self, node: Node) -> None:
        program = node.child_by_field_name("name")
        if program is None:
            return
        words = [self.token(word) for word in (program, *node.children_by_field_name("argument"))]
        words = self._unwrap([word for word in words if word.text])
        if not words or words[0].text in _ELSEWHERE:
            return
        if words[0].text in ("cd", "pushd"):
            self._change_folder(words[1].text if len(words) > 1 else "~")
            return
        claim = CommandClaim(
            block=self.block, start=words[0].start, end=words[-1].end, words=tuple(words)
        )
        claim.folder, claim.stance = self.folder, self.stance(claim.start)
        if claim.stance is Stance.PLANNED:  # what it makes is planned, but how it is run is not
            claim.stance = Stance.EXAMPLE
        self.reading.add(claim)
        script = script_of(words)
        for before, word in zip([words[0], *words], words, strict=False):
            if word is script:
                self._add_script(word)
            elif word is not words[0]:
                self._read_argument(word, made=words[0].text in _MAKERS or before.text == "-o")
                if script and before.text[0] != "-" and PAGE_ID.fullmatch(word.text):
                    page = PageClaim(block=self.block, start=word.start, end=word.end)
                    self.reading.add(page).stance = self.stance(word.start, is_real=True)

    def _unwrap(self, words: list[Token]) -> list[Token]:
        """Drops `sudo`, `env A=1`, `uv run` and their like."""
        while words:
            if (
                [word.text for word in words[:2]] in _RUNNERS
                and words[2:]
                and words[2].text[0] != "-"
            ):
                words = words[2:]
            elif (
                words[0].text in self.reading.packs["programs.wrappers"] or words[0].text.isdigit()
            ):
                words = words[1:]
            elif setting := re.match(r"(\w+)=", words[0].text):
                self._add_variable(Token(setting[1], words[0].start))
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
        if shape := path_shape(word.text, word.start, self.reading.packs):
            stance, is_typed = self.stance(word.start), has_file_type(word.text, self.reading.packs)
            path, folder = shape.path, self.folder
            add_path(
                self.reading,
                self.block,
                path,
                stance,
                loose=not is_typed,
                folder=folder,
                kind=ScriptClaim,
            )

    def _read_argument(self, word: Token, *, made: bool) -> None:
        """An argument may be an output, so only a source file is expected to be there."""
        packs = self.reading.packs
        if defined := re.match(r"-D([A-Z]\w+)", word.text):
            name = Token(defined[1], word.start + 2)
            add_name(self.reading, self.block, name, self.stance(name.start), loose=True)
            return
        shape = path_shape(word.text, word.start, packs)
        if shape is None or not shape.path.text or shape.ranges:
            return
        if made:
            self.reading.written.add(word.text)
        for member in shape.members:
            add_name(self.reading, self.block, member, self.stance(word.start), loose=True)
        is_source = shape.path.text.rpartition(".")[2] in packs["files.code"]
        stance = Stance.PLANNED if made else self.stance(word.start)
        add_path(
            self.reading, self.block, shape.path, stance, loose=not is_source, folder=self.folder
        )


def script_of(words: list[Token]) -> Token | None:
    if not _INTERPRETER.fullmatch(words[0].text.rpartition("/")[2]):
        return words[0] if "/" in words[0].text or "." in words[0].text else None
    for word in words[1:]:
        if word.text in ("-m", "-c", "-", "-lc"):
            return None
        if word.text[0] != "-":
            return word
    return None
