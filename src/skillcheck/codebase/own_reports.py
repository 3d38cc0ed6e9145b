"""Recognising what skillcheck itself wrote. It quotes false names, and must not vouch for them."""

from __future__ import annotations

import re

_EDGE_BYTES = 2000
_OPENING = re.compile(
    rb'"format":\s*"skillcheck-'  # a baseline or a review file
    rb'|"driver":\s*\{\s*"name":\s*"skillcheck"'  # SARIF
    rb'|\A\s*\{\s*"version":\s*\d+,\s*"(?:findings|claims|passages|names)":'
    rb'|\A\s*\[\s*\{\s*"description":.*?"check_name":'  # GitLab's code quality report
    rb'|<meta name="generator" content="skillcheck'
    rb"|\A## skillcheck: ",
    re.DOTALL,
)
_SUMMARY = re.compile(rb"(?m)^\d+ claims? in \d+ files?: \d+ verified, ")


def is_own_report(data: bytes) -> bool:
    """By its content, since `--output` may give it any name."""
    return bool(_OPENING.search(data[:_EDGE_BYTES]) or _SUMMARY.search(data[-_EDGE_BYTES:]))
