"""The options and commands of a shell script, and whether it provably refuses all others.

The proof: a loop that always runs gives each argument to `case` or getopts, an unknown option ends
there, and nothing else looks at the arguments. Without a loop, that holds for the first one only.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.reading import MALFORMED, NotUnderstood, check_depth
from skillcheck.plumbing.syntax import Parsed, descendants, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPANSIONS = ("simple_expansion", "expansion")
_LOOPS = ("while_statement", "for_statement", "c_style_for_statement")
_ALL_ARGUMENTS = ("@", "*", "argv", "BASH_ARGV")
_MAY_TAKE_ARGUMENTS = ("source", ".", "eval", "shift", "getopts", "zparseopts")


def literal(parsed: Parsed, node: Node) -> str | None:
    """A word without its quotes, unless a part of it is computed."""
    text = parsed.text(node)
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "array" or "$" in text or "`" in text:
        return None
    return text[1:-1] if node.type == "string" else text.replace('"', "").replace("'", "")


def program(parsed: Parsed) -> Fact:
    script = _Script(parsed)
    commands: list[Fact] = []
    try:
        script.read()
        commands = [] if parsed.root.has_error else script.commands()
    except NotUnderstood as reason:
        script.why_open = str(reason)
    options = tuple(sorted(script.options.values(), key=lambda option: option.line))
    why_open = MALFORMED if parsed.root.has_error else script.why_open
    end_line = max(1, last_line(parsed.root))
    traits = ("program", "first-only") if script.reads_first_only else ("program",)
    return Fact("", "function", 1, end_line, None, (*options, *commands), why_open, traits=traits)


def _walk(root: Node, skipped: Container[Node] = ()) -> Iterator[Node]:
    """The nodes that see the same arguments as `root`: a function has its own."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        check_depth(depth)
        if node.type != "function_definition" and node not in skipped:
            yield node
            pending += [(child, depth + 1) for child in reversed(node.named_children)]


