"""Paths in prose, in the comments of examples, and in tree diagrams."""

from __future__ import annotations

import posixpath
import re

from skillcheck.instructions.claims import CommandClaim, PathClaim, Stance, Token
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import (
    ROOT_VARIABLE,
    TEMPLATE,
    has_file_type,
    is_stand_in,
    path_shape,
)
from skillcheck.instructions.stance import block_stance

_BRANCH = re.compile(r"([ \t│|]*)(?:[├└|]─+|[|`+\\]--+)[ \t]*((?:\{[^{}#]*\}|[^\s#])+)")
_TREE_ROOT = re.compile(r"[ \t]*([^\s│|#]+)[ \t]*(?:#.*)?")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s(.*)", re.MULTILINE)
# A path alone above a listing may be a file that the reader is to write.
_CAPTION = re.compile(r"(?:file:? )?§ ?:")
_LINE = re.compile(r"(.+)")
_PATH_WORD = re.compile(r"(?<![^\s(`\"'])[\w.=-]+(?:/[\w.=-]+)*\.\w+(?![^\s)`\"',.:])")


def extract(reading: Reading) -> None:
    leads = (block.lead for block in reading.document.blocks if block.kind == "fence")
    captions = {b for b in leads if b and b.sentences and _CAPTION.fullmatch(b.sentences[0].words)}
    for mention, shape in reading.paths.items():
        if shape.path.text and not _repeats_its_link(mention, shape.path.text):
            path = shape.path.text
            is_scope = mention.sentence.block.label in reading.packs["agents.scope-keys"]
            if is_scope or (mention.is_bare and path[0] == "@"):
                continue
            is_plain = has_file_type(path, reading.packs) or path.endswith("/")
            is_plain = is_plain or (not mention.is_bare and path.count("/") > 1)
            is_quoted = bool(shape.ranges) or " " in path
            block, stance = mention.sentence.block, reading.stance(mention)
            if stance is Stance.STATED and block in captions:
                stance = Stance.PLANNED
            loose, folder = is_quoted or not is_plain, _folder_named(reading, mention)
            add_path(reading, block, shape.path, stance, loose=loose, folder=folder)
    commands = {claim.block for claim in reading.of_kind(CommandClaim)}
    for block in reading.document.blocks:
        is_read = block in commands and not block.label
        if block.kind == "fence" and not is_read and not _read_tree(reading, block):
            _read_comments(reading, block)


def _folder_named(reading: Reading, mention: Mention) -> str:
    """As in "Inside `third/tiles`, `docs/index.rst` is the entry page"."""
    first = mention.sentence.mentions[0]
    is_base = (
        first is not mention
        and first in reading.paths
        and first.before in ("in", "inside", "under", "within")
    )
    return (
        first.text.rstrip("/") if is_base and not has_file_type(first.text, reading.packs) else ""
    )


def _repeats_its_link(mention: Mention, path: str) -> bool:
    """The link is checked already, or else it says that the file is somewhere else."""
    if mention.link is None:
        return False
    target = mention.link.target.partition("#")[0].rstrip("/")
    return "://" in target or target.endswith(path.rstrip("/").lstrip("./"))


def add_path(
    reading: Reading,
    block: Block,
    path: Token,
    stance: Stance,
    *,
    loose: bool = False,
    folder: str = "",
    kind: type[PathClaim] = PathClaim,
) -> PathClaim | None:
    """Of a path with a placeholder, only the folders before that are a claim."""
    text = path.text.replace("\\", "/")
    variable = ROOT_VARIABLE.match(text)
    if placeholder := TEMPLATE.search(text, variable.end() if variable else 0):
        text, loose, kind = text[: text.rfind("/", 0, placeholder.start()) + 1], True, PathClaim
    if not re.search(r"\w", text) or re.fullmatch(r"/[\w:-]*", text):
        return None
    if stance is Stance.STATED and is_stand_in(text):
        stance = Stance.PLANNED
    start, end = path.start, path.start + len(text)
    claim = kind(block=block, start=start, end=end, stance=stance, path=text)
    claim.folder, claim.loose = folder, loose
    return reading.add(claim)


def _read_tree(reading: Reading, fence: Block) -> bool:
    """Each entry of a tree diagram is a path inside the entry above it."""
    parents: list[tuple[int, str]] = []
    root, found_any = "", False
    at = fence.start
    for line in fence.text.split("\n"):
        if branch := _BRANCH.match(line):
            found_any = True
            depth, name = len(branch[1]), branch[2].rstrip(",:")
            while parents and parents[-1][0] >= depth:
                parents.pop()
            folder = parents[-1][1] if parents else root
            parents.append((depth, posixpath.join(folder, name)[:1000]))
            if name.endswith("/") or path_shape(name, 0, reading.packs):
                token, stance = Token(name, at + branch.start(2)), block_stance(fence)
                if claim := add_path(reading, fence, token, stance, folder=folder):
                    claim.in_tree = True
        elif top := _TREE_ROOT.fullmatch(line):
            root, parents = top[1], []
        at += len(line) + 1
    return found_any


def _read_comments(reading: Reading, fence: Block) -> None:
    """In plain text, any line may name a file; in code, only a comment."""
    for comment in (_LINE if fence.label in ("", "text") else _COMMENT).finditer(fence.text):
        for word in _PATH_WORD.finditer(comment[1][:1000]):
            if has_file_type(word[0], reading.packs):
                token = Token(word[0], fence.start + comment.start(1) + word.start())
                stance = reading.fenced_stance(fence, token.start)
                add_path(reading, fence, token, stance, loose=True)
