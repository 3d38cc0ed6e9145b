"""Links, @imports, named sections of other documents, and scope globs."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import LinkClaim, ScopeClaim, SectionClaim, Stance, Token
from skillcheck.instructions.document import Link, Mention, Sentence
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.frontmatter import items, scalars
from skillcheck.instructions.shapes import TEMPLATE, has_file_type, is_stand_in
from skillcheck.instructions.stance import block_stance

_SCHEME = re.compile(r"[A-Za-z][\w+-]*:(?!\d)|//|www\.")
_QUOTED = re.compile(r'"([A-Z][^"§\0]{2,80})"')
_SECTION_WORD = re.compile(r'^(?:[ ,]|and|or|"[^"]*")*(?:sections?|headings?)\b')


def extract(reading: Reading) -> None:
    for sentence in reading.document.sentences:
        for link in sentence.links:
            _read_link(reading, sentence, link)
        if '"' in sentence.masked:
            _read_sections(reading, sentence)
    for mention in reading.mentions:
        if mention.is_bare and mention.text[0] == "@":
            _read_import(reading, mention)
    _read_scopes(reading)


def _read_link(reading: Reading, sentence: Sentence, link: Link) -> None:
    is_url = link.target.startswith(("http://", "https://"))
    if not link.target or (_SCHEME.match(link.target) and not is_url):
        return
    path = link.target.partition("#")[0]
    is_template = TEMPLATE.search(path.replace("%", "")) or is_stand_in(path)
    # A lone word, as in [title](url), shows the form of a link.
    is_word = link.style != "wiki" and re.fullmatch(r"[a-z_-]+", path)
    is_made_up = is_template or is_word or (path and block_stance(sentence.block) is Stance.PLANNED)
    reading.add(
        LinkClaim(
            block=sentence.block,
            start=link.start,
            end=link.end,
            stance=Stance.PLANNED if is_made_up else Stance.STATED,
            target=link.target,
            style="url" if is_url else link.style,
            label=_path_in_label(reading, link),
        )
    )


def _path_in_label(reading: Reading, link: Link) -> Token | None:
    name = re.escape(link.target.partition("#")[0].rstrip("/").rpartition("/")[2])
    label = reading.document.plain[link.label_start : link.label_end][:1000]
    found = re.search(rf"(?<![\w./-])(?:[\w.-]+/)*{name}(?![\w-])", label) if name else None
    return Token(found[0], link.label_start + found.start()) if found else None


def _read_import(reading: Reading, mention: Mention) -> None:
    """`@docs/style.md` is an import; `@example.org`, `@team/name` and `@property` are not."""
    target = mention.text[1:]
    if has_file_type(target.partition("#")[0], reading.packs) or target.startswith(("./", "../")):
        stance = Stance.STATED
    elif mention.before or mention.after:
        return
    else:
        stance = Stance.PLANNED
    if TEMPLATE.search(target) or is_stand_in(target):
        stance = Stance.PLANNED
    block, start = mention.sentence.block, mention.start + 1
    claim = LinkClaim(block=block, start=start, end=mention.end, target=target, style="import")
    reading.add(claim).stance = stance


def _read_sections(reading: Reading, sentence: Sentence) -> None:
    files = [m for m in sentence.mentions if m in reading.paths and m.text.endswith(".md")]
    if len(files) != 1:
        return
    file = files[0]
    for quoted in _QUOTED.finditer(sentence.masked):
        start, end = (sentence.start + offset for offset in quoted.span(1))
        before = sentence.before(start - 1)
        follows_file = start > file.end and re.search(r"§(?:'s)? ?(?:→|>|under|\()?$", before)
        if (
            follows_file
            or before.endswith("section")
            or _SECTION_WORD.match(sentence.after(end + 1))
        ):
            claim = SectionClaim(block=sentence.block, start=start, end=end, path=file.text)
            claim.link, claim.stance = reading.link_target(file), reading.stance(file)
            reading.add(claim)


def _read_scopes(reading: Reading) -> None:
    fields = [block for block in reading.document.blocks if block.kind == "field"]
    scopes = [field for field in fields if field.label in reading.packs["agents.scope-keys"]]
    if not scopes or scalars(reading.document.plain).get("alwaysApply") == "true":
        return
    for field in scopes:
        for offset, pattern in items(field.text):
            if pattern[0] != "!" and pattern not in ("null", "~"):
                start = field.start + offset
                reading.add(ScopeClaim(block=field, start=start, end=start + len(pattern)))
