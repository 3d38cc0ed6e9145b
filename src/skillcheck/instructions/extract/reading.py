"""What the extractors share while they read one document."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from skillcheck import limits
from skillcheck.errors import Unreadable
from skillcheck.instructions.claims import Claim, DottedClaim, Stance
from skillcheck.instructions.document import Block, Document, Mention
from skillcheck.instructions.shapes import NameShape, PathShape, name_shape, path_shape
from skillcheck.instructions.stance import (
    block_stance,
    counter_examples,
    is_hypothetical,
    stance_of,
)
from skillcheck.packs import Packs

C = TypeVar("C", bound=Claim)


@dataclass(eq=False)
class Reading:
    """The claims so far, and what the document's own examples define, import and create."""

    document: Document
    packs: Packs
    claims: list[Claim] = field(default_factory=list)
    defined: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)
    calls: dict[Block, list[DottedClaim]] = field(default_factory=dict)
    commands: set[Mention] = field(default_factory=set)
    skipped: list[tuple[Block, str]] = field(default_factory=list)
    _stances: dict[Mention, Stance] = field(default_factory=dict)
    _counter_examples: dict[Block, set[int]] = field(default_factory=dict)

    def require_within_limit(self, count: int) -> None:
        if count > limits.DOCUMENT_CLAIMS:
            raise Unreadable(f"it makes more than {limits.DOCUMENT_CLAIMS} claims")

    def add(self, claim: C) -> C:
        self.require_within_limit(len(self.claims) + 1)
        self.claims.append(claim)
        return claim

    def of_kind(self, kind: type[C]) -> list[C]:
        return [claim for claim in self.claims if isinstance(claim, kind)]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for block in self.document.blocks for mention in block.mentions]

    @cached_property
    def paths(self) -> dict[Mention, PathShape]:
        shapes = ((m, path_shape(m.text, m.start, self.packs)) for m in self.mentions)
        return {mention: shape for mention, shape in shapes if shape}

    @cached_property
    def names(self) -> dict[Mention, NameShape]:
        shapes = ((m, name_shape(m.text, m.start)) for m in self.mentions if m not in self.paths)
        return {mention: shape for mention, shape in shapes if shape}

    def fences(self, *languages: str) -> Iterator[Block]:
        return (b for b in self.document.blocks if b.kind == "fence" and b.label in languages)

    def stance(self, mention: Mention) -> Stance:
        if mention not in self._stances:
            self._stances[mention] = stance_of(mention, is_path=mention in self.paths)
        return self._stances[mention]

    def fenced_stance(self, fence: Block, offset: int) -> Stance:
        """Code in a fence is an example by nature; what it uses must be real all the same."""
        if fence not in self._counter_examples:
            self._counter_examples[fence] = counter_examples(fence)
        if self.document.position(offset)[0] in self._counter_examples[fence]:
            return Stance.ABSENT
        stance = block_stance(fence)
        is_unreal = stance in (Stance.ABSENT, Stance.FOREIGN) or is_hypothetical(fence.section)
        return stance if is_unreal else Stance.STATED

    def link_target(self, mention: Mention) -> str | None:
        """Where a mention leads, if it is the text of a link within the repository."""
        if mention.link is None or ":" in mention.link.target:
            return None
        return mention.link.target.partition("#")[0] or None
