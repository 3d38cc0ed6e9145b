"""Sentences, code spans, links and bare names within a block, each at its exact offset.

markdown-it-py's inline tokens carry no positions, and it breaks a table's code span at a `|`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from skillcheck import limits
from skillcheck.instructions.document import FILLER, MENTION, Block, Link, Mention, Sentence

Span = tuple[int, int]

_TICKS = re.compile(r"`+")
_DESTINATION = re.compile(
    r"""\(\s{0,9}(?:<(?P<angled>[^<>\n]{0,999})>|(?P<plain>(?:[^\s()]|\([^\s()]{0,99}\)){0,999}))
    (?:\s{1,9}(?:"[^"]{0,999}"|'[^']{0,999}'))?\s{0,9}\)""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"\\.|[\[\]]")
_DEFINITION = re.compile(
    r"""^[ \t]{0,9}\[(?!\^)[^\]\n]{1,200}\]:[ \t]*<?([^\s<>\0§]+)>?(?:[ \t]+["'(].*)?[ \t]*$""",
    re.MULTILINE,
)
_REFERENCE_LABEL = re.compile(r"(?<=\])\[[^\[\]\n]{0,200}\]")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n§]{1,300})(?:\|[^\[\]\n]{0,300})?\]\]")
_HTML_LINK = re.compile(r"""<(?:a|img)\s[^<>]{0,300}?\b(?:href|src)=["']([^"'<>]+)["'][^<>]*>""")
_HTML_TAG = re.compile(
    r"</?(?:details|summary|br|b|i|em|strong|code|kbd|p|div|t[dhr]|li|a)\b[^<>]*>"
)
_URL = re.compile(r"\b[a-z]{2,9}://[^\s<>()\[\]\0§\"*]*[^\s<>()\[\]\0§\"*.,;:]")
_EMPHASIS = re.compile(r"(?<![\w/.*])\*{1,3}(?![/.*_])|(?<![/_*.-])\*{1,3}(?![\w/*]|\.\w)|~~")
_SENTENCE_END = re.compile(
    r"[.!?。](?:(?<=。)|(?<!e\.g.)(?<!i\.e.)(?<!\bvs.)(?<!\bcf.)(?<!\.\..)[)\"']?\s+(?=[^a-z\s]))"
)
_LABELLED_LINE = re.compile(r"\n[ \t]*(?=\*\*[^*\n]{1,60}(?::\*\*|\*\*:))")
_WORD = re.compile(r"[^\s\0§\"\[\]|;，。、：（）—]+")
# and/or, e.g. and 1.5 are prose; a/b.py, a_b, a(), A::b, aB, --a, @a/b and /a-b are not.
_CODE_SIGN = re.compile(
    r"^(?:[@/]\S|--[a-z]|[A-Z]*[a-z]+[A-Z][a-z])|[^\W_]_\w|\w::\w|(?:\(\)|\w/|/.*\.\w+)$"
    r"|\w\w\.[a-z]\w*(?:[:#][\w:–-]+)?$"
)
_BOLD_WORD = re.compile(r"(?<=\*\*)[a-z][a-z0-9]*(?:-[a-z0-9]+)+(?=:?\*\*)")
_BARE = re.compile(r"[('*]*([^()]*?(?:\(\))?)(?:'s)?[)'*.,:!?]*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def blank(text: str, spans: Iterable[Span]) -> str:
    """The text with these sorted spans turned to spaces. Line ends stay."""
    pieces, at = [], 0
    for start, end in spans:
        start = max(start, at)
        if start < end:
            pieces += [text[at:start], _spaces(text[start:end])]
            at = end
    return "".join([*pieces, text[at:]])


def _spaces(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def code_spans(text: str, start: int, end: int) -> list[Span]:
    """Each code span with its backticks: a run closes at the next run of the same length."""
    runs = [run.span() for run in _TICKS.finditer(text, start, end)]
    later: dict[int, deque[Span]] = defaultdict(deque)
    for run in runs:
        later[run[1] - run[0]].append(run)
    spans: list[Span] = []
    for opening, past in runs:
        closers = later[past - opening]
        closers.popleft()
        is_inside = bool(spans) and opening < spans[-1][1]
        if closers and not is_inside and text[opening - 1 : opening] != "\\":
            spans.append((opening, closers[0][1]))
    return spans


def _mask(text: str, spans: Iterable[Span]) -> str:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], MENTION + FILLER * (end - start - 1)]
        at = end
    return "".join([*pieces, text[at:]])


def read_cells(row: Block) -> list[Sentence]:
    text = row.text
    masked = _mask(text, code_spans(text, 0, len(text)))
    borders = [border.start() for border in _CELL_BORDER.finditer(masked)]
    cells = list(zip([0, *(at + 1 for at in borders)], [*borders, len(text)], strict=True))
    headers: dict[int, str] = {}
    for sentence in row.table[0].sentences:
        headers.setdefault(sentence.column, sentence.text.replace("`", "").strip().lower())
    sentences = []
    for column, (start, end) in enumerate(cells[text.startswith("|") :]):
        for sentence in read_sentences(row, row.start + start, row.start + end):
            sentence.column, sentence.header = column, headers.get(column, "")
            sentences.append(sentence)
    return sentences


