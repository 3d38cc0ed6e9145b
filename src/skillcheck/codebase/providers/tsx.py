"""JavaScript, and TypeScript with JSX. Its grammar reads `<T>x` as a tag, and not as a cast."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.queries import outline_by_query
from skillcheck.codebase.providers.typescript import QUERY


def outline(source: bytes) -> Fact:
    return outline_by_query("tsx", QUERY, source)
