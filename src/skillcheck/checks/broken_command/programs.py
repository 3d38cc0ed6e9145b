"""The repository's own scripts, modules and installed commands, with their options."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skillcheck.codebase.commands.options import Interface, Option, interface_of
from skillcheck.codebase.python.modules import Missing, Open
from skillcheck.codebase.python.scopes import Module
from skillcheck.codebase.source import SourceFile
from skillcheck.codebase.tree import Tree
from skillcheck.inquiry.context import Inquiry
from skillcheck.inquiry.outcome import Outcome, Proof, refuted, seen, unknown, verified
from skillcheck.inquiry.places import places
from skillcheck.inquiry.python import explain_missing, label, lost_from
from skillcheck.instructions.claims import CommandClaim, Token
from skillcheck.instructions.extract.shell_examples import script_of
from skillcheck.instructions.shapes import is_stand_in
from skillcheck.plumbing.phrases import closest, listed

_OPTION = re.compile(r"(--[A-Za-z][\w-]*)(?:=(.*))?", re.DOTALL)
_PLAIN = re.compile(r"[a-z0-9][\w.-]*")


def module(
    claim: CommandClaim, inquiry: Inquiry, name: Token, arguments: list[Token]
) -> Iterator[Outcome]:
    tree = inquiry.subjects(claim.block)[0]
    if not re.fullmatch(r"\w+(?:\.\w+)*", name.text) or is_stand_in(name.text):
        return
    found = tree.modules.import_module(name.text.split("."))
    if isinstance(found, Missing):
        message = f"{label(found.container)} has no module {found.name}."
        yield refuted(
            Proof.CLOSED_SET, message, *explain_missing(inquiry, claim, tree, found), at=name
        )
    elif isinstance(found, Module):
        yield verified(seen(tree, "the module", label(found)), at=name)
        main = tree.modules.submodule(found, "__main__") or found
        yield from _arguments(claim, inquiry, tree, main.file, None, arguments)


def program(claim: CommandClaim, inquiry: Inquiry) -> Iterator[Outcome]:
    words, tree = list(claim.words), inquiry.main
    if target := tree.project.scripts.get(words[0].text):
        name, _, function = target.partition(":")
        found = tree.modules.import_module(name.split("."))
        if isinstance(found, Module) and function in found.scope.bindings:
            yield from _arguments(claim, inquiry, tree, found.file, function, words[1:])
        return
    script = script_of(words)
    readings = places(inquiry, claim.block, script.text, claim.folder) if script else []
    for place in [] if isinstance(readings, str) else readings:
        files = [path for path in place.matches() if path in place.tree.paths.files]
        # `python train.py` could be anyone's script; it is ours only right where it is said to be.
        is_ours = place.strictly() or "/" in place.suffix
        if script and len(files) == 1 and is_ours and not place.tentative:
            arguments = words[words.index(script) + 1 :]
            yield from _arguments(
                claim, inquiry, place.tree, place.tree.file(files[0]), None, arguments
            )
            return


def _interface(_: Inquiry, tree: Tree, file: SourceFile, entry: str | None) -> Interface | Open:
    return interface_of(tree, file, entry)


def _arguments(
    claim: CommandClaim,
    inquiry: Inquiry,
    tree: Tree,
    file: SourceFile,
    entry: str | None,
    words: list[Token],
) -> Iterator[Outcome]:
    if not words:
        return
    interface = inquiry.once(_interface, tree, file, entry)
    if isinstance(interface, Open):
        if any(_OPTION.fullmatch(word.text) for word in words):
            yield unknown(interface.reason)
        return
    if interface.subcommands and _PLAIN.fullmatch(words[0].text):
        yield _subcommand(claim, tree, interface, words)
    for word, following in zip(words, [*words[1:], None], strict=True):
        if word.text == "--":
            return
        found = _OPTION.fullmatch(word.text)
        if found is None or found[1] == "--help":
            continue
        flag = Token(found[1], word.start)
        value = following if found[2] is None else Token(found[2], word.start + found.start(2))
        if option := _find(interface, flag.text):
            yield _choice(tree, interface, option, flag, value)
        elif interface.has_unseen_options:
            yield unknown("a command that is declared elsewhere may take it", at=flag)
        else:
            nearest = listed(
                closest(flag.text, (name for name in interface.options if name[:2] == "--"), 3)
            )
            evidence = seen(tree, f"its nearest options are {nearest}", file.path, interface.line)
            lost = lost_from(inquiry, claim, tree, file.path, flag.text)
            yield refuted(
                Proof.CLOSED_SET, f"{file.path} has no option {flag.text}.", evidence, lost, at=flag
            )


def _find(interface: Interface, flag: str) -> Option | None:
    longer = (option for name, option in interface.options.items() if name.startswith(flag))
    return interface.options.get(flag) or (next(longer, None) if interface.abbreviates else None)


def _choice(
    tree: Tree, interface: Interface, option: Option, flag: Token, value: Token | None
) -> Outcome:
    is_plain = (
        value is not None
        and _PLAIN.fullmatch(value.text)
        and "..." not in value.text
        and not is_stand_in(value.text)
    )
    if value and is_plain and option.choices and value.text not in option.choices:
        evidence = seen(
            tree, f"the choices are {listed(option.choices, 10)}", interface.path, option.line
        )
        return refuted(
            Proof.CLOSED_SET, f"{flag.text} does not accept {value.text}.", evidence, at=value
        )
    return verified(seen(tree, "declared", interface.path, option.line), at=flag)


def _subcommand(
    claim: CommandClaim, tree: Tree, interface: Interface, words: list[Token]
) -> Outcome:
    word, known = words[0], interface.subcommands or set()
    if word.text in known:
        return verified(seen(tree, "declared", interface.path, interface.line), at=word)
    evidence = seen(
        tree,
        f"its nearest commands are {listed(closest(word.text, known, 4))}",
        interface.path,
        interface.line,
    )
    message = f"{interface.path} has no command {word.text}."
    return refuted(
        Proof.CLOSED_SET, message, evidence, at=word, doubtful=claim.block.kind != "fence"
    )
