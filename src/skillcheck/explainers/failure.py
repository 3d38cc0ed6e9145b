"""What an explainer is shown: a reference that was refuted, or that the tree merely lacks."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Form, Reference
from skillcheck.instructions.stance import Stance
from skillcheck.resolve.binding import Kind, Outcome
from skillcheck.resolve.context import Context
from skillcheck.resolve.names.whole_tree import WholeTree
from skillcheck.resolve.results import Gone, Proof
from skillcheck.verdicts.record import Verdict


@dataclass(frozen=True)
class Failure:
    """`outcome` is None for a statement about a reference, such as its value or its line.

    A rule that `reads_wording` has seen to the stance itself, as one about denials must.
    """

    context: Context
    reference: Reference
    verdict: Verdict
    outcome: Outcome | None = None
    reads_wording: bool = False

    @property
    def proof(self) -> Proof:
        return self.verdict.proof or Proof.ABSENT

    @cached_property
    def stance(self) -> Stance:
        return Stance.STATED if self.reads_wording else self.context.stance(self.reference)

    @property
    def name(self) -> str:
        return (self.outcome.binding.name if self.outcome else self.verdict.subject).text

    @property
    def tree(self) -> Tree:
        return self.outcome.binding.tree if self.outcome else self.context.main

    @property
    def gone(self) -> Gone | None:
        resolution = self.outcome and self.outcome.resolution
        return resolution if isinstance(resolution, Gone) else None

    @property
    def is_path(self) -> bool:
        return self.outcome is not None and self.reference.form is Form.PATH

    @cached_property
    def is_nowhere(self) -> bool:
        """Whether it is a name that no code has, in whatever scope it was looked for."""
        if self.outcome is None or self.is_path:
            return False
        binding = self.outcome.binding
        is_in_file = binding.kind is Kind.CONTENT and not (self.gone or binding.tree.has(self.name))
        return is_in_file or isinstance(binding.scope, WholeTree)
