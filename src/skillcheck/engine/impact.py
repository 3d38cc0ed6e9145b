"""Which claims a change can break, so that a small change costs little."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from skillcheck.codebase.namespaces import prefixes_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_in
from skillcheck.instructions import claims as kinds
from skillcheck.instructions.claims import Claim

_MOST_FILES = 300
_CHANGES_EVERYTHING = (".gitignore", ".gitmodules", "skillcheck.toml", "pyproject.toml")
_DEFINED = re.compile(rb"\b(?:def|class|struct|enum)\s+(\w+)")


def _words(text: str | bytes) -> set[bytes]:
    return set(words_in(text.encode("utf-8", "replace") if isinstance(text, str) else text))


@dataclass
class Impact:
    files: set[str] = field(default_factory=set)
    # Names of changed files, and also the folders of those that came or went.
    path_names: set[str] = field(default_factory=set)
    moved_names: set[str] = field(default_factory=set)
    lost_or_gained: set[bytes] = field(default_factory=set)
    on_changed_lines: set[bytes] = field(default_factory=set)
    defined: set[bytes] = field(default_factory=set)
    in_changed_files: set[bytes] = field(default_factory=set)
    changes_exports: bool = False

    def add(
        self, path: str, old: SourceFile | None, new: SourceFile | None, is_evidence: bool
    ) -> None:
        if old and new and old.data == new.data:
            return
        self.files.add(path)
        self.path_names.add(posixpath.basename(path))
        if not (old and new):
            self.moved_names.update(
                name for part in path.split("/") for name in (part, part.partition(".")[0])
            )
        before, after = (file.code if file else b"" for file in (old, new))
        if is_evidence or path.endswith(".md"):
            self.on_changed_lines |= _words(
                b" ".join(set(before.split(b"\n")) ^ set(after.split(b"\n")))
            )
        if is_evidence:
            self.lost_or_gained |= _words(before) ^ _words(after)
            self.in_changed_files |= _words(before) | _words(after)
            self.defined.update(_DEFINED.findall(before), _DEFINED.findall(after))
            self.changes_exports |= path.endswith("__init__.py") or (b"import *" in before) != (
                b"import *" in after
            )

    def reaches(self, claim: Claim) -> bool:
        if claim.document.path in self.files or claim.pin:
            return True
        if isinstance(claim, kinds.NameClaim):
            return self._reaches_name(claim.name.text)
        if isinstance(claim, kinds.PathClaim):
            return self._moves(claim.path)
        if isinstance(claim, kinds.LinkClaim):
            path, _, anchor = claim.target.partition("#")
            return self._moves(path) or (bool(anchor) and self._edits(path))
        if isinstance(claim, kinds.CitationClaim | kinds.SectionClaim | kinds.LocationClaim):
            return self._edits(claim.link or claim.path) or self._moves(claim.path)
        if isinstance(claim, kinds.DottedClaim | kinds.ImportClaim):
            return self._reaches_python(claim)
        if isinstance(claim, kinds.CommandClaim):
            words = [word.text for word in claim.words]
            return (
                any(map(self._edits, words))
                or bool(_words(" ".join(words[1:])) & self.on_changed_lines)
                or self._moves("/".join(words).replace(".", "/"))
            )
        if isinstance(claim, kinds.MessageClaim):
            return len(_words(claim.text) & self.on_changed_lines) >= 2
        if isinstance(
            claim,
            kinds.PlatformClaim | kinds.DefaultClaim | kinds.ParameterClaim | kinds.ConstantClaim,
        ):
            return _words(claim.name) <= self.in_changed_files or self.changes_exports
        if isinstance(claim, kinds.DenialClaim | kinds.SkillClaim | kinds.PageClaim):
            is_declared = _words(claim.subject) <= self.on_changed_lines
            return (
                is_declared
                or self._moves(claim.subject)
                or any(path.endswith(".md") for path in self.files)
            )
        if isinstance(claim, kinds.SetClaim):
            return bool(_words(" ".join(claim.values)) & self.on_changed_lines)
        return not isinstance(claim, kinds.CommitClaim | kinds.PassageClaim | kinds.RowClaim)

    def _reaches_name(self, name: str) -> bool:
        if "*" in name:
            return any(word.startswith(name.split("*")[0].encode()) for word in self.lost_or_gained)
        pieces = (
            {piece for prefix in prefixes_of(name) for piece in (prefix, name[len(prefix) :])}
            if name.isupper()
            else set()
        )
        return name in self.moved_names or any(
            p.encode() in self.lost_or_gained for p in (name, *pieces)
        )

    def _moves(self, path: str) -> bool:
        is_pattern = bool(re.search(r"[*?{%]", path)) or not path.isascii()
        return bool(self.moved_names) and (
            is_pattern or not self.moved_names.isdisjoint(PurePosixPath(path).parts)
        )

    def _edits(self, path: str) -> bool:
        return posixpath.basename(path.partition("::")[0]) in self.path_names or bool(
            re.search(r"[*{%]", path)
        )

    def _reaches_python(self, claim: kinds.DottedClaim | kinds.ImportClaim) -> bool:
        if isinstance(claim, kinds.ImportClaim):
            names = [*claim.module.text.split("."), claim.subject]
        else:
            names = [*(claim.imported or "").split("."), *(part.text for part in claim.parts)]
        keywords = (
            [word.text for word in claim.keywords] if isinstance(claim, kinds.CallClaim) else []
        )
        if self.changes_exports or not self.moved_names.isdisjoint(names):
            return True
        return bool(
            _words(" ".join(names)) & (self.defined | self.lost_or_gained)
            or _words(" ".join([names[-1], *keywords])) & self.on_changed_lines
        )


def impact_of(tree: Tree, base: str, only: str | None, settings_files: set[str]) -> Impact | None:
    """None if the change is so wide that every claim should be checked."""
    history = tree.history
    paths = [path for path in history.changes_since(base) if only in (None, path)]
    if len(paths) > _MOST_FILES:
        return None
    impact = Impact()
    for path in paths:
        impact.add(
            path, history.file_at(base, path), history.file_at(None, path), tree.is_evidence(path)
        )
    is_wide = any(
        path.endswith(_CHANGES_EVERYTHING) or path in settings_files for path in impact.files
    )
    return None if is_wide else impact
