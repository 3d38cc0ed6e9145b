"""Cutting a result to what a client accepts."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from skillcheck.report.wording import printable

# Claude Code takes 25,000 tokens. No token is shorter than a byte, and notes need room too.
_PAGE_BYTES = 16_000
_TEXT_BYTES = 600

_Item = TypeVar("_Item")
_Shown = TypeVar("_Shown")

Offset = Annotated[int, Field(ge=0, description="For a further page: the last `next_offset`.")]


def page(
    items: Sequence[_Item], offset: int, show: Callable[[_Item], _Shown], room: int = _PAGE_BYTES
) -> tuple[list[_Shown], int | None]:
    """As many items as fit, and at least one, with the offset of the next if any are left."""
    if offset and offset >= len(items):
        raise ToolError(f"There are only {len(items)} results now. Start again with offset 0.")
    shown: list[_Shown] = []
    for index in range(offset, len(items)):
        entry = show(items[index])
        room -= len(json.dumps(entry, ensure_ascii=False).encode())
        if room < 0 and shown:
            return shown, index
        shown.append(entry)
    return shown, None


def clipped(text: str, most_bytes: int = _TEXT_BYTES) -> str:
    """One printable line of bounded size."""
    data = printable(text).encode()
    return data[:most_bytes].decode(errors="ignore") + "…" * (len(data) > most_bytes)
