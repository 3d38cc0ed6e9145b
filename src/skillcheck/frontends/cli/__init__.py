"""The `skillcheck` command, and the one place where errors become exit statuses."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from skillcheck.errors import SkillcheckError
from skillcheck.frontends.cli.arguments import build_parser
from skillcheck.frontends.console import complain, write_to_stderr

COULD_NOT_RUN = 2
INTERRUPTED = 130
# Each server's command, which is also its extra, and the library that the extra installs.
_SERVERS = {"lsp": "pygls", "mcp": "mcp"}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys.orig_argv:
        # git's paths are UTF-8 whatever the locale, and only a new process can be told so.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    words = list(sys.argv[1:] if argv is None else argv)
    if not _SERVERS.keys() & words[:1]:
        # A run makes millions of short-lived objects and hardly any cycles.
        gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)  # spares the last collection, which would walk everything
    if words[:1] == ["hook"] and not {"-h", "--help"} & set(words):
        # To an agent, 2 means "blocked", so this command must never fail with it.
        return guarded(lambda: _hook(words[1:]), failure=1)
    return guarded(lambda: _dispatch(words))


def _dispatch(words: list[str]) -> int:
    arguments = build_parser().parse_args(words)
    if arguments.command in _SERVERS:
        return _serve(arguments)
    if arguments.command == "review":
        from skillcheck.frontends.cli.review import review

        return review(arguments)
    from skillcheck.frontends.cli import commands

    handlers = {"verify": commands.verify, "claims": commands.claims, "explain": commands.explain}
    return handlers[arguments.command](arguments)


def _serve(arguments: Namespace) -> int:
    from importlib.util import find_spec

    name = arguments.command
    if find_spec(_SERVERS[name]) is None:
        raise SkillcheckError(
            f"skillcheck {name} needs the extra [{name}], which is not installed; in a clone of "
            f"skillcheck, run: pip install '.[{name}]'"
        )
    if name == "lsp":
        from skillcheck.frontends import lsp

        return lsp.serve()
    from skillcheck.frontends import mcp

    return mcp.serve(arguments.repo or Path())


def _hook(words: list[str]) -> int:
    from skillcheck.frontends import claude_code

    if words != ["claude-code"]:
        raise SkillcheckError("usage: skillcheck hook claude-code")
    return claude_code.answer(sys.stdin.buffer.read())


def guarded(action: Callable[[], int], failure: int = COULD_NOT_RUN) -> int:
    try:
        return action()
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except (SkillcheckError, OSError) as error:
        complain(f"error: {error}")
    except MemoryError:
        complain("error: out of memory")
    except Exception as error:
        if os.environ.get("SKILLCHECK_DEBUG"):
            raise
        complain(f"internal error: {error!r}; please report it, with SKILLCHECK_DEBUG=1 set")
    finally:
        write_to_stderr("")  # flushes what argparse failed to write
    return failure
