"""Which documents and claims a change can break, so that a small change costs little."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from skillcheck.codebase.guards import Guards
from skillcheck.codebase.namespaces import prefixes_of
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.codebase.words import words_in
from skillcheck.instructions.claims import (
    CitationClaim,
    Claim,
    CommandClaim,
    ConstantClaim,
    DottedClaim,
    GeneratedClaim,
    ImportClaim,
    MessageClaim,
    NameClaim,
    PathClaim,
    PlatformClaim,
)
from skillcheck.instructions.document import Block
from skillcheck.instructions.shapes import is_distinctive

_MOST_FILES = 300
# Any command, path or setting may depend on one of these.
_CONFIGURATION = re.compile(
    r"(?:^|/)(?:\.[\w.-]+|\w*[Mm]akefile|CMakeLists\.txt|package\.json|requirements.*\.txt|setup\.py"
    r"|conftest\.py|[\w.-]+\.(?:toml|cfg|ini|mk|cmake))$"
)
_DEFINED = re.compile(rb"\b(def|class|struct|enum)\s+(\w+)")
_BOUND = re.compile(rb"(?:^(?=\w+ ?[:=])|^    (?=\w+(?::|,$))|\bself\.(?=\w+ ?[:=]))(\w+)")
_DIRECTIVE = re.compile(rb"#[ \t]*(?:else|elif|endif)")
_STRING = re.compile(rb"[\"'].*")
_PHRASE = re.compile(
    rb"(?=\b([A-Za-z]{2,} [A-Za-z]+ [A-Za-z]{2,}|(?=.{12})[A-Za-z]+ [A-Za-z]+(?= ?[\"']))\b)"
)
_OPTION_OR_MARKER = re.compile(rb"--[a-z][\w-]+|(?<=mark\.)\w+|(?<=add_parser\(.)[\w-]+")
_SET = re.compile(rb"[{(\[](?:\d+|\"\w+\"|'\w+'),")
# Only prose is imported, so a decorator such as @jit.kernel is no import.
_MAY_IMPORT = re.compile(
    r"@(?<!\S@)(?:\S*\.(?:md|markdown|txt)|(?<![^\n]@)(?:\S*/)?[^\s.]+$)", re.M
)
_MAY_PIN = re.compile(r"\b(?:[Oo]f|at|against)\s[^.]{0,60}?\b[0-9a-f]{7,64}\b")


def _words(text: str | bytes) -> set[bytes]:
    return set(words_in(text.encode("utf-8", "replace") if isinstance(text, str) else text))


def _families(words: set[bytes]) -> set[str]:
    return {prefix for word in words for prefix in prefixes_of(word.decode())}


@dataclass
class Impact:
    """A text is reached if it holds one of `words`, one of `phrases`, or a use of a `member`."""

    guards: Guards
    files: set[str] = field(default_factory=set)
    lost: set[bytes] = field(default_factory=set)
    lost_pieces: set[bytes] = field(default_factory=set)
    lost_families: set[str] = field(default_factory=set)
    words: set[bytes] = field(default_factory=set)
    members: set[bytes] = field(default_factory=set)
    phrases: set[bytes] = field(default_factory=set)
    removes_files: bool = False
    changes_exports: bool = False
    changes_a_set: bool = False
    _blocks: dict[Block, bool] = field(default_factory=dict)

    def add(
        self, path: str, old: SourceFile | None, new: SourceFile | None, is_evidence: bool
    ) -> None:
        if old and new and old.data == new.data:
            return
        self.files.add(path)
        name = path.rpartition("/")[2]
        stem = name.partition(".")[0]
        self.phrases.update(
            text.encode("utf-8", "replace")
            for text in (name, f".{stem} ", f"{stem}]]", f"{stem}.{{")
        )
        self.removes_files |= new is None
        if old is None:  # it may match a pattern that is called generated
            self.phrases.add(b"generate")
        if not is_evidence:
            return
        before, after = (file.code if file else b"" for file in (old, new))
        different = set(before.split(b"\n")) ^ set(after.split(b"\n"))
        lines = b"\n".join(different)
        known, now = _words(before), _words(after)
        # A new guard changes the platform of everything below it.
        is_guarded = self.guards.appear_in(SourceFile(path, lines)) or _DIRECTIVE.search(lines)
        if is_guarded:
            different = {*before.split(b"\n"), *after.split(b"\n")}
        bound = {name for code in (before, after) for name in _bound_near(code, different)}
        constants = {word for word in _words(b" ".join(different)) if word.isupper()}
        self.lost |= known - now
        self.lost_pieces |= {w for w in known - now if w.endswith(b"_") or b'"%s"' % w in before}
        self.lost_families |= _families(known - now) - _families(now)
        self.members |= bound
        self.words |= {w for w in (known - now) | bound | constants if is_distinctive(w.decode())}
        self.phrases.update(_OPTION_OR_MARKER.findall(lines))
        # Only words that left the file can take a quoted message with them.
        said = set(_PHRASE.findall(b"\n".join(_STRING.findall(lines))))
        self.phrases.update(p for p in said if before.count(p) > after.count(p))
        self.changes_a_set |= bool(_SET.search(lines))
        self.changes_exports |= name in ("__init__.py", "__main__.py") or b"import *" in lines
        self.changes_exports |= b"click" in known

    def reaches_document(self, path: str, text: str) -> bool:
        """Decided on the raw text, since parsing the documents is most of a small run's cost."""
        if self.removes_files or any(
            file.endswith((".md", ".mdc")) or file == path for file in self.files
        ):
            return True
        # What a document imports is known only once it is parsed.
        return bool(_MAY_IMPORT.search(text)) or self._reaches(text) or self._builds_a_name_in(text)

    def reaches(self, claim: Claim) -> bool:
        if claim.document.path in self.files or claim.pin:
            return True
        if isinstance(claim, NameClaim):
            name = claim.name.text
            return name.encode() in self.lost or self._builds_a_name_in(name)
        if isinstance(claim, PathClaim):
            return self.removes_files
        if isinstance(claim, CitationClaim):
            return any(
                file.rpartition("/")[2] in f"{claim.path} {claim.link}" for file in self.files
            )
        if self.removes_files or any(file.endswith(".md") for file in self.files):
            return True
        if isinstance(claim, GeneratedClaim):
            return True
        if isinstance(claim, DottedClaim):
            return self._reaches(".".join([claim.imported or "x", *(p.text for p in claim.parts)]))
        if isinstance(claim, ImportClaim):
            return self._reaches(f"{claim.module.text}.{claim.subject}")
        if isinstance(claim, CommandClaim):
            return self._reaches(" ".join(word.text for word in claim.words))
        if isinstance(claim, PlatformClaim | ConstantClaim | MessageClaim):
            return self._reaches(claim.subject)
        block = claim.block
        if block not in self._blocks:
            # A row is about the function that the text above its table names.
            around = block.section.blocks if block.kind == "row" else [block]
            self._blocks[block] = self._reaches(claim.document.plain[around[0].start : block.end])
        return self._blocks[block]

    def _reaches(self, text: str) -> bool:
        data = " ".join(text.split()).encode("utf-8", "replace") + b" "
        if self.changes_exports or (
            self.changes_a_set and re.search(rb"\{\w+, ?\w|\d`?,? (?:and|or) `?\d", data)
        ):
            return True
        used = set(re.findall(rb"(?:\.(?<=\w\.)|::|import |`(?=\w+\())(\w+)", data))
        is_named = not (self.words.isdisjoint(words_in(data)) and self.members.isdisjoint(used))
        return (
            is_named
            or any(phrase in data for phrase in self.phrases)
            or bool(_MAY_PIN.search(text))
        )

    def _builds_a_name_in(self, text: str) -> bool:
        """Whether a family lost a member, or the code lost a piece that builds a name."""
        if any(f"{family}*" in text for family in self.lost_families):
            return True
        if not self.lost_pieces:
            return False
        names = (word.decode() for word in _words(text) if word.isupper())
        pieces = (
            piece for name in names for p in prefixes_of(name) for piece in (p, name[len(p) :])
        )
        return any(piece.encode() in self.lost_pieces for piece in pieces)


def _bound_near(code: bytes, changed: set[bytes]) -> Iterator[bytes]:
    """What changed lines bind or import, and the function and class that each stands in."""
    latest: dict[bool, bytes] = {}
    for line in code.split(b"\n"):
        if defined := _DEFINED.search(line):
            latest[defined[1] == b"def"] = defined[2]
        if line in changed:
            yield from latest.values()
            is_import = line.lstrip().startswith((b"import ", b"from "))
            yield from words_in(line) if is_import else _BOUND.findall(line)


def impact_of(tree: Tree, base: str, only: str | None) -> Impact | None:
    """None if the change is so wide that every claim should be checked."""
    history = tree.history
    paths = [path for path in history.changes_since(base) if only in (None, path)]
    if len(paths) > _MOST_FILES:
        return None
    impact = Impact(Guards(tree.packs))
    for path in paths:
        impact.add(
            path, history.file_at(base, path), history.file_at(None, path), tree.is_evidence(path)
        )
    return None if any(map(_CONFIGURATION.search, impact.files)) else impact
