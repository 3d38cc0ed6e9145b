"""A document's references, and what its own examples define and import."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from skillcheck import limits
from skillcheck.errors import Unreadable
from skillcheck.instructions.cues import Cues, cues_of
from skillcheck.instructions.document import Block, Document, Mention
from skillcheck.instructions.references import Form, Reference, Token
from skillcheck.packs import Packs


@dataclass(eq=False)
class Reading:
    """`imports` maps a name to the dotted source that an example binds it to."""

    document: Document
    packs: Packs
    references: list[Reference] = field(default_factory=list)
    defined: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)
    skipped: list[tuple[Block, str]] = field(default_factory=list)
    # Fences and spans that an extractor with a parser has read, so that no other does.
    parsed: set[Block | Mention] = field(default_factory=set)

    @cached_property
    def cues(self) -> Cues:
        return cues_of(self.packs)

    def add(
        self,
        form: Form,
        where: Block | Mention,
        parts: Token | Sequence[Token],
        subject: Token | None = None,
        **fields: Any,
    ) -> Reference:
        """The subject spans the parts, unless another is given."""
        if len(self.references) >= limits.DOCUMENT_CLAIMS:
            raise Unreadable(f"it makes more than {limits.DOCUMENT_CLAIMS} claims")
        parts = (parts,) if isinstance(parts, Token) else tuple(parts)
        start, end = (subject.start, subject.end) if subject else (parts[0].start, parts[-1].end)
        if isinstance(where, Mention):
            fields["mention"], where = where, where.sentence.block
        self.references.append(Reference(form, where, start, end, parts, **fields))
        return self.references[-1]

    def of_form(self, *forms: Form) -> Iterator[Reference]:
        return (reference for reference in self.references if reference.form in forms)

    def fences(self, *languages: str) -> Iterator[Block]:
        return (b for b in self.document.blocks if b.kind == "fence" and b.label in languages)

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for block in self.document.blocks for mention in block.mentions]

    @cached_property
    def by_block(self) -> dict[Block, list[Reference]]:
        """In order of place. Ask only once the document has been read."""
        found: dict[Block, list[Reference]] = defaultdict(list)
        for reference in self.references:
            found[reference.block].append(reference)
        return found
