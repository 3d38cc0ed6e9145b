import codecs
import resource
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from support import DRIFT, run, subjects

from skillcheck import SkillcheckError, fix
from skillcheck.engine import run as check
from skillcheck.engine.request import Request
from skillcheck.frontends.cli.commands import plan_repair

FIXED = "# Notes\n\nSee `orchard/tank.py`.\nCall `lay_out_press`.\nIt is checked at `press.py:4`.\n"


def test_a_fix_holds_whether_committed_or_not(drifted):
    (drifted.root / "CLAUDE.md").chmod(0o751)
    done = run("verify", "--fix")
    assert (done.returncode, drifted.read("CLAUDE.md")) == (0, FIXED)
    assert "fixed 3 findings in 1 file" in done.stdout
    assert (drifted.root / "CLAUDE.md").stat().st_mode & 0o777 == 0o751
    assert subjects() == []
    drifted.commit()
    assert run("verify", "--fix").returncode == 0
    assert drifted.read("CLAUDE.md") == FIXED


def test_uncommitted_drift_is_fixed_too(drifted):
    drifted.git("reset", "-q", "HEAD~")
    assert subjects() == DRIFT
    run("verify", "--fix")
    assert drifted.read("CLAUDE.md") == FIXED


def test_a_moved_file_and_its_shifted_line_are_fixed_in_one_run(repo):
    body = "".join(f"step_{number}()\n" for number in range(20))
    repo.commit({"a/old.py": body, "CLAUDE.md": "See [`old.py:2`](a/old.py) and `a/old.py:3`.\n"})
    repo.commit({"a/old.py": None, "a/new.py": "import os\n" + body})
    run("verify", "--fix")
    assert repo.read("CLAUDE.md") == "See [`new.py:3`](a/new.py) and `a/new.py:4`.\n"


def test_diff_writes_nothing_and_git_applies_it(drifted):
    before = drifted.read("CLAUDE.md").rstrip("\n")
    drifted.write({"CLAUDE.md": before})
    done = run("verify", "--diff")
    assert (done.returncode, drifted.read("CLAUDE.md")) == (1, before)
    subprocess.run(["git", "apply"], input=done.stdout, text=True, check=True)
    assert drifted.read("CLAUDE.md") == FIXED.rstrip("\n")


def test_guesses_need_unsafe_fixes(repo):
    repo.commit({"docs/Plan.md": "", "CLAUDE.md": "[plan](docs/plan.md)\n"})
    assert run("verify", "--fix").returncode == 1
    assert run("verify", "--fix", "--unsafe-fixes").returncode == 0
    assert repo.read("CLAUDE.md") == "[plan](docs/Plan.md)\n"


def test_a_linked_document_stays_a_link(drifted):
    (drifted.root / "AGENTS.md").symlink_to("CLAUDE.md")
    run("verify", "--fix", "AGENTS.md")
    assert (drifted.root / "AGENTS.md").is_symlink()
    assert drifted.read("CLAUDE.md") == FIXED


@pytest.fixture
def planned(drifted):
    return plan_repair(Request(), check(Request()))


def test_a_file_that_changed_meanwhile_is_refused(drifted, planned):
    drifted.write({"CLAUDE.md": "Someone's new text.\n"})
    with pytest.raises(SkillcheckError, match="not the one that was checked"):
        fix.write(planned)
    assert drifted.read("CLAUDE.md") == "Someone's new text.\n"


def test_a_link_that_appeared_meanwhile_is_refused(drifted, planned, tmp_path):
    outside = (drifted.root / "CLAUDE.md").rename(tmp_path / "outside.md")
    (drifted.root / "CLAUDE.md").symlink_to(outside)
    with pytest.raises(SkillcheckError, match="goes through a link"):
        fix.write(planned)
    assert "vat.py" in outside.read_text()


def test_a_name_that_the_encoding_cannot_hold_is_left_for_a_person(repo):
    repo.commit({"a/vat.py": "DEPTH = 4\n", "CLAUDE.md": "é `a/vat.py`".encode("cp1252")})
    repo.move("a/vat.py", "a/桶.py")
    assert run("verify", "--fix").returncode == 1
    assert (repo.root / "CLAUDE.md").read_bytes() == "é `a/vat.py`".encode("cp1252")


def test_mixed_line_ends_and_stray_bytes_stay(drifted):
    def saved(text):
        return codecs.BOM_UTF8 + text.encode().replace(b"\n", b"\r\n", 2) + b"\xff\r"

    drifted.write({"CLAUDE.md": saved(drifted.read("CLAUDE.md"))})
    run("verify", "--fix")
    assert (drifted.root / "CLAUDE.md").read_bytes() == saved(FIXED)


def test_a_full_disk_loses_nothing(drifted):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    done = run("verify", "--fix", preexec_fn=no_room, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 2
    assert "cannot write" in done.stderr
    assert drifted.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_in_the_middle_of_a_fix_loses_nothing(drifted, name, status):
    """An audit hook sends the signal just before the new file would take the old one's place."""
    script = (
        "import os, signal, sys\nfrom skillcheck.frontends.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"sys.addaudithook(lambda e, a: e == 'os.rename' and 'CLAUDE' in str(a) "
        f"and signal.raise_signal(signal.{name}))\n"
        "sys.exit(main(['verify', '--fix']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert drifted.git("diff") == ""
    assert run("verify", "--fix").returncode == 0


def test_a_staged_fix_is_refused_when_the_disk_has_other_text(drifted):
    request = replace(Request(), staged=True)
    drifted.write({"CLAUDE.md": "Unstaged work.\n"})
    with pytest.raises(SkillcheckError, match="was not fixed"):
        fix.write(plan_repair(request, check(request)))
