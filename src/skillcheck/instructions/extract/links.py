"""Links, @imports and the globs that say where a rule applies."""

from __future__ import annotations

import re

from skillcheck.instructions.document import Link, Mention, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import has_file_type
from skillcheck.plumbing.frontmatter import items, scalar

_SCHEME = re.compile(r"[A-Za-z][\w+-]*:(?!\d)|//|www\.")
_SPACED_IMPORT = re.compile(r"(?:[^\s\\]+\\ )+\S*\w")


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for link in sentence.links:
            _read_link(reading, sentence, link)
    for mention in reading.mentions:
        if mention.is_bare and mention.text[0] == "@":
            _read_import(reading, mention)
    _read_scopes(reading)


def _read_link(reading: Reading, sentence: Sentence, link: Link) -> None:
    is_url = link.target.startswith(("http://", "https://"))
    if not link.target or (_SCHEME.match(link.target) and not is_url):
        return
    role = Role.URL if is_url else Role.WIKI if link.style == "wiki" else Role.PLAIN
    target, label = Token(link.target, link.start), _path_in_label(reading, link)
    parts = (target, label) if label else target
    reading.add(Form.LINK, sentence.block, parts, target, role=role)


def _path_in_label(reading: Reading, link: Link) -> Token | None:
    name = link.target.partition("#")[0].rstrip("/").rpartition("/")[2]
    label = reading.document.plain[link.label_start : link.label_end][:1000]
    for word in label.translate(str.maketrans("`*:#()", "      ")).split() if name else ():
        if f"/{word.rstrip('/')}".endswith(f"/{name}"):
            return Token(word.rstrip("/"), link.label_start + label.index(word))
    return None


def _read_import(reading: Reading, mention: Mention) -> None:
    """`@docs/style.md` is an import. `@team/name` and `@property` are pieces: they may be none."""
    written = Token(mention.text[1:], mention.start + 1)
    if found := _SPACED_IMPORT.match(reading.document.plain, written.start, written.start + 300):
        written = Token(found[0], written.start)
        rest = (m for m in mention.sentence.mentions if written.start < m.start < written.end)
        reading.parsed.update(rest)
    target = Token(written.text.replace("\\ ", " "), written.start)
    path = target.text.partition("#")[0]
    is_file = has_file_type(path, reading.packs) or path.startswith(("./", "../"))
    if is_file or not (mention.before or mention.after):
        reading.parsed.add(mention)
    if path:
        reading.add(Form.LINK, mention, target, written, role=Role.IMPORT, is_piece=not is_file)


def _read_scopes(reading: Reading) -> None:
    fields = [block for block in reading.document.blocks if block.kind == "field"]
    scopes = [field for field in fields if field.label in reading.packs["agents.scope-keys"]]
    always = scalar(reading.document.plain, "alwaysApply") if scopes else None
    if always and always[0] == "true":
        return
    for field in scopes:
        for offset, pattern in items(field.text):
            if pattern[0] != "!" and pattern not in ("null", "~"):
                reading.add(Form.PATH, field, Token(pattern, field.start + offset), role=Role.SCOPE)