def read_sentences(block: Block, start: int, end: int) -> list[Sentence]:
    raw = block.document.plain[start:end]
    if not raw.strip():
        return []
    code = code_spans(raw, 0, len(raw))
    masked = _mask(raw, code)
    breaks = {found.end() for found in _LABELLED_LINE.finditer(masked)}
    links, syntax = _links(masked, raw, start)
    masked = blank(masked, syntax)
    bold = [found.span() for found in _BOLD_WORD.finditer(masked)] if "**" in masked else []
    emphasis = [found.span() for found in _EMPHASIS.finditer(masked)]
    masked = blank(masked, emphasis)
    text = blank(raw, sorted(syntax + emphasis))
    code = [span for span in code if masked[span[0]] == MENTION]
    bare = sorted({*_bare_words(masked), *bold})
    masked = _mask(masked, bare)
    breaks |= {found.end() for found in _SENTENCE_END.finditer(masked)}
    starts = sorted({0, *breaks} - {len(raw)})
    sentences = [
        Sentence(block, start + first, start + past, text[first:past], masked[first:past])
        for first, past in zip(starts, [*starts[1:], len(raw)], strict=True)
    ]
    for link in links:
        sentences[bisect_right(starts, link.start - start) - 1].links.append(link)
    for first, past in sorted(code + bare):
        inner = raw[first:past].strip("`").strip()
        if inner and len(inner) <= limits.MENTION_CHARACTERS:
            at = start + raw.index(inner, first)
            sentence = sentences[bisect_right(starts, first) - 1]
            outer = (start + first, start + past)
            mention = Mention(sentence, at, at + len(inner), *outer, inner.replace("\n", " "))
            index = bisect_right(links, at, key=lambda link: link.label_start) - 1
            mention.link = links[index] if index >= 0 and at < links[index].label_end else None
            sentence.mentions.append(mention)
    return sentences


def _bare_words(masked: str) -> Iterator[Span]:
    for word in _WORD.finditer(masked):
        text = word[0]
        is_plain = text.isalpha() and (text[1:].islower() or text.isupper())
        if is_plain or not 3 <= len(text) <= limits.MENTION_CHARACTERS or "`" in text:
            continue
        core = _BARE.fullmatch(text)
        if core and _CODE_SIGN.search(core[1]) and any(map(str.isalpha, core[1])):
            yield word.start() + core.start(1), word.start() + core.end(1)


def _links(masked: str, raw: str, base: int) -> tuple[list[Link], list[Span]]:
    """The links, sorted, and the spans of their syntax, which is no prose."""
    links: list[Link] = []
    syntax: list[Span] = []

    def add(target: Span, label: Span) -> Link:
        places = (base + offset for offset in (*target, *label))
        start, end, label_start, label_end = places
        links.append(Link(start, end, label_start, label_end, raw[target[0] : target[1]]))
        return links[-1]

    if "[" in masked:
        for opening, closing, found in _inline_links(masked):
            add(
                found.span("plain" if found["angled"] is None else "angled"), (opening + 1, closing)
            )
            syntax += [(opening, opening + 1), (closing, found.end())]
        for found in _WIKI_LINK.finditer(masked):
            add(found.span(1), (found.start(), found.start())).style = "wiki"
            syntax.append(found.span())
        for found in _DEFINITION.finditer(masked):
            add(found.span(1), (found.start(), found.start()))
            syntax.append(found.span())
        syntax += [found.span() for found in _REFERENCE_LABEL.finditer(masked)]
    if "<" in masked:
        for found in _HTML_LINK.finditer(masked):
            add(found.span(1), (found.start(), found.start()))
            syntax.append(found.span())
        syntax += [found.span() for found in _HTML_TAG.finditer(masked)]
    if "://" in masked:
        for found in _URL.finditer(blank(masked, sorted(syntax))):
            add(found.span(), (found.start(), found.start())).style = "url"
            syntax.append(found.span())
    return sorted(links, key=lambda link: link.label_start), sorted(syntax)


def _inline_links(masked: str) -> Iterator[tuple[int, int, re.Match[str]]]:
    openings: list[int] = []
    resume = 0
    for bracket in _BRACKET.finditer(masked):
        if bracket.start() < resume:
            continue
        if bracket[0] == "[":
            openings.append(bracket.start())
        elif bracket[0] == "]" and openings:
            opening = openings.pop()
            found = _DESTINATION.match(masked, bracket.end())
            # `table[i](x)` is code that someone forgot to quote.
            previous = masked[opening - 1 : opening]
            is_subscript = previous.isascii() and (previous.isalnum() or previous == "_")
            if found and not is_subscript and MENTION not in found[0]:
                resume = found.end()
                yield opening, bracket.start(), found
