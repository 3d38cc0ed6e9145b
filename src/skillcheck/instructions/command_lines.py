"""Which program a command line runs: past interpreters, launchers and `uv run`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise

from skillcheck.instructions.references import Token
from skillcheck.packs import Packs

_INTERPRETERS = ("python", "bash", "sh", "zsh", "node", "source", "")
_RUNS_NO_FILE = ("-m", "-c", "-", "-lc", "-ec", "-s", "-p", "--eval", "--print")
_TAKES_A_VALUE = ("-W", "-X", "-o", "-eo", "-euo", "-r", "--require", "--import", "--loader")


def _interpreter(program: str) -> str:
    """A script often keeps its interpreter in a variable, such as `$PYTHON`."""
    name = program.strip('"').rpartition("/")[2]
    if name.startswith("$") and name.lstrip("${").upper().startswith("PYTHON"):
        return "python"
    return name.rstrip("0123456789.")


def is_python(program: str) -> bool:
    return _interpreter(program) == "python"


def script_of(words: Sequence[Token]) -> Token | None:
    """The file that a command line runs, if it names one."""
    program = _interpreter(words[0].text)
    if program not in _INTERPRETERS:
        return words[0] if "/" in words[0].text or "." in words[0].text else None
    for before, word in pairwise(words):
        if word.text in _RUNS_NO_FILE or (word.text == "-e" and program == "node"):
            return None
        if word.text[0] != "-" and before.text not in _TAKES_A_VALUE:
            return word
    return None


def one_liner_of(words: Sequence[Token]) -> Token | None:
    """The code of `python -c`."""
    if not is_python(words[0].text) or script_of(words):
        return None
    for before, word in pairwise(words):
        if before.text in ("-c", "-m"):
            return word if before.text == "-c" else None
    return None


def launched_at(words: Sequence[Token], packs: Packs) -> int:
    """Where the command starts that a launcher runs; 0 if this is no launcher."""
    texts = [word.text for word in words]
    if texts[0] in packs["programs.runners"] and texts[1:2] == ["run"]:
        return _first_plain(texts, 2, packs["options.uv"])
    if texts[0] in packs["programs.launchers"]:
        is_program = (is_python(text) or text.endswith(".py") for text in texts)
        return next((index for index, holds in enumerate(is_program) if holds), 0)
    return 0


def _first_plain(texts: list[str], index: int, valued: Collection[str]) -> int:
    while index < len(texts) and texts[index].startswith("-") and texts[index] != "-m":
        index += 2 if texts[index] in valued else 1
    return index if index < len(texts) else 0
