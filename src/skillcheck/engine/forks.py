"""The notes that tell the maintainer of a fork about the settings that are made for one."""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.guards import OTHER, guards_for
from skillcheck.codebase.tree import Tree
from skillcheck.engine.examination import Examination
from skillcheck.plumbing.phrases import short


def fork_notes(run: Examination) -> Iterator[str]:
    """A run on one change gives no advice about the whole repository."""
    context, rules = run.context, run.workspace.rules
    repo, is_whole = context.main.snapshot.repo, not (run.request.since or run.request.overlay)
    if context.upstream:
        head = context.upstream.snapshot.head
        yield f"compared with upstream{f' at {short(head)}' if head else ''}"
    elif is_whole and "upstream-only" in rules and repo and repo.has_remote("upstream"):
        yield 'a remote is named upstream; set upstream = "upstream" to find what only it has'
    wants_platform = is_whole and "wrong-platform" in rules and context.platform is None
    if wants_platform and _has_both_platforms(context.main):
        yield (
            'the code has guards for ROCm and CUDA; set platform = "rocm" or "cuda" '
            "to say which the text means"
        )


def _has_both_platforms(tree: Tree) -> bool:
    """Asked once for each commit, so that a run with nothing to judge reads no file."""
    head, store = tree.snapshot.head, tree.snapshot.store
    key = f"platforms {head} {tree.packs.checksum}"
    answer = store.get(key) if head else None
    if answer is None:
        answer = b"both" if all(guards_for(tree, platform) for platform in OTHER) else b"fewer"
        store.put(key, answer)
    return answer == b"both"
