"""Short hashes of code that stay the same when only its comments or its layout change."""

from __future__ import annotations

import re
from collections.abc import Iterator
from hashlib import sha256

from skillcheck.codebase.lexing import lexer_of
from skillcheck.codebase.source import SourceFile

_TOKEN = re.compile(rb"\\\r?\n|\n[ \t]*(?=\S)|[\w\x80-\xff]+|\S")
_INDENTED = (".py", ".pyi", ".pyx", ".yaml", ".yml")
_OPENERS, _CLOSERS = (b"(", b"[", b"{"), (b")", b"]", b"}")


def fingerprint(file: SourceFile, first: int, last: int) -> str:
    """Of these lines, without comments, docstrings, spacing, quote style or trailing commas."""
    return _hash(tokens_of(file, first, last))


def definition_fingerprint(file: SourceFile, name: str) -> str | None:
    """Of all definitions of a name in the file. A parameter counts only if nothing else does."""
    facts = [definition.fact for definition in file.definitions(name)]
    facts = [fact for fact in facts if fact.kind != "parameter"] or facts
    prints = [fingerprint(file, fact.line, fact.end_line).encode() for fact in facts]
    return _hash(sorted(prints)) if prints else None


def has_code_of(version: SourceFile, file: SourceFile, first: int, last: int) -> bool:
    """Whether another version of a file has the code of these lines anywhere, at any depth."""
    part, whole = (
        b"\0".join([b"", *(token for token in tokens if token[:1] != b"\n"), b""])
        for tokens in (tokens_of(file, first, last), tokens_of(version, 1, len(version.lines)))
    )
    return part in whole


def tokens_of(file: SourceFile, first: int, last: int) -> list[bytes]:
    """Where indentation has a meaning, each statement opens with a token that gives its depth."""
    code = b"\n" + b"\n".join(file.code.split(b"\n", last)[first - 1 : last])
    is_indented = file.path.endswith(_INDENTED)
    tokens: list[bytes] = []
    indents: list[int] = []
    brackets = 0
    for token in _split(file.path, code):
        if token.startswith(b"\n"):
            if is_indented and brackets <= 0:
                indents = [*(width for width in indents if width < len(token)), len(token)]
                tokens.append(b"\n%d" % len(indents))
        elif not token.startswith((b"\\\n", b"\\\r")):
            if token in _CLOSERS and tokens[-1:] == [b","]:
                tokens.pop()
            brackets += (token in _OPENERS) - (token in _CLOSERS)
            tokens.append(token)
    return tokens


def _split(path: str, code: bytes) -> Iterator[bytes]:
    """A string is one token, since the spaces inside it count."""
    code, at = code.replace(b"\r\n", b"\n"), 0
    for start, end, _ in lexer_of(path).spans(code, 0):
        # The string's first byte shows that its line is not blank.
        yield from _TOKEN.findall(code[at:start].replace(b"'", b'"') + b'"')
        yield b'"' + code[start:end].strip(b"'\"").replace(b"\\'", b"'").replace(b'\\"', b'"')
        at = end
    yield from _TOKEN.findall(code[at:].replace(b"'", b'"'))


def _hash(tokens: list[bytes]) -> str:
    return sha256(b"\0".join(tokens)).hexdigest()[:12]
