"""What a document defines, assigns or tells its reader to create is no claim about the code."""

from __future__ import annotations

import posixpath
import re

from skillcheck.instructions.claims import (
    Claim,
    CommandClaim,
    DottedClaim,
    ImportClaim,
    LocationClaim,
    NameClaim,
    PathClaim,
    Stance,
)
from skillcheck.instructions.extract.reading import Reading

_EXPANSION = re.compile(r"\$\{?([A-Za-z_]\w*)")
# Printing a variable to see that it is set does not make it the example's own.
_ECHO = re.compile(r"\becho .*")
_PLACEHOLDER = re.compile(r"(?<=[/_])<([a-z]\w*)>|<([a-z]\w*)>(?=[._/])")
_FIELD = re.compile(r"\.?\{\w+\}|\.<")
_CREATE = re.compile(r"\b(?:create|new file)\b[^.\n]{0,40}$", re.IGNORECASE)


def extract(reading: Reading) -> None:
    plain = reading.document.plain
    names = reading.of_kind(NameClaim)
    expanded = set(_EXPANSION.findall(_ECHO.sub("", plain)))
    assigned = {claim.name.text for claim in names if plain.startswith("=", claim.name.end)}
    defined = reading.defined | (expanded & assigned)
    planned = [claim for claim in reading.of_kind(PathClaim) if claim.stance is Stance.PLANNED]
    planned_files = {posixpath.basename(claim.path) for claim in planned} - {""}
    planned_names = {claim.name.text for claim in names if claim.stance is Stance.PLANNED}
    topics = {
        _stem(c.path) for c in planned if _CREATE.search(plain[max(0, c.start - 60) : c.start])
    }

    placeholders = {"".join(found) for found in _PLACEHOLDER.findall(plain)}

    def is_topic(text: str) -> bool:
        """A tutorial that creates scale.cu goes on to test_scale.py and gen_scale_module."""
        return any(
            re.search(rf"(?<![a-z]){re.escape(topic)}(?![a-z])", text.lower())
            for topic in sorted(topics)[:20]
            if topic
        )

    for claim in reading.claims:
        if claim.stance not in (Stance.STATED, Stance.EXAMPLE):
            continue
        if isinstance(claim, PathClaim):
            name = posixpath.basename(claim.path)
            # Beside test_<op>.py, test_op.py is the same template without its brackets.
            is_template = not placeholders.isdisjoint(re.split(r"[._]", name))
            if name in planned_files or is_template or is_topic(claim.path):
                claim.stance = Stance.PLANNED
        elif isinstance(claim, CommandClaim):
            if any(word.text in reading.written for word in claim.words[:2]):
                claim.stance = Stance.PLANNED
        elif isinstance(claim, NameClaim | LocationClaim | DottedClaim | ImportClaim):
            name = _name_of(claim)
            if name in defined and not (isinstance(claim, DottedClaim) and claim.parts[1:]):
                claim.stance = Stance.LOCAL
            elif (
                name in planned_names
                or name in defined
                or is_topic(claim.subject)
                or (isinstance(claim, ImportClaim) and is_topic(claim.module.text))
            ):
                claim.stance = Stance.PLANNED
    reading.claims[:] = [
        claim for claim in reading.claims if not (_is_own_use(claim) or _is_template(claim))
    ]
    for calls in (reading.of_kind(DottedClaim), *reading.calls.values()):
        for call in calls:
            call.imported = reading.imports.get(call.parts[0].text)
    for claim in names:
        claim.qualifier = reading.imports.get(claim.qualifier, claim.qualifier).partition(".")[0]


def _is_own_use(claim: Claim) -> bool:
    """An example's uses of what it defines are its own; prose may mean the real thing."""
    return claim.stance is Stance.LOCAL and (
        claim.block.kind == "fence" or not isinstance(claim, NameClaim)
    )


def _is_template(claim: Claim) -> bool:
    """`make_{name}` holds no name, although a parser finds `make_` in it."""
    if not isinstance(claim, NameClaim | DottedClaim | ImportClaim):
        return False
    plain = claim.document.plain
    is_cut = claim.subject.endswith("_") and plain.startswith(("{", "<", "$", "*"), claim.end)
    return (
        is_cut
        or bool(_FIELD.match(plain, claim.end))
        or plain[claim.start - 1 : claim.start] == "}"
    )


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0].lower()


def _name_of(claim: NameClaim | LocationClaim | DottedClaim | ImportClaim) -> str:
    if isinstance(claim, DottedClaim):
        return claim.parts[-1].text
    return claim.name.text if isinstance(claim, NameClaim) else claim.subject
