"""What an answer rests on: each question put to a tree is recorded, failed ones too.

An earlier answer stands as long as a change touches none of its reads. So nothing that reads a
tree may be cached in any other way than by `remembered`, which repeats the reads on each use.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

# A read is one of these marks, followed by what was asked for.
FILE = "f"  # the content of a path, or its history
NAME = "n"  # which files and folders have this base name, in lower case
FOLDER = "d"  # which files lie under this folder, at any depth
WORDS = "w"  # which files hold all these words; after a tab, the last file that mattered
PREFIX = "p"  # which words start like this
SUFFIX = "s"  # which words end like this
HEAD = "h"  # which commit is checked out
ANYTHING = "*"  # the whole tree, so that any change counts
UNSTEADY = "!"  # something that no tree settles, such as a fetched commit or a timeout

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Memory:
    """One run's remembered answers, and the reads of the answer that is being worked out."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.answers: dict[tuple[Any, ...], tuple[Any, set[str]]] = {}

    def record(self, mark: str, subject: str = "") -> None:
        self.reads.add(mark + subject)

    def forget(self, is_stale: Callable[[object, set[str]], bool]) -> None:
        """Drops answers, by the first argument that they were asked with and by their reads."""
        self.answers = {
            key: known for key, known in self.answers.items() if not is_stale(key[1], known[1])
        }

    def recording(self, compute: Callable[..., T], *arguments: Any) -> tuple[T, set[str]]:
        """A result with its own reads, which also count for whoever asked."""
        outer, self.reads = self.reads, set()
        try:
            return compute(*arguments), self.reads
        finally:
            outer |= self.reads
            self.reads = outer


class _Remembers(Protocol):
    memory: Memory


def remembered(function: F) -> F:
    """For a function or method whose first argument has a `memory`. No keywords, no generators."""

    @wraps(function)
    def recall(owner: _Remembers, *arguments: Any) -> Any:
        memory, key = owner.memory, (function, owner, *arguments)
        if known := memory.answers.get(key):
            memory.reads |= known[1]
        else:
            known = memory.answers[key] = memory.recording(function, owner, *arguments)
        return known[0]

    return cast(F, recall)
