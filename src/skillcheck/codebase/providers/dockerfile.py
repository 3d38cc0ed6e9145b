"""Dockerfiles: base images, stages, build arguments, variables and ports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Template

from skillcheck import limits
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import MALFORMED, Listing, NotUnderstood, read, untyped

_WORD = re.compile(r"""(?:\\.|"(?:\\.|[^"\\])*"?|'[^']*'?|\S)+""")
_DEFINE_NOTHING = (
    *("ADD", "CMD", "COPY", "ENTRYPOINT", "HEALTHCHECK", "LABEL", "MAINTAINER", "ONBUILD"),
    *("RUN", "SHELL", "STOPSIGNAL", "USER", "VOLUME", "WORKDIR"),
)


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    members, why_open = [], ""
    defaults: dict[str, str] = {}
    stages: set[str] = set()
    is_in_stage = False
    for line, end_line, (verb, *words) in _instructions(text):
        verb = verb.upper()
        words = [word for word in words if not word.startswith("--") or verb == "ENV"]
        if verb == "FROM" and words:
            is_in_stage = True
            image = _unquoted(words[0])
            if len(image) <= limits.MENTION_CHARACTERS:
                image = Template(image).safe_substitute(defaults)
            name, tag = _name_and_tag(image)
            if "$" in name:
                why_open = why_open or f"the image on line {line} is computed"
            elif image.lower() not in stages and image != "scratch":
                members.append(Fact(name, "dependency", line, end_line, tag))
            if len(words) == 3:
                stages.add(words[2].lower())
                members.append(Fact(words[2], "target", line, end_line))
        elif verb in ("ARG", "ENV") and words:
            if verb == "ENV" and "=" not in words[0]:
                words = [f"{words[0]}={' '.join(words[1:])}"]
            for name, equals, value in (word.partition("=") for word in words):
                fact = Fact(name, "option" if verb == "ARG" else "variable", line, end_line)
                members.append(fact._replace(value=untyped(_unquoted(value)) if equals else None))
                if equals and not is_in_stage and len(value) <= limits.MENTION_CHARACTERS:
                    defaults[name] = _unquoted(value)
        elif verb == "EXPOSE":
            ports = (word.partition("/")[0] for word in words)
            members += [Fact(verb, "key", line, end_line, untyped(port)) for port in ports]
        elif verb not in _DEFINE_NOTHING:
            why_open = why_open or f"line {line} is not understood"
    return members, why_open


def _instructions(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """The words of each instruction, without comments and here-documents."""
    directives = text.partition("\n\n")[0].lower().replace(" ", "").split("\n")
    escape = "`" if "#escape=`" in directives else "\\"
    lines = enumerate(text.split("\n"), 1)
    parts: list[str] = []
    first = 0
    for number, line in lines:
        if line.lstrip()[:1] in ("", "#"):
            continue
        first = first if parts else number
        parts.append(line.rstrip().removesuffix(escape))
        if line.rstrip().endswith(escape):
            continue
        words, parts = _WORD.findall("".join(parts)), []
        yield first, number, words
        for word in words:
            end = _unquoted(word.removeprefix("<<").removeprefix("-"))
            is_here_document = word.startswith("<<") and end[:1] not in ("", "<")
            if is_here_document and not any(body.strip() == end for _, body in lines):
                raise NotUnderstood(MALFORMED)
    if parts:
        raise NotUnderstood(MALFORMED)


def _unquoted(word: str) -> str:
    return word[1:-1] if word[:1] in ("'", '"') and word.endswith(word[0]) else word


def _name_and_tag(image: str) -> tuple[str, str | None]:
    """A colon before the last slash is a registry's port. A computed tag is None."""
    folder, slash, last = image.partition("@")[0].rpartition("/")
    name, _, tag = last.partition(":")
    return folder + slash + name, None if "$" in tag else tag
