"""Links, @imports and the globs that say where a rule applies."""

from __future__ import annotations

import re

from skillcheck.instructions.bases import Base, under_variable
from skillcheck.instructions.document import Link, Mention, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import has_file_type
from skillcheck.plumbing.frontmatter import items, scalar

_SCHEME = re.compile(r"[A-Za-z][\w+-]*:(?!\d)|//|www\.")
# Cursor's [a](mdc:a.py), and Kiro's #[[file:a.py:10-20]].
_FROM_PROJECT = re.compile(r"(?:mdc|file):(?!/)(.+?)(?::[\d-]+)?")
_ATTACHMENT = re.compile(r"(?<![\w#])#file:([\w./-]*\w)")
_SPACED_IMPORT = re.compile(r"(?:[^\s\\]+\\ )+\S*\w")


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for link in sentence.links:
            _read_link(reading, sentence, link)
        if "#file:" in sentence.text:
            _read_attachments(reading, sentence)
    for mention in reading.mentions:
        if mention.is_bare and mention.text[0] == "@":
            _read_import(reading, mention)
    _read_scopes(reading)


def _read_link(reading: Reading, sentence: Sentence, link: Link) -> None:
    target, base = Token(link.target, link.start), ""
    is_url = link.target.startswith(("http://", "https://"))
    role = Role.URL if is_url else Role.WIKI if link.style == "wiki" else Role.PLAIN
    if rooted := _FROM_PROJECT.fullmatch(link.target):
        target, base, role = (
            Token(rooted[1], link.start + rooted.start(1)),
            Base.PROJECT,
            Role.PLAIN,
        )
    elif variable := under_variable(target):
        base, target = variable
    if not target.text or (_SCHEME.match(target.text) and not is_url):
        return
    label = _path_in_label(reading, link)
    parts = (target, label) if label else target
    reading.add(Form.LINK, sentence.block, parts, target, role=role, base=base)


def _read_attachments(reading: Reading, sentence: Sentence) -> None:
    """Copilot's `#file:a.py`. A bare name is looked for in the whole workspace, as a wiki's is."""
    for found in _ATTACHMENT.finditer(sentence.text):
        target = Token(found[1], sentence.start + found.start(1))
        around = [m for m in sentence.mentions if m.start < target.end and target.start < m.end]
        if all(mention.is_bare for mention in around):
            reading.parsed.update(around)
            role = Role.PLAIN if "/" in target.text else Role.WIKI
            base = "" if target.text[0] == "." else Base.PROJECT
            reading.add(Form.LINK, sentence.block, target, role=role, base=base)


def _path_in_label(reading: Reading, link: Link) -> Token | None:
    name = link.target.removeprefix("mdc:").partition("#")[0].rstrip("/").rpartition("/")[2]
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
