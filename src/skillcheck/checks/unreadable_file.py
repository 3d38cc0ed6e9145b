"""An instruction file, or a part of one, could not be read, so its claims went unchecked.

The file may be binary, past one of the limits, or a link that is broken or leaves the repository.
The run goes on with the other files. The engine applies this rule while it reads.

Wrong:

    CLAUDE.md -> ../../elsewhere/CLAUDE.md

Right:

    CLAUDE.md -> AGENTS.md
"""
