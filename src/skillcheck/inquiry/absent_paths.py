"""Judging a path: found, rightly absent, moved, or missing from a folder that should hold it."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace

from skillcheck.codebase.history import Departure
from skillcheck.codebase.paths import parents
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, changed, refuted, seen, unknown, verified
from skillcheck.inquiry.places import NOT_GIVEN, Place, places
from skillcheck.instructions.claims import PathClaim, Stance
from skillcheck.instructions.shapes import is_distinctive
from skillcheck.model import Edit
from skillcheck.plumbing import globs
from skillcheck.plumbing.phrases import closest, listed

UNPLACED = "not in this tree, and nothing shows that it should be"


def judge_path(inquiry: Inquiry, claim: PathClaim) -> Outcome:
    """Of a brace list, the first path that fails is reported."""
    paths = globs.expand_braces(claim.path)
    outcome = None
    for path in paths:
        current = _judge_one(claim, path, inquiry)
        if current.verdict == "refuted":
            return current if len(paths) == 1 else replace(current, edits=())
        outcome = current if outcome is None or outcome.verdict == "verified" else outcome
    return outcome or unknown("an empty pattern")


def readings_of(claim: PathClaim, path: str, inquiry: Inquiry) -> list[Place] | str:
    if not claim.in_tree:
        return places(inquiry, claim.block, path, claim.folder)
    whole = posixpath.join(claim.folder, path).removeprefix("./")
    readings = places(inquiry, claim.block, whole)
    _, _, without_top = whole.partition("/")
    if claim.folder and without_top and not isinstance(readings, str):
        # The top of a diagram is often the checkout's own name.
        is_project = whole.split("/")[0].lower().replace("-", "_") in inquiry.main.project.names
        readings.append(Place(inquiry.main, without_top, anchored=True, tentative=not is_project))
    return readings


def _judge_one(claim: PathClaim, path: str, inquiry: Inquiry) -> Outcome:
    readings = readings_of(claim, path, inquiry)
    if isinstance(readings, str):
        return unknown(readings)
    for place in readings:
        if found := place.strictly():
            return verified(seen(place.tree, "found", found[0]))
    for place in readings:
        if found := place.matches():
            is_rooted = (
                "/" in place.suffix and place.suffix.split("/")[0] in place.tree.paths.folders
            )
            # A namesake elsewhere must not hide that the file left the place that is meant.
            meant = readings[0] if claim.folder else replace(place, anchored=True)
            moved = _by_history(claim, meant, inquiry) if is_rooted or claim.folder else None
            return moved or verified(seen(place.tree, "found", found[0]))
    for place in readings:
        if outcome := _by_history(claim, place, inquiry):
            return outcome
    for place in readings:
        if reason := _why_rightly_absent(place):
            return unknown(reason)
    if outcome := next(filter(None, map(_as_module_or_package, readings)), None):
        return outcome
    if missing := [name for name in inquiry.roots_named(claim.block) if name not in inquiry.roots]:
        return unknown(NOT_GIVEN + missing[0])
    for place in readings if not claim.loose else ():
        if not place.tentative and (
            outcome := _by_folder(claim, place, inquiry) or _long_gone(claim, place, inquiry)
        ):
            return outcome
    return unknown(UNPLACED)


def _why_rightly_absent(place: Place) -> str | None:
    absences = place.tree.absences
    for base in place.bases:
        # Where `.claude/*` is ignored, any path would be, if it were read from there.
        is_open = not place.anchored and base and absences.is_ignored(f"{base}/anything")
        for candidate in () if is_open else replace(place, bases=(base,)).candidates:
            if reason := absences.reason(candidate):
                return reason
    return None


def _as_module_or_package(place: Place) -> Outcome | None:
    """`a/b.py` where `a/b/` is a package, and `a/b/` where `a/b.py` is a module."""
    is_folder = place.rest.endswith("/")
    for path in place.candidates if "/" in place.suffix and not place.tentative else ():
        other = f"{path}.py" if is_folder else f"{path.removesuffix('.py')}/__init__.py"
        is_package = f"{posixpath.dirname(path)}/__init__.py" in place.tree.paths.files
        if is_package and other in place.tree.paths.files:
            message = (
                f"{path} is {'a module, not a folder' if is_folder else 'a package, not a file'}."
            )
            return refuted(Proof.NEAR_MISS, message, seen(place.tree, "found", other))
    return None


def _by_history(claim: PathClaim, place: Place, inquiry: Inquiry) -> Outcome | None:
    tree = place.tree
    with inquiry.asking_history():
        origin = inquiry.origin(claim, tree)
        if origin is None and not (tree.history.exists and "/" in place.suffix):
            return None
        vanished = tree.history.vanished_since(origin or tree.history.head)
        gone = next(filter(None, map(vanished.exact, filter(None, place.candidates))), [])
        if not gone and not place.anchored:
            gone = vanished.ending_in(place.suffix)
        gone = [path for path in gone if path not in tree.paths.folders]
        departure = tree.history.departure(gone[0]) if gone else None
        if departure is None:
            return None
        reason = tree.absences.reason(gone[0])
        is_replaced = departure.successor in (None, tree.absences.template_of(gone[0]))
        if reason and (is_replaced or "submodule" in reason):
            return unknown(reason)
        departure = departure if len(gone) == 1 else replace(departure, is_sure=False)
        return _departed(claim, place, gone[0], departure, Proof.HISTORY)
    return None


def _departed(
    claim: PathClaim, place: Place, old: str, departure: Departure, proof: Proof
) -> Outcome:
    tree, new = place.tree, departure.successor
    if globs.is_glob(place.rest):
        evidence = changed(
            tree, f"its match {old} was {'moved' if new else 'deleted'}", departure.commit, new
        )
        return refuted(proof, f"No file matches {place.rest} any more.", evidence)
    if new is None:
        return refuted(proof, f"{old} was deleted.", changed(tree, "deleted", departure.commit))
    written = _rewritten(claim, place, old, new)
    edits = [Edit(claim.start, claim.end, written, departure.is_sure)] if written else []
    evidence = changed(tree, "moved", departure.commit, new)
    return refuted(proof, f"{old} moved to {new}.", evidence, edits=edits)


def _rewritten(claim: PathClaim, place: Place, old: str, new: str) -> str | None:
    """The new path in the style of the old one: from the same folder, where that can be."""
    old_folder, old_name = posixpath.split(old)
    new_folder, new_name = posixpath.split(new)
    written = claim.path.rstrip("/")
    base = old.removesuffix(place.suffix)
    if old_folder == new_folder and written.endswith(old_name):
        text = written.removesuffix(old_name) + new_name
    elif claim.in_tree or not written.endswith(place.rest.rstrip("/")):
        return None
    elif place.rest.startswith("../"):
        start = next(
            (b for b in place.bases if posixpath.normpath(posixpath.join(b, place.rest)) == old), ""
        )
        text = place.prefix + posixpath.relpath(f"/{new}", f"/{start}")
    elif new.startswith(base):
        text = written.removesuffix(place.suffix) + new[len(base) :]
    elif claim.folder or place.prefix:
        return None
    else:
        text = new
    if not re.fullmatch(r"[^\s`|<>()\[\]\"';&]+", text):
        return None
    text += "/" * claim.path.endswith("/")
    return text.replace("/", "\\") if "\\" in claim.subject else text


def _by_folder(claim: PathClaim, place: Place, inquiry: Inquiry) -> Outcome | None:
    """A path that history does not vouch for is judged only within a tracked folder."""
    tree = place.tree
    depth = place.suffix.count("/")
    if depth == 0 and not (place.anchored and place.prefix):
        return None
    for candidate in place.candidates:
        if other := tree.paths.in_other_case(candidate):
            edits = (
                [Edit(claim.start, claim.end, text, False)]
                if (text := _rewritten(claim, place, candidate, other))
                else []
            )
            return refuted(
                Proof.CLOSED_SET,
                f"The letter case differs: it is {other}.",
                seen(tree, "found", other),
                edits=edits,
            )
    for candidate in place.candidates if claim.stance in (Stance.STATED, Stance.EXAMPLE) else ():
        above = list(parents(candidate))
        known = next(folder for folder in above if folder in tree.paths.folders)
        if above.index(known) >= max(depth, 1):
            continue
        with inquiry.asking_history():
            departure = tree.history.departure(candidate) if tree.history.exists else None
            if departure and not _is_written_by_code(tree, candidate):
                return _departed(claim, place, candidate, departure, Proof.CLOSED_SET)
        is_at_home = known == above[0] and _holds_its_kind(tree, candidate)
        if is_at_home and not _is_written_by_code(tree, candidate):
            return _not_in_folder(tree, candidate)
    return None


def _long_gone(claim: PathClaim, place: Place, inquiry: Inquiry) -> Outcome | None:
    """A source file that was gone before the line was written, by a name that few would share."""
    tree, name = place.tree, posixpath.basename(place.suffix)
    is_telling = (
        is_distinctive(name.partition(".")[0]) and tree.is_code(name) and not globs.is_glob(name)
    )
    if place.anchored or not (is_telling and claim.stance is Stance.STATED and tree.history.exists):
        return None
    with inquiry.asking_history():
        gone = [
            path
            for path in tree.history.ever_deleted.ending_in(place.suffix)
            if not tree.absences.reason(path)
        ]
        departure = tree.history.departure(gone[0]) if gone else None
        if departure:
            outcome = _departed(
                claim, place, gone[0], replace(departure, is_sure=False), Proof.NAMESPACE
            )
            return replace(outcome, severity="warning")
    return None


def _holds_its_kind(tree: Tree, path: str) -> bool:
    """A folder of prose says nothing of a header, nor a folder of sources of a state file."""
    folder, name = posixpath.split(path)

    def kind(file: str) -> str:
        return "code" if tree.is_code(file) else posixpath.splitext(file)[1]

    kinds = {kind(child) for child in tree.paths.children(folder)}
    return kind(name) in (*kinds, "", ".md", ".*") or kinds == {""}


def _is_written_by_code(tree: Tree, path: str) -> bool:
    """Code that names an absent file most likely makes it."""
    name = posixpath.basename(path)
    words = re.findall(r"[A-Za-z0-9_]+", name)
    if not words or name.endswith(".md") or globs.is_glob(name):
        return False
    ending = b"" if "." in name else b"[\"'/]"
    literal = re.compile(rb"[\"'/ ]" + re.escape(name.encode("utf-8", "replace")) + ending)
    files = (tree.file(candidate) for candidate in tree.words.candidates(*words))
    return any(
        not file.is_comment(found.start() + 1)
        for file in files
        for found in literal.finditer(file.data)
        if not tree.is_code(path) or file.path.endswith(("CMakeLists.txt", ".cmake", "setup.py"))
    )


def _not_in_folder(tree: Tree, path: str) -> Outcome:
    folder, name = posixpath.split(path)
    nearest = listed(closest(name, tree.paths.children(folder), 3))
    evidence = [seen(tree, f"the nearest names in that folder are {nearest}", folder or None)]
    namesakes = tree.paths.ending_in(name) if "." in name and not globs.is_glob(name) else []
    if len(namesakes) == 1:
        evidence.append(seen(tree, "a file of this name is elsewhere", namesakes[0]))
    is_sure = (tree.is_code(path) or path.endswith(".md")) and not globs.is_glob(path)
    lack = "nothing that matches" if globs.is_glob(name) else "no"
    message = f"{folder or 'The root'} has {lack} {name}."
    return refuted(Proof.NAMESPACE, message, *evidence, doubtful=not is_sure)
