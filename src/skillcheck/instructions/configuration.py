"""The paths in an agent's configuration: what hooks and servers run, and what manifests list."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from skillcheck import limits
from skillcheck.instructions.bases import Base, joined, under_variable
from skillcheck.instructions.command_lines import launched_at, script_of
from skillcheck.instructions.document import Block, Document, Section
from skillcheck.instructions.reading import Reading
from skillcheck.instructions.references import Form, Role, Token
from skillcheck.packs import Packs
from skillcheck.plumbing.agent_json import Value, strings, without_values

MANIFEST_FOLDER = ".claude-plugin"
MARKETPLACE = f"{MANIFEST_FOLDER}/marketplace.json"

_PLAIN_PATH = re.compile(r"[\w.][\w./@+-]*")
_TOP_LEVEL = "$(git rev-parse --show-toplevel)"
_TESTS = ("test", "[", "[[")
_CHANGES_FOLDER = ("cd", "pushd", "--directory", "--cwd", "-C")


class Named(NamedTuple):
    """`key` is a manifest's key, "script" for what is run, or "argument" for what it is given."""

    path: Token
    base: str
    key: str


def read_configuration(path: str, text: str, packs: Packs) -> Reading:
    """Its document holds nothing of any value but these paths, so no verdict can quote more."""
    named = named_paths(path, text, packs)
    shown = _showing(text, named)
    reading = Reading(Document(path, shown, shown), packs)
    section = Section(0)
    for target, base, key in named:
        block = Block(reading.document, "field", target.start, target.end, section, key)
        reading.document.blocks.append(block)
        role = Role.SCRIPT if key in ("script", "argument") else Role.PLAIN
        reading.add(Form.LINK, block, target, role=role, base=base, is_piece=key == "argument")
    return reading


def shown_text(path: str, text: str, packs: Packs) -> str:
    """All of the file that an output may hold."""
    return _showing(text, named_paths(path, text, packs))


def _showing(text: str, named: list[Named]) -> str:
    return without_values(text, ((each.path.start, each.path.end) for each in named))


def named_paths(path: str, text: str, packs: Packs) -> list[Named]:
    values = list(strings(text))
    plugins = _plugin_folders(path, values)
    found = [*_listed(path, values, plugins, packs), *_run(path, values, plugins, packs)]
    return sorted({named.path.start: named for named in found}.values(), key=lambda n: n.path.start)


def _plugin_folders(path: str, values: list[Value]) -> dict[tuple[str | int, ...], str]:
    """Each plugin that a manifest describes, by the keys that lead to it. A remote one has none."""
    if posixpath.basename(posixpath.dirname(path)) != MANIFEST_FOLDER:
        return {}
    root = posixpath.dirname(posixpath.dirname(path))
    if not path.endswith(MARKETPLACE):
        return {(): root}
    sources = ((v, joined(_source_base(path, values, v), v.text)) for v in values if _is_source(v))
    return {value.keys[:2]: folder for value, folder in sources if folder is not None}


def _is_source(value: Value) -> bool:
    is_local = _PLAIN_PATH.fullmatch(value.text) is not None
    return len(value.keys) == 3 and value.keys[::2] == ("plugins", "source") and is_local


def _source_base(path: str, values: list[Value], source: Value) -> str:
    """`pluginRoot` goes before a source that does not start with it already."""
    root = posixpath.dirname(posixpath.dirname(path))
    common = next((v.text for v in values[:50] if v.keys == ("metadata", "pluginRoot")), "")
    common, written = posixpath.normpath(common), posixpath.normpath(source.text)
    return root if f"{written}/".startswith(f"{common}/") else joined(root, common) or root


def _listed(
    path: str, values: list[Value], plugins: dict[tuple[str | int, ...], str], packs: Packs
) -> Iterator[Named]:
    for value in values if plugins else ():
        keys = value.keys[:-1] if isinstance(value.keys[-1], int) else value.keys
        if not keys or keys[:-1] not in plugins:
            continue
        written = Token(value.text, value.start)
        if _is_source(value):
            yield Named(written, f"/{_source_base(path, values, value)}", "source")
        elif keys[-1] in packs["agents.manifest-keys"]:
            variable = under_variable(written)
            target = variable[1] if variable and variable[0] is Base.PLUGIN else written
            if _PLAIN_PATH.fullmatch(target.text) and (variable or "/" in target.text):
                yield Named(target, f"/{plugins[keys[:-1]]}", str(keys[-1]))


