import json
import os
import subprocess
import sys
from pathlib import Path

import skillcheck

PROJECT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "skillcheck"]
DRIFT = ["orchard/vat.py", "plan_press", "press.py:2"]


def run(*arguments, env=None, **options):
    """Runs the real command. Whatever happens, it must not be a traceback."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        encoding="utf-8",
        **options,
    )
    assert "Traceback" not in done.stderr
    assert "internal error" not in done.stderr
    return done


def report(*arguments, **options):
    return json.loads(run("verify", "--format", "json", *arguments, **options).stdout)


def subjects(*paths, **options):
    return [finding.subject for finding in skillcheck.verify(paths, **options).findings]


def notes(**options):
    return "\n".join(skillcheck.verify(**options).notes)
