"""A hash that is offered as one of this repository's commits is not in its history.

A word such as "commit", "as of" or "fixed in" must offer the hash. Hashes of digits alone count;
run numbers, dates and addresses do not. The hash is unknown if its sentence names another project
(by a proper name, a slug or a submodule), if the paths beside it are not ours, or if the clone is
shallow. So are several unknown hashes in a file that has no hash or path of ours. If a pull
request's number stands beside the hash, the commit that merged it is offered in its place.

Wrong, since the branch was squashed:

    Fixed in commit `4be91c7` (#812).

Right:

    Fixed in commit `77d01e3` (#812).
"""

from __future__ import annotations

from collections.abc import Iterator

from skillcheck.codebase.history import history_of
from skillcheck.instructions.references import Form, Reference
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import short
from skillcheck.resolve.citations.commits import Commit, NoCommit, resolve_commit
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Proof
from skillcheck.verdicts import changed, refuted, seen, unknown, verified
from skillcheck.verdicts.record import Verdict

# Text about a commit is always about the past.
IGNORES_STANCE = True


def commit(context: Context, reference: Reference) -> Iterator[Verdict]:
    result = resolve_commit(context, reference)
    if isinstance(result, Commit):
        subject = history_of(result.tree).subject(result.hash)[:100]
        yield verified(Evidence(f'"{subject}"', commit=short(result.hash), root=result.tree.name))
    elif isinstance(result, NoCommit):
        yield _not_in_history(context, reference, result)
    elif result:
        yield unknown(result.reason, result.detail)


def _not_in_history(context: Context, reference: Reference, lack: NoCommit) -> Verdict:
    evidence, edits = [seen(context.main, "no commit in this clone starts with it")], []
    if lack.merged:
        evidence.append(changed(context.main, f"{lack.pull_request} was merged", lack.merged))
        edits.append(
            Edit(reference.start, reference.end, lack.merged[: len(reference.name)], False)
        )
    message = f"Commit {reference.name} is not in this history."
    return refuted(Proof.CLOSED_SET, message, *evidence, edits=edits)


JUDGES = {Form.HASH: commit}
