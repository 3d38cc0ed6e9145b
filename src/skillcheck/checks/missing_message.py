"""A quoted error or log message is not one that the code can print.

Format fields, adjacent literals and trailing dots are allowed for. Most quoted messages are a
runtime's or a library's, so absence alone proves nothing. It is proved when the code held the
message as the line was written, when the code has nearly the same sentence, or when the text says
that it is printed and it bears the project's name.

Wrong, after the message was reworded:

    `"Unsupported crate layout"`: transpose first.

Right:

    `"Only flat storage works"`: transpose first.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from skillcheck.codebase.messages import Message
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.instructions.claims import MessageClaim
from skillcheck.model import Evidence
from skillcheck.plumbing.phrases import short

_MOST_FILES = 400


def message(claim: MessageClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    quoted = Message.quoted(claim.text)
    if len(quoted.words) < 3:
        return
    searched: dict[Tree, list[SourceFile]] = defaultdict(list)
    for tree in inquiry.trees(claim.block):
        for file in _candidates(tree, quoted):
            searched[tree].append(file)
            if line := quoted.line_in(file):
                yield verified(seen(tree, "the message", file.path, line))
                return
    tree = inquiry.subjects(claim.block)[0]
    outcome = None
    with inquiry.asking_history():
        outcome = _by_history(claim, inquiry, tree, quoted)
    yield outcome or _never_printed(claim, tree, quoted, searched[tree])


def _candidates(tree: Tree, quoted: Message) -> Iterator[SourceFile]:
    seen_paths = set()
    for words in quoted.anchors:
        # Even a message that is split or formatted keeps some two of its words side by side.
        pairs = [f"{first} {second}".encode() for first, second in pairwise(words)]
        pairs = sorted(pairs, key=len)[-2:]
        files = (tree.file(path) for path in tree.words.candidates(*words))
        longest = max(words, key=len).encode()
        likely = (f for f in files if longest in f.data and any(pair in f.data for pair in pairs))
        for file in islice(likely, _MOST_FILES):
            if file.path not in seen_paths:
                seen_paths.add(file.path)
                yield file


def _by_history(
    claim: MessageClaim, inquiry: Inquiry, tree: Tree, quoted: Message
) -> Outcome | None:
    history = tree.history
    origin = inquiry.origin(claim, tree)
    for words in quoted.anchors if origin else ():
        for old in history.files_that_lost(origin or "", *words)[:_MOST_FILES]:
            # A test may quote a library's message, and losing that says nothing of the library.
            line = (
                quoted.line_in(old) if "test" not in old.path and tree.is_code(old.path) else None
            )
            if origin and line:
                versions = (
                    (c, history.file_at(c, old.path))
                    for c in history.commits_touching(origin, old.path)
                )
                commit = next(
                    (c for c, file in versions if not (file and quoted.line_in(file))), None
                )
                then = Evidence(f"{old.path}:{line} had it at {short(origin)}", root=tree.name)
                text = "The code no longer has this message."
                return refuted(
                    Proof.HISTORY, text, changed(tree, "removed or reworded", commit), then
                )
    return None


def _never_printed(
    claim: MessageClaim, tree: Tree, quoted: Message, candidates: list[SourceFile]
) -> Outcome:
    for file in candidates[:20]:
        if similar := quoted.reworded_in(file):
            evidence = seen(tree, f'it says "{similar[1][:120]}"', file.path, similar[0])
            return refuted(Proof.NEAR_MISS, "The code words this message differently.", evidence)
    is_ours = quoted.words[0].lower() in tree.project.names and not tree.unsearched_source()
    if claim.attributed and is_ours:
        evidence = seen(tree, "it bears the project's name, yet no string holds its words")
        return refuted(Proof.NAMESPACE, "No code prints this message.", evidence, doubtful=True)
    return unknown("it may be a library's or a runtime's message")


JUDGES = {MessageClaim: message}
