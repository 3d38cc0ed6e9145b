"""YAML: keys at any depth. The keys of several documents stand side by side.

Facts are composed from PyYAML's events, since its C composer overflows the stack on deep nesting.
"""

from __future__ import annotations

from collections.abc import Iterator

import yaml

from skillcheck import limits
from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import (
    MALFORMED,
    Listing,
    NotUnderstood,
    check_depth,
    list_value,
    quoted,
    read,
)

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOLVER = yaml.resolver.Resolver()
_STRING = "tag:yaml.org,2002:str"
# YAML ends a line at these too, but git and editors do not.
_OTHER_BREAKS = str.maketrans("\r\x85\u2028\u2029", "    ")


def outline(source: bytes) -> Fact:
    return read(source, _members)


def _members(text: str) -> Listing:
    try:
        documents = list(_Composer(text).documents())
    except (yaml.YAMLError, ValueError):
        raise NotUnderstood(MALFORMED) from None
    members = [member for document in documents for member in document.members]
    return members, next((document.open for document in documents if document.open), "")


class _Composer:
    """Until its holder renames it, a scalar's name is its own text, so that it can be a key."""

    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text.translate(_OTHER_BREAKS), _LOADER)
        self._anchors: dict[str | None, Fact] = {}
        self._repeated = 0
        self._text_lines = text.split("\n")

    def documents(self) -> Iterator[Fact]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                self._anchors.clear()
                yield self._node(next(self._events), 0)

    def _node(self, event: yaml.Event, depth: int) -> Fact:
        assert isinstance(event, yaml.NodeEvent)
        check_depth(depth)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        fact = _scalar(event) if isinstance(event, yaml.ScalarEvent) else self._nest(event, depth)
        # A block of text runs on over the blank lines after it.
        while fact.end_line > fact.line and not self._text_lines[fact.end_line - 1].strip():
            fact = fact._replace(end_line=fact.end_line - 1)
        tag = getattr(event, "tag", None) or ""
        if tag.startswith("!"):
            fact = fact._replace(value=None, open=f"the tag {tag} decides what it holds")
        if event.anchor:
            self._anchors[event.anchor] = fact
        return fact

    def _alias(self, event: yaml.AliasEvent, depth: int) -> Fact:
        if event.anchor not in self._anchors:
            raise NotUnderstood(f"the alias *{event.anchor} has no finished anchor")
        anchored = self._anchors[event.anchor]
        level = [anchored]
        while level:
            check_depth(depth)
            self._repeated += sum(8 + len(fact.name) + len(fact.value or "") for fact in level)
            if self._repeated > limits.EXPANDED_CHARACTERS:
                raise NotUnderstood("its aliases repeat too much")
            level, depth = [member for fact in level for member in fact.members], depth + 1
        line, end_line = _lines(event)
        return anchored._replace(line=line, end_line=end_line)

    def _nest(self, start: yaml.NodeEvent, depth: int) -> Fact:
        nodes = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            nodes.append(self._node(event, depth + 1))
        # A block ends only where the next thing starts, after any comments.
        is_flow = getattr(start, "flow_style", False)
        fact = Fact(
            "", "key", _lines(start)[0], _lines(event)[1] if is_flow else nodes[-1].end_line
        )
        if isinstance(start, yaml.MappingStartEvent):
            return _mapping(fact, nodes)
        entries = tuple(node._replace(name="") for node in nodes)
        return fact._replace(value=list_value(entries), members=entries)


def _lines(event: yaml.Event) -> tuple[int, int]:
    start, end = event.start_mark, event.end_mark
    assert start and end
    return start.line + 1, max(start.line + 1, end.line + bool(end.column))


def _scalar(event: yaml.ScalarEvent) -> Fact:
    tag = event.tag or _RESOLVER.resolve(yaml.ScalarNode, event.value, event.implicit)  # type: ignore[no-untyped-call]
    value = quoted(event.value) if tag == _STRING else event.value or None
    return Fact(event.value, "key", *_lines(event), value)


def _mapping(fact: Fact, nodes: list[Fact]) -> Fact:
    own, why_open = [], ""
    merged: list[Fact] = []
    for key, value in zip(nodes[::2], nodes[1::2], strict=True):
        if key.value == "<<":
            is_list = value.members and not value.members[0].name
            merged += value.members if is_list else [value]
        elif key.name:
            own.append(value._replace(name=key.name, line=key.line))
        else:
            why_open = f"the key on line {key.line} is not a name"
    taken = {member.name for member in own}
    for mapping in merged:
        own += [member for member in mapping.members if member.name not in taken]
        taken.update(member.name for member in mapping.members)
        why_open = why_open or mapping.open or (MALFORMED if mapping.value else "")
    own.sort(key=lambda member: member.line)
    return fact._replace(members=tuple(own), open=why_open)
