"""Line citations: `a.py:12`, a.py#L12, "lines 12-20", "around line 12" and their kin.

A citation's `base` is its file, or with `Role.URL` the target of a link to that. It is a piece if
the file was named only in an earlier block. What it quotes, as in `a.py:12 → code`, is `assigned`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from skillcheck.instructions.document import Link, Mention, Sentence
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.instructions.shapes import RANGE, PathShape, has_file_type, line_range, path_shape

_WORDED = re.compile(
    rf"(?P<mark>\b(?<!-)lines?\s+~?|(?<=[\s(])[~L]){RANGE.pattern}(?![\w%]|\.\d|,\d\d\d)",
    re.IGNORECASE,
)


class _File(NamedTuple):
    mention: Mention
    shape: PathShape

    @property
    def path(self) -> str:
        return self.shape.path.text.replace("\\", "/")


def extract(reading: Reading) -> None:
    files: list[_File] = []
    for sentence in reading.document.sentences:
        is_same_section = (
            files and files[-1].mention.sentence.block.section is sentence.block.section
        )
        files = files[-1:] if is_same_section else []
        for mention in sentence.mentions:
            shape = path_shape(mention.text, mention.start, reading.packs)
            if shape and has_file_type(shape.path.text, reading.packs):
                files.append(_File(mention, shape))
            if shape and shape.ranges and files:
                _read_mention(reading, mention, shape, files[-1])
        for found in _WORDED.finditer(sentence.masked) if files else ():
            _read_words(reading, sentence, found, files)
        for link in sentence.links:
            _read_anchor(reading, sentence, link)


def _read_mention(reading: Reading, mention: Mention, shape: PathShape, file: _File) -> None:
    # A lone `:5005` is a port, unless it follows a citation.
    follows = file.shape.ranges and file.mention.sentence.block is mention.sentence.block
    if file.mention is not mention and (shape.path.text or not follows):
        return
    for index, lines in enumerate(shape.ranges):
        start = lines[0].start if index else mention.start
        subject = Token(reading.document.text[start : lines[-1].end], start)
        reading.add(Form.LINES, mention, lines, subject, base=file.path, assigned=shape.quoted)


def _read_words(
    reading: Reading, sentence: Sentence, found: re.Match[str], files: list[_File]
) -> None:
    subject = Token(found[0], sentence.start + found.start())
    before, after = sentence.before(subject.start), sentence.after(subject.end)
    at = bisect_right(files, subject.start, key=lambda file: file.mention.start)
    at -= not after.startswith(("of §", "in §"))
    if not 0 <= at < len(files) or reading.cues["counts-lines"].ends(before):
        return
    mention = files[at].mention
    # "~40" and "L2" are citations only as the whole of a remark on a file.
    is_remark = mention.sentence is sentence and before.rstrip(" ,(").endswith("§")
    is_whole = (is_remark and after[:1] in "),.;:") or mention.start > subject.start
    if len(found["mark"]) == 1 and not is_whole:
        return
    reading.add(
        Form.LINES,
        sentence.block,
        line_range(found, sentence.start),
        subject,
        base=mention.link.target.partition("#")[0] if mention.link else files[at].path,
        role=Role.URL if mention.link else Role.PLAIN,
        is_piece=mention.sentence.block is not sentence.block,
    )


def _read_anchor(reading: Reading, sentence: Sentence, link: Link) -> None:
    path, _, _ = link.target.rpartition("#L")
    if found := path and RANGE.fullmatch(link.target, len(path) + len("#L")):
        subject = Token(link.target, link.start)
        lines = line_range(found, link.start)
        reading.add(Form.LINES, sentence.block, lines, subject, base=path, role=Role.URL)
