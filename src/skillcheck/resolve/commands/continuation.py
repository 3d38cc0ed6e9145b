"""An option that a missing backslash cuts off from its command."""

from __future__ import annotations

from skillcheck.instructions.references import Reference


def is_cut_off(reference: Reference) -> bool:
    """Its line stands level with the continued line above it, which ends the command."""
    first, document = reference.parts[0], reference.document
    if not (reference.in_fence and first.text.startswith("--") and first.text[2:3].isalpha()):
        return False
    line, column = document.position(first.start)
    if line < 3 or document.line_starts[line - 3] < reference.block.start:
        return False
    continued, above, own = document.lines[line - 3 : line]
    margin = own[: column - 1]
    # A comment, even after a backslash, shows a list of choices and no command to paste.
    is_listing = "#" in above + own or "\\" in above
    return continued.endswith("\\") and above.startswith(f"{margin}--") and not is_listing
