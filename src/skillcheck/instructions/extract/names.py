"""Identifiers in prose and in examples that are neither Python nor shell."""

from __future__ import annotations

import re

from skillcheck.instructions.claims import DottedClaim, IncludeClaim, NameClaim, Stance, Token
from skillcheck.instructions.document import Block, Mention
from skillcheck.instructions.extract.paths import add_path
from skillcheck.instructions.extract.reading import Reading
from skillcheck.instructions.shapes import NameShape, is_distinctive, is_stand_in, tokens

CPP = ("c", "cpp", "c++", "cc", "cxx", "h", "hpp", "cuda", "cu", "cuh", "hip")

# A whole identifier: not a piece of a path, an option, a pattern or a template.
_WHOLE = re.compile(r"(?<![\w*{}<>/%$\\-])[A-Za-z_][A-Za-z0-9_]*(?![\w*{}/-]|<\w+>\w|\.\.\.)")
_MADE_UP = re.compile(r"^_?(?:[Mm]y|[Yy]our|[Ff]oo)[_A-Z]|_$")
_FAMILY = re.compile(r"[A-Za-z_]\w{3,}_\*(?:\(\))?|[A-Za-z_]\w*_\*_\w+(?:\(\))?")
_ENVIRONMENT = re.compile(r"\benv(?:ironment)?\b")
_CPP_NOISE = re.compile(r'//.*|/\*[^*]*\*/|"[^"\n]*"|#\s*include.*')
_CPP_DEFINED = re.compile(
    r"(?:#\s*define|\b(?:struct|class|enum|using|namespace|typename|def))\s+(\w+)"
    r"|(?<![\w:])(?!return\b|else\b)\w+[>*&]*[ \t]+[*&]*(?:\w+::)?(\w+)\s*[(=;,)\[]"
    r"|>[ \t]+(\w+)\s*[(=;,)]"
)
_CPP_USED = re.compile(r"(?<!\w)(?:(\w+)::)?([A-Za-z_]\w*)(\s*\()?")
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*["<]([^">\s]+)[">]')


def extract(reading: Reading) -> None:
    for mention in reading.mentions:
        block = mention.sentence.block
        if shape := reading.names.get(mention):
            _read_name(reading, mention, shape)
        elif path := reading.paths.get(mention):
            for member in path.members:
                add_name(reading, block, member, reading.stance(mention), loose=True)
        elif _FAMILY.fullmatch(mention.text):
            family = Token(mention.text.removesuffix("()"), mention.start)
            add_name(reading, block, family, reading.stance(mention))
        elif not mention.is_bare and mention not in reading.commands:
            for word in tokens(_WHOLE, mention.text, mention.start):
                add_name(reading, block, word, reading.stance(mention), loose=True)
    for fence in reading.fences(*CPP):
        _read_cpp(reading, fence)
    for fence in reading.fences("", "text", "txt"):
        for word in tokens(_WHOLE, fence.text, fence.start):
            if is_distinctive(word.text):
                add_name(reading, fence, word, reading.fenced_stance(fence, word.start), loose=True)


def add_name(
    reading: Reading, block: Block, name: Token, stance: Stance, *, loose: bool = False
) -> NameClaim:
    """Only a distinctive name is recorded; the claim is returned either way."""
    if stance is Stance.STATED and is_stand_in(name.text):
        stance = Stance.PLANNED
    claim = NameClaim(block=block, start=name.start, end=name.end, name=name)
    claim.stance, claim.loose = stance, loose
    if is_distinctive(name.text) and not _MADE_UP.search(name.text):
        reading.add(claim)
    return claim


def _read_name(reading: Reading, mention: Mention, shape: NameShape) -> None:
    block, stance = mention.sentence.block, reading.stance(mention)
    first, last = shape.parts[0], shape.parts[-1]
    for part in shape.parts:
        claim = add_name(
            reading, block, part, stance, loose=mention.is_bare and not last.text.isupper()
        )
        claim.qualifier = "" if part is first else first.text
    sentence = mention.sentence
    if shape.sigil == "@":
        claim.role = "decorator"
        claim.start -= first is last
    elif shape.rest.startswith("("):
        claim.role = "call"
    elif last.text.isupper() and first is last and shape.sigil != "-D":
        is_set = shape.sigil.startswith("$") or shape.rest.startswith("=")
        if is_set or _ENVIRONMENT.search(f"{sentence.header} {mention.before} {mention.after}"):
            claim.role = "variable"
    elif shape.rest:
        claim.loose = True
    if not mention.is_bare and not any(is_stand_in(part.text) for part in shape.parts):
        dotted = DottedClaim(block=block, start=first.start, end=last.end, parts=shape.parts)
        dotted.stance, dotted.is_cpp = stance, shape.is_cpp
        reading.calls.setdefault(block, []).append(dotted)
        if first is not last:
            reading.add(dotted)
    if shape.rest.startswith("("):
        for word in tokens(_WHOLE, shape.rest, mention.end - len(shape.rest)):
            add_name(reading, block, word, stance, loose=True)


def _read_cpp(reading: Reading, fence: Block) -> None:
    for include in _INCLUDE.finditer(fence.text):
        header = Token(include[1], fence.start + include.start(1))
        stance = reading.fenced_stance(fence, header.start)
        add_path(reading, fence, header, stance, kind=IncludeClaim)
    code = _CPP_NOISE.sub(lambda noise: " " * len(noise[0]), fence.text)
    reading.defined.update(found[found.lastindex or 0] for found in _CPP_DEFINED.finditer(code))
    for used in _CPP_USED.finditer(code):
        if not used[1] and not is_distinctive(used[2]):
            continue
        name = Token(used[2], fence.start + used.start(2))
        stance = reading.fenced_stance(fence, name.start)
        is_macro = bool(used[3]) and name.text.isupper()
        claim = add_name(reading, fence, name, stance, loose=not is_macro)
        claim.qualifier, claim.role = used[1] or "", "call" if used[3] else "plain"
        if used[1]:
            parts = (Token(used[1], fence.start + used.start(1)), name)
            dotted = DottedClaim(block=fence, start=parts[0].start, end=name.end, parts=parts)
            dotted.stance, dotted.is_cpp = stance, True
            reading.add(dotted)
