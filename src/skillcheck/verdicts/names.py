"""A name that the whole tree or a named file lacks, in words."""

from __future__ import annotations

from skillcheck.codebase.history import history_of
from skillcheck.codebase.history.past import files_that_had
from skillcheck.codebase.tree import Tree
from skillcheck.instructions.references import Reference, Role, Token
from skillcheck.model import Edit, Evidence
from skillcheck.plumbing.phrases import listed, short
from skillcheck.resolve.binding import Binding
from skillcheck.resolve.context import Context
from skillcheck.resolve.results import Gone, NotIn, Proof
from skillcheck.verdicts import leftovers, refuted, seen, seen_at, verdict_of
from skillcheck.verdicts.record import Verdict


def name_verdict(context: Context, binding: Binding, lack: Gone | NotIn) -> Verdict:
    reference, name = binding.reference, binding.name
    is_whole = reference.role is Role.DECORATOR and not reference.parts[1:]
    at = None if is_whole else name
    if isinstance(lack, NotIn) and lack.proof is not Proof.ABSENT:
        return _invented(context, reference, lack, name)._replace(at=at)
    verdict = verdict_of(lack, name, at=at)
    left = leftovers(binding.tree, name.text) if isinstance(lack, Gone) else []
    return verdict._replace(evidence=(*verdict.evidence, *left))


def file_verdict(name: Token, lack: Gone | NotIn) -> Verdict:
    verdict = verdict_of(lack, name, at=name)
    if isinstance(lack, Gone):
        return verdict
    note = "that file has it only in a comment" if lack.place.line else "it was searched"
    elsewhere = verdict.evidence[1:] or (seen(lack.place.tree, "no other file has it either"),)
    message = f"{name.text} is {'only used by' if lack.noun else 'not in'} {lack.title}."
    return verdict._replace(text=message, evidence=(seen_at(lack.place, note), *elsewhere))


def _invented(context: Context, reference: Reference, lack: NotIn, part: Token) -> Verdict:
    name, tree = part.text, lack.place.tree
    if lack.meant:
        edits = [Edit(part.start, part.end, lack.meant, safe=False)]
        if lack.title:
            message = f"{name} is not a variable of {lack.title}, but {lack.meant} is."
            return refuted(
                lack.proof, message, seen(tree, "no code here reads it either"), edits=edits
            )
        evidence = seen_at(lack.place, f"{lack.meant} is defined here")
        message = f"{name} is not defined, but {lack.meant} is."
        return refuted(lack.proof, message, evidence, *leftovers(tree, name), edits=edits)
    if lack.noun == "constant":
        evidence = seen_at(lack.place, "it is only a constant of the code")
        return refuted(
            lack.proof, f"{name} is not read from the environment.", evidence, doubtful=True
        )
    verb, lacks = (
        ("reads", "is read nowhere") if lack.noun == "variable" else ("defines", "is not defined")
    )
    family = f"of {lack.title} the code {verb} {listed(lack.nearest)}"
    return refuted(
        lack.proof,
        f"{name} {lacks}.",
        seen_at(
            lack.place,
            family if lack.title else "it bears the project's name, yet no code holds it",
        ),
        *leftovers(tree, name),
        *([] if "*" in name else _history(context, reference, part, tree)),
        doubtful=lack.is_doubtful,
    )


def _history(context: Context, reference: Reference, name: Token, tree: Tree) -> list[Evidence]:
    """Another branch is no evidence for a name, but it explains where the text came from."""
    evidence, history = [], history_of(tree)
    with context.asking_history():
        origin = context.origin(reference, tree, name)
        is_whole = origin and not history.is_cut_off(origin)
        if origin and is_whole and not files_that_had(history, origin, name.text):
            note = "it was not there either when this line was written"
            evidence.append(Evidence(note, commit=short(origin), root=tree.name))
        if history.exists and (upstream := history.upstream()):
            paths = filter(tree.is_code, history.repo.files_with_word(upstream[1], name.text))
            evidence += [seen(tree, f"it exists on {upstream[0]}, in {path}") for path in paths][:1]
    return evidence
