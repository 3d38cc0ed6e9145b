"""Starting git so that it runs no program of the repository's, and heeds no stray variable."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from skillcheck.errors import GitError, SkillcheckError

_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "color.ui=false",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "diff.relative=false",
    "i18n.logOutputEncoding=UTF-8",
    f"diff.orderFile={os.devnull}",
)
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    # Older gits ignore the line above; with no protocol allowed they cannot fetch either.
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LANGUAGE": "C",
    "LC_ALL": "C",
    "SKILLCHECK_NOTHING": "",
}
# Every other GIT_ variable could point at another repository or change the output.
_INHERITED = (
    *("CONFIG_", "CEILING_", "DISCOVERY_", "EXEC_PATH", "PYTHON_", "TEST_"),
    *("ASKPASS", "AUTHOR_", "COMMITTER_", "EDITOR", "INSTALL_ROOT", "LFS_", "PAGER", "SSH", "SSL_"),
)


def start_git(folder: Path, arguments: Sequence[str], variables: Mapping[str, str]) -> Any:
    """GitPython's handle on a running git, which ends the process when it is dropped."""
    try:
        from git.cmd import Git, safer_popen
    except ImportError:
        raise SkillcheckError("git is needed, but it is not on PATH") from None
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name[4:].startswith(_INHERITED)
    }
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    command = [Git.GIT_PYTHON_GIT_EXECUTABLE, *settings, *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # Git.execute can add variables to a child's environment, but take none away.
    try:
        process = safer_popen(
            command, cwd=folder, env={**inherited, **_ENVIRONMENT, **variables}, **pipes
        )
    except OSError as error:
        raise GitError(f"git could not start in {folder}: {error}") from None
    return Git.AutoInterrupt(process, command)


def without_filters(keys: Iterable[str]) -> list[str]:
    """Options that turn off the clean filters which these settings define.

    `-c` cannot spell a name that holds "=". A git too old for `--config-env` then refuses to run.
    """
    drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    options = []
    for driver in sorted(drivers):
        for key in (f"{driver}.clean", f"{driver}.process", f"{driver}.required"):
            is_plain = "=" not in driver
            options += ["-c", f"{key}="] if is_plain else [f"--config-env={key}=SKILLCHECK_NOTHING"]
    return options