class _Script:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed = parsed
        self._functions = {
            parsed.field(function, "name"): function.child_by_field_name("body")
            for function in descendants(parsed.root, "function_definition")
        }
        self._exiting = {"exit"}
        self._has_parser = False
        self.options: dict[str, Fact] = {}
        self.why_open = ""
        self.reads_first_only = False

    def read(self) -> None:
        for name, body in self._functions.items():
            if body and self._exits(body):
                self._exiting.add(name)
        # The script itself, and then each function that is given all its arguments.
        bodies, reached = [self._parsed.root], set()
        for body in bodies:
            understood = self._read_parsers(body)
            for node in _walk(body):
                callee = self._command(node)
                arguments = node.children_by_field_name("argument")
                if self._functions.get(callee) and [*map(self._parameter, arguments)] == ["@"]:
                    understood.add(node)
                    if callee not in reached:
                        reached.add(callee)
                        bodies.append(self._functions[callee] or body)
            self._find_other_readers(body, understood)
        if not self._has_parser:
            self.why_open = self.why_open or "it has no loop that refuses unknown options"

    def _doubt(self, node: Node, reason: str) -> None:
        self.why_open = self.why_open or f"line {first_line(node)} {reason}"

    def _command(self, node: Node) -> str:
        return self._parsed.field(node, "name") if node.type == "command" else ""

    def _parameter(self, node: Node | None) -> str:
        """`1` for `$1`, `"${1}"` or `"${1:-}"`; empty for what is not one plain parameter."""
        text = self._parsed.text(node).strip('"')
        name = text[1:].strip("{}").removesuffix("-").removesuffix(":")
        return name if text.startswith("$") and (name.isidentifier() or len(name) == 1) else ""

    def _exits(self, block: Node) -> bool:
        for statement in block.named_children:
            if statement.type == "redirected_statement":
                statement = statement.named_children[0]
            if self._command(statement) in self._exiting:
                return True
            if any(self._command(n) in ("break", "continue", "return") for n in _walk(statement)):
                break
        return False

    def _find_other_readers(self, body: Node, understood: set[Node]) -> None:
        parsing_ends = max((node.end_byte for node in understood), default=0)
        for node in _walk(body, understood):
            command = self._command(node)
            sets_arguments = command == "set" and "--" in self._parsed.text(node).split()
            if node.start_byte < parsing_ends and (
                command in _MAY_TAKE_ARGUMENTS or sets_arguments
            ):
                self._doubt(node, "may take arguments first")
            elif node.type == "for_statement" and node.named_children[0] not in understood:
                if node.child_by_field_name("value") is None:
                    self._doubt(node, "reads arguments in another way")
            elif self._reads_argument(node):
                self._doubt(node, "reads arguments in another way")
            elif self._expanded_name(node) in _ALL_ARGUMENTS:
                self._doubt(node, "passes the arguments on")

    def _expanded_name(self, node: Node) -> str:
        is_expansion = node.type in _EXPANSIONS and node.named_child_count
        return self._parsed.text(node.named_children[0]) if is_expansion else ""

    def _reads_argument(self, node: Node) -> bool:
        name = self._expanded_name(node)
        is_indirect = bool(name) and self._parsed.text(node).startswith("${!") and "[" not in name
        return is_indirect or (name.isdecimal() and name != "0")

    def _read_parsers(self, body: Node) -> set[Node]:
        """Lists options, and returns the nodes whose use of the arguments is accounted for."""
        subjects, letters = {"1"}, {}
        understood: set[Node] = set()
        for node in _walk(body):
            values = [self._parameter(value) for value in node.children_by_field_name("value")]
            if node.type == "variable_assignment" and values == ["1"]:
                subjects.add(self._parsed.field(node, "name"))
            elif node.type == "for_statement" and values in ([], ["@"]):
                subjects.add(self._parsed.field(node, "variable"))
            elif self._command(node) == "getopts":
                letters[node] = self._read_getopts(node)
            elif node.type == "case_statement" and values and values[0] in subjects:
                self._read_case(node)
        for loop in body.named_children:
            if loop.type in _LOOPS:
                understood |= self._account_for(loop, letters)
        for case in (node for node in body.named_children if node.type == "case_statement"):
            if not self._has_parser and self._parameter(case.child_by_field_name("value")) == "1":
                self._judge(case, [])
                self.reads_first_only = True
                understood.add(case)
        return understood

    def _read_getopts(self, command: Node) -> str:
        arguments = command.children_by_field_name("argument")
        letters = literal(self._parsed, arguments[0]) if len(arguments) == 2 else None
        if letters is None or "-" in letters:
            self._doubt(command, "gives getopts more than plain letters")
        for letter, after in zip(letters or "", f"{letters} "[1:], strict=False):
            if letter not in ":-":
                self._add(f"-{letter}", command, takes_value=after == ":")
        return letters or ""

    def _add(self, name: str, node: Node, takes_value: bool) -> None:
        marks = {"pattern": any(mark in name for mark in "*?["), "takes-value": takes_value}
        traits = tuple(trait for trait, holds in marks.items() if holds)
        fact = Fact(name, "option", first_line(node), last_line(node), traits=traits)
        self.options.setdefault(name, fact)

    def _arms(self, case: Node) -> Iterator[tuple[str | None, Node]]:
        for arm in case.named_children:
            for pattern in arm.children_by_field_name("value") if arm.type == "case_item" else ():
                text = literal(self._parsed, pattern)
                yield None if text is None or "(" in text else text, arm

    def _read_case(self, case: Node) -> None:
        last_arm, takes_value = None, False
        for pattern, arm in self._arms(case):
            if arm != last_arm:
                last_arm, takes_value = arm, self._takes_value(arm)
            if pattern is None or (pattern.startswith("-") and "\\" in pattern[:-2]):
                self._doubt(arm, "has a pattern that is not plain")
            elif pattern in ("*", "-*", "--*", "-?*"):
                if not self._exits(arm) and pattern != "*":
                    self._doubt(arm, "accepts any option")
            elif pattern[:1] in ("-", "*", "?", "[") and pattern != "--":
                self._add(pattern.replace("\\", ""), arm, takes_value or pattern.endswith("=*"))
            elif takes_value and pattern != "--":
                self._doubt(arm, "takes the argument after a word")

    def _takes_value(self, arm: Node) -> bool:
        has_shifted = False
        # Where the loop shifts each word itself, an arm shifts only to take a value.
        around = arm.parent.parent if arm.parent else None
        statements = around.named_children if around and around.type == "do_group" else []
        loop_shifts = any(self._command(statement) == "shift" for statement in statements)
        for node in _walk(arm):
            if self._command(node) == "shift":
                if (
                    self._parsed.field(node, "argument") not in ("", "1")
                    or has_shifted
                    or loop_shifts
                ):
                    return True
                has_shifted = True
            elif self._expanded_name(node) == "2" or (has_shifted and self._reads_argument(node)):
                return True
        return False

    def _account_for(self, loop: Node, letters: dict[Node, str]) -> set[Node]:
        """The parts of a loop that parse arguments, if it is a parser."""
        *head, body = loop.named_children
        cases = [node for node in body.named_children if node.type == "case_statement"]
        if head and head[0] in letters:
            # Unless its letters start with a colon, getopts itself reports an unknown option.
            is_silent = letters[head[0]].startswith(":")
            if is_silent and not any(self._refuses(case, ("*", "?", "\\?")) for case in cases):
                self._doubt(loop, "ignores unknown options")
            self._has_parser = True
            return {head[0]}
        subject, understood = "1", set()
        if loop.type == "for_statement":
            if [self._parameter(node) for node in head[1:]] not in ([], ["@"]):
                return set()
            subject = self._parsed.text(head[0])
        for node in body.named_children:
            value = self._parameter(node.child_by_field_name("value"))
            if node.type == "variable_assignment" and value == subject:
                subject = self._parsed.field(node, "name")
                understood.add(node)
            elif node.type == "case_statement" and value in (subject, "1"):
                self._judge(node, head)
                return understood | {node, *head}
            elif node.type != "comment":
                break
        return set()

    def _judge(self, case: Node, condition: list[Node]) -> None:
        self._has_parser = True
        if not self._refuses(case, ("*", "-*", "-?*")):
            self._doubt(case, "does not refuse unknown options")
        if any(mark in self._parsed.text(node) for node in condition for mark in ("*", "=~", "--")):
            self._doubt(case, "sees only some of the arguments")
        for node in _walk(case):
            if node.type in _LOOPS and any(self._command(n) == "shift" for n in _walk(node)):
                self._doubt(node, "takes any number of arguments")
            elif self._command(node) in ("source", ".", "eval"):
                self._doubt(node, "may take the other arguments")
            elif self._expanded_name(node) in _ALL_ARGUMENTS:
                self._doubt(node, "passes the arguments on")

    def commands(self) -> list[Fact]:
        """The words of a `case` that refuses any other first argument before anything sees it."""
        subjects = {"1"}
        for node in self._parsed.root.named_children:
            value = node.child_by_field_name("value")
            text = self._parsed.text(value).strip('"')
            is_first = self._parameter(value) in subjects or (
                text[:5] == "${1:-" and "1" in subjects
            )
            if node.type == "variable_assignment" and is_first:
                subjects.add(self._parsed.field(node, "name"))
            elif node.type == "case_statement" and is_first:
                return self._words_of(node)
            elif any(self._command(inner) == "shift" for inner in _walk(node)):
                subjects.discard("1")
            elif any(self._expanded_name(n) in (*subjects, *_ALL_ARGUMENTS) for n in _walk(node)):
                break
        return []

    def _words_of(self, case: Node) -> list[Fact]:
        arms = list(self._arms(case))
        last = next((arm for pattern, arm in arms if pattern == "*"), None)
        is_plain = all(pattern is not None for pattern, _ in arms)
        if last is None or not is_plain or not self._exits(last):
            return []
        if any(self._expanded_name(node) in _ALL_ARGUMENTS for node in _walk(last)):
            return []
        return [
            Fact(pattern, "target", first_line(arm), last_line(arm))
            for pattern, arm in arms
            if pattern and pattern != "*" and not pattern.startswith("-")
        ]

    def _refuses(self, case: Node, catch_alls: tuple[str, ...]) -> bool:
        arm = next((arm for pattern, arm in self._arms(case) if pattern in catch_alls), None)
        return arm is not None and self._exits(arm)
