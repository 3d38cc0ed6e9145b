"""A link, an `@import` or a heading anchor leads nowhere.

A Markdown link has one base: its file's folder, or the root after a leading `/`. Letter case must
match, and anchors follow GitHub's rules. Links to ignored, generated, personal and submodule files
are unknown. Of web addresses, only those into this repository's default branch are checked.

Wrong, in `.claude/skills/press/SKILL.md`:

    See [the press](orchard/press.py).

Right:

    See [the press](../../../orchard/press.py).
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from skillcheck.codebase.paths import composed, parents
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.places import existing, link_path, own_web_path
from skillcheck.instructions.anchors import Outline, read_outline
from skillcheck.instructions.claims import LinkClaim
from skillcheck.instructions.discovery import MARKDOWN
from skillcheck.model import Edit
from skillcheck.plumbing.phrases import closest, listed


def link(claim: LinkClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    tree = inquiry.home
    written, _, anchor = claim.target.partition("#")
    if claim.style == "url":
        path = own_web_path(tree, written)
        if path is None:
            return
    elif written.startswith("~") or (claim.style == "import" and written.startswith("/")):
        path = None
    else:
        path = link_path(claim.document, written) if written else claim.document.path
    if path is None:
        yield unknown("outside the repository")
    elif found := _find(claim, tree, path):
        has_anchor = anchor and found.endswith(MARKDOWN) and claim.style in ("markdown", "url")
        yield (
            _anchor(inquiry, found, anchor)
            if has_anchor
            else verified(seen(tree, "found", found or None))
        )
    else:
        yield _missing(claim, inquiry, path, written) if path else verified(seen(tree, "the root"))


def _find(claim: LinkClaim, tree: Tree, path: str) -> str | None:
    written = claim.target.partition("#")[0]
    options = [path, f"{path}.md"]
    # Only Claude Code says where an import starts, and only for CLAUDE.md.
    if claim.style == "import" and not claim.document.path.endswith("CLAUDE.md"):
        options += [
            posixpath.normpath(posixpath.join(base, written))
            for base in parents(claim.document.path)
        ]
    found = next(filter(None, (existing(tree, option, literally=True) for option in options)), [])
    if not found and claim.style == "wiki":
        found = tree.paths.ending_in(f"{written}.md") or tree.paths.ending_in(written)
    return found[0] if found else None


def _missing(claim: LinkClaim, inquiry: Inquiry, path: str, written: str) -> Outcome:
    tree = inquiry.home
    reason = tree.absences.reason(path)
    with inquiry.asking_history():
        departure = tree.history.departure(path) if tree.history.exists else None
        if departure and departure.successor and "submodule" not in (reason or ""):
            new = departure.successor
            evidence = changed(tree, "moved", departure.commit, new)
            edits = _edits(claim, written, path, new, departure.is_sure)
            return refuted(Proof.HISTORY, f"{path} moved to {new}.", evidence, edits=edits)
        if departure and not reason:
            return refuted(
                Proof.HISTORY, f"{path} was deleted.", changed(tree, "deleted", departure.commit)
            )
    is_web_path = written.startswith("/") and path.split("/")[0] not in tree.paths.folders
    if (
        reason
        or is_web_path
        or claim.style == "url"
        or (claim.style == "wiki" and "/" not in written)
    ):
        return unknown(reason or "not in this tree, and it may mean something else")
    if inquiry.main is not tree and existing(inquiry.main, posixpath.normpath(written)):
        return verified(seen(inquiry.main, "found in the codebase", posixpath.normpath(written)))
    namesakes = tree.paths.ending_in(re.sub(r"^(?:\.\.?/)+", "", unquote(written)).strip("/"))
    other = tree.paths.in_other_case(path) or (namesakes[0] if len(namesakes) == 1 else None)
    if other is None:
        folder = next(above for above in parents(path) if above in tree.paths.folders)
        nearest = listed(closest(posixpath.basename(path), tree.paths.children(folder), 3))
        evidence = seen(tree, f"the nearest names in {folder or 'the root'} are {nearest}")
    else:
        evidence = seen(tree, "it may mean this", other)
    edits = _edits(claim, written, path, other, False) if other else []
    return refuted(Proof.CLOSED_SET, f"{path} does not exist.", evidence, edits=edits)


def _edits(claim: LinkClaim, written: str, old: str, new: str, safe: bool) -> list[Edit]:
    """Rewrites the target, and the link's text where that is the path too."""
    if claim.style == "url" or written.startswith("/"):
        target = written.rstrip("/").removesuffix(quote(old)).removesuffix(old) + new
    else:
        target = posixpath.relpath(f"/{new}", f"/{posixpath.dirname(claim.document.path)}")
        target = "./" + target if written.startswith("./") and target[0] != "." else target
    target = re.sub(
        r"[\s()<>|`#?]", lambda found: quote(found[0]), target
    ) + "/" * written.endswith("/")
    edits = [Edit(claim.start, claim.start + len(written), target, safe)]
    if label := claim.label:
        base = old.removesuffix(label.text)
        if label.text == written.rstrip("/"):
            text = unquote(target).rstrip("/")
        elif "/" not in label.text:
            text = posixpath.basename(new)
        else:
            text = new.removeprefix(base)
        if text != label.text and not re.search(r"[\[\]`|<>\n]", text):
            edits.append(Edit(label.start, label.end, text, safe))
    return edits


def _outline(inquiry: Inquiry, path: str) -> Outline:
    return read_outline(path, inquiry.home.text(path))


def _anchor(inquiry: Inquiry, path: str, written: str) -> Outcome:
    tree = inquiry.home
    anchor = composed(unquote(written)).lower().removeprefix("user-content-")
    if re.fullmatch(r"l\d+(?:-l?\d+)?|top|readme", anchor):
        return verified(seen(tree, "found", path))
    anchors = inquiry.once(_outline, path).anchors
    if anchor in anchors:
        return verified(seen(tree, "the heading", path, anchors[anchor]))
    is_site = bool(tree.project.files("mkdocs.yml", "conf.py", "navigation.yml"))
    squeezed = {re.sub(r"[\W_]", "", known) for known in anchors}
    is_assembled = re.search(r"(?m)^(?::::|--8<--|\{[!%])", tree.text(path))
    if (
        path in tree.unreadable
        or is_assembled
        or (is_site and re.sub(r"[\W_]", "", anchor) in squeezed)
    ):
        return unknown("its anchors depend on how the page is built")
    nearest = closest(anchor, anchors, 3)
    evidence = seen(
        tree,
        f"the nearest anchors are {listed(f'#{a}' for a in nearest)}",
        path,
        anchors[nearest[0]] if nearest else None,
    )
    return refuted(Proof.CLOSED_SET, f"{path} has no heading #{written}.", evidence)


JUDGES = {LinkClaim: link}
