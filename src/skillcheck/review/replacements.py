"""A reviewer's replacement as an edit of its document."""

from __future__ import annotations

import re
from collections.abc import Iterable

from skillcheck.instructions.references import Token
from skillcheck.model import Edit
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.record import NameAnswer, Objection

_EMPTY_LINE = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s*)?(?:\[[ xX]\]\s*)?")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def replaced_by(
    passage: JudgedPassage, words: Token, answer: Objection | NameAnswer
) -> Token | None:
    """The text that the answer's replacement takes the place of, if it has one that fits."""
    if answer.replacement is None or (isinstance(answer, Objection) and answer.blames_code):
        return None
    old = passage.find_around(answer.replaces, words) if answer.replaces else words
    return old if old and not fault_of(passage, old, answer.replacement) else None


def edit_of(passage: JudgedPassage, words: Token, answer: Objection | NameAnswer) -> Edit | None:
    old = replaced_by(passage, words, answer)
    if old is None or not answer.replacement:
        return old and _deletion(passage, old)
    return Edit(old.start, old.end, answer.replacement, safe=False)


def fault_of(passage: JudgedPassage, old: Token, new: str) -> str | None:
    """What this replacement would break, other than a reference."""
    if is_configuration(passage.file):
        return "a settings file takes no replacement"
    if new.split() == old.text.split():
        return "the replacement is the same as the text"
    if _CONTROL.search(new) or "<!--" in new or "```" in new.replace(old.text, ""):
        return "a replacement may hold no control character, HTML comment or fence"
    if passage.span.kind == "fence":
        return None
    if "\n" in new and passage.span.kind != "paragraph":
        return "this replacement must be one line"
    if passage.span.kind == "field" and any(
        m in new and m not in old.text for m in (": ", " #", '"')
    ):
        return "in frontmatter, a replacement may bring no colon, # or quotation mark"
    for mark in ("`", "**"):
        if (_count(mark, old.text) - _count(mark, new)) % 2:
            return f"the replacement for {old.text!r} would leave a {mark} unpaired"
    before = passage.document.text[passage.start : old.start]
    if before.count("`") % 2 and "`" not in old.text and "`" in new:
        return f"{old.text!r} stands between backticks already; leave them out of the replacement"
    if not new and before.endswith("`") and passage.document.text.startswith("`", old.end):
        return 'deleting only this would leave an empty ``; give its statement as "replaces"'
    is_whole = not new and old.text == passage.text.strip()
    is_row = passage.span.kind in ("row", "header")
    if is_row and not is_whole and _borders(old.text) != _borders(new):
        return "the replacement would change the row's number of cells"
    return None


def _count(mark: str, text: str) -> int:
    return (text if mark == "`" else re.sub(r"`[^`]*`", "", text)).count(mark)


def _borders(text: str) -> int:
    return text.count("|") - text.count("\\|")


def _deletion(passage: JudgedPassage, old: Token) -> Edit:
    """With the space beside it, or with its line if nothing else is there."""
    text = passage.document.text
    if passage.span.kind == "fence" and old.text.strip() == passage.text.strip():
        old = _with_its_fence(passage) or old
    first, past = text.rfind("\n", 0, old.start) + 1, f"{text}\n".index("\n", old.end)
    before, after = text[first : old.start], text[old.end : past]
    start, end = old.start, old.end
    if _EMPTY_LINE.fullmatch(before) and not after.strip():
        if before.strip(" \t>") and past < passage.span.end:  # the item goes on below
            end = len(text) - len(text[past:].lstrip())
        else:
            start, end = first, min(past + 1, len(text))
            if text.endswith("\n\n", 0, start) or not start:
                end += text.startswith("\n", end)
    elif before.strip() and (not after.strip() or after[0] in ".,;:)"):
        start -= len(before) - len(before.rstrip())
    elif not before or before[-1].isspace():
        end += len(after) - len(after.lstrip())
    return Edit(start, end, "", safe=False)


def _with_its_fence(passage: JudgedPassage) -> Token | None:
    document, opening, closing = passage.document, passage.line - 2, passage.end_line
    marks = [line.strip()[:3] for line in document.lines[max(opening, 0) : closing + 1]]
    if marks[0] != marks[-1] or marks[0] not in ("```", "~~~"):
        return None
    start = document.line_starts[opening]
    end = document.line_starts[closing] + len(document.lines[closing])
    return Token(document.text[start:end], start)


def disjoint(edits: Iterable[Edit]) -> list[Edit]:
    """Wider ones win. Deletions of neighbours may share the space between them."""
    kept: list[Edit] = []
    for edit in sorted(set(edits), key=lambda edit: (edit.start - edit.end, edit)):
        met = [other for other in kept if other.start < edit.end and edit.start < other.end]
        if not any(other.text for other in (edit, *met)):
            start, end = min(e.start for e in (edit, *met)), max(e.end for e in (edit, *met))
            kept = [*(other for other in kept if other not in met), Edit(start, end, "", False)]
        elif not met:
            kept.append(edit)
    return sorted(kept)
