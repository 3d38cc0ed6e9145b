"""`verify --stdin-filename`: a draft on standard input."""

from __future__ import annotations

import sys
from argparse import Namespace

from skillcheck import limits
from skillcheck.engine.drafts import with_draft
from skillcheck.engine.request import Request
from skillcheck.errors import SkillcheckError


def with_stdin(request: Request, arguments: Namespace) -> Request:
    """The request for the draft, if the arguments announce one."""
    if arguments.stdin_filename is None:
        return request
    if request.paths not in ((), ("-",)):
        raise SkillcheckError("--stdin-filename names the one file to check, so give no PATH")
    if request.write_baseline or (arguments.fix and not arguments.diff):
        raise SkillcheckError(
            "a draft is not on disk, so --stdin-filename cannot go with --fix or "
            "--write-baseline; try --diff"
        )
    if sys.stdin is None or sys.stdin.isatty():
        raise SkillcheckError("--stdin-filename needs the draft piped to standard input")
    data = sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1)
    return with_draft(request, arguments.stdin_filename, data)