def _run(
    path: str, values: list[Value], plugins: dict[tuple[str | int, ...], str], packs: Packs
) -> Iterator[Named]:
    entries: dict[tuple[str | int, ...], dict[str | int, list[Value]]] = defaultdict(dict)
    for value in values:
        keys = value.keys[:-1] if value.keys[-2:-1] == ("args",) else value.keys
        entries[keys[:-1]].setdefault(keys[-1], []).append(value)
    for keys, entry in entries.items():
        if "command" not in entry or keys[-1:] in (("env",), ("headers",)):
            continue
        plugin = plugins.get(keys[:2] if path.endswith(MARKETPLACE) else ())
        commands = _simple_commands(entry["command"][0])
        if commands and "args" in entry:
            commands[-1] += [Token(value.text, value.start) for value in entry["args"]]
        for named in _paths_in(commands, "cwd" in entry, packs):
            if path.endswith(MARKETPLACE) or plugin is not None:
                # A plugin is run in its user's project, of which this tree knows nothing.
                if named.base is Base.PLUGIN and plugin is not None:
                    yield named._replace(base=f"/{plugin}")
            else:
                yield named


def _simple_commands(value: Value) -> list[list[Token]]:
    """Quotes and escapes are gone, so a word's start is only right for its last, plain part."""
    try:
        line = json.loads(f'"{value.text[: limits.MENTION_CHARACTERS * 10]}"', strict=False)
        line = line.replace(_TOP_LEVEL, Base.PROJECT.value).replace("\n", " ; ")
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|()")
        lexer.whitespace_split, lexer.commenters = True, ""
        texts = list(filter(None, lexer))
    except ValueError:
        return []
    words, offset = [], 0
    for text in texts:
        variable = under_variable(Token(text, 0))
        rest = variable[1].text if variable else text
        if (at := value.text.find(rest, offset)) >= 0:
            offset = at + len(rest)
        words.append(Token(text if at >= 0 else "$", value.start + offset - len(text)))
    runs = groupby(words, key=lambda word: set(word.text) <= set(";&|()"))
    return [list(run) for is_operator, run in runs if not is_operator]


def _paths_in(commands: list[list[Token]], has_moved: bool, packs: Packs) -> Iterator[Named]:
    """Only a script, or a path under an agent's variable: any other word may be a secret."""
    is_guarded = False
    for words in commands:
        words = [word for word in words if word.text]
        is_guarded = is_guarded or any(word.text in _TESTS for word in words[:3])
        has_moved = has_moved or any(word.text in _CHANGES_FOLDER for word in words)
        script = None if is_guarded else _script(words, packs)
        for word in words:
            base, target = under_variable(word) or ("", word)
            is_source = _is_source_file(target, packs)
            is_file = base or (not has_moved and (is_source or target.text.startswith("./")))
            if _PLAIN_PATH.fullmatch(target.text) and (base or (word is script and is_file)):
                yield Named(target, base, "script" if word is script else "argument")


def _is_source_file(word: Token, packs: Packs) -> bool:
    return posixpath.splitext(word.text)[1][1:] in packs["files.code"]


def _script(words: list[Token], packs: Packs) -> Token | None:
    while words and ("=" in words[0].text or words[0].text in packs["programs.wrappers"]):
        words = words[1:]
    words = words[launched_at(words, packs) :] if words else []
    if words and words[0].text == "npx":  # it runs a package, which may run a file
        words = [word for word in words[1:] if not word.text.startswith("-")]
        words = words if words and words[0].text in packs["agents.script-runners"] else []
    if words and words[0].text in packs["agents.script-runners"]:
        return next((word for word in words if _is_source_file(word, packs)), None)
    script = script_of(words) if words else None
    is_on_search_path = script is not None and script is words[0] and "/" not in script.text
    return None if is_on_search_path else script
