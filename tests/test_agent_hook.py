import json

import pytest
from support import run


def hook(repo, event="PostToolUse", **fields):
    payload = {"session_id": "1", "cwd": str(repo.root), "hook_event_name": event, **fields}
    done = run("hook", "claude-code", input=json.dumps(payload), cwd=repo.root.parent)
    assert done.returncode == 0
    return json.loads(done.stdout) if done.stdout else None


def edit(repo, name):
    return hook(repo, tool_name="Edit", tool_input={"file_path": str(repo.root / name)})


def test_an_agent_that_writes_a_false_claim_is_told_of_that_one(drifted):
    drifted.write({"CLAUDE.md": drifted.read("CLAUDE.md") + "\nSee `orchard/pump.py`.\n"})
    answer = edit(drifted, "CLAUDE.md")
    assert answer["decision"] == "block"
    assert "CLAUDE.md:7 [missing-path] orchard/pump.py" in answer["reason"]
    assert "vat.py" not in answer["reason"]


def test_an_agent_that_breaks_a_true_claim_is_told(drifted):
    drifted.git("reset", "-q", "HEAD~")
    assert "plan_press was renamed to lay_out_press" in edit(drifted, "orchard/press.py")["reason"]
    assert "vat.py" in hook(drifted, tool_name="Bash", tool_input={"command": "mv a b"})["reason"]
    drifted.write({"other.py": "x = 1\n"})
    assert edit(drifted, "other.py") is None
    assert edit(drifted, "../elsewhere.py") is None


def test_stop_blocks_once(drifted):
    assert hook(drifted, "Stop", stop_hook_active=False) is None
    drifted.git("reset", "-q", "HEAD~")
    assert hook(drifted, "Stop", stop_hook_active=False)["decision"] == "block"
    assert hook(drifted, "Stop", stop_hook_active=True) is None


def test_the_answer_fits_the_agents_limit(drifted):
    drifted.write({"AGENTS.md": "".join(f"[a](gone_{number}.md)\n" for number in range(300))})
    reason = edit(drifted, "AGENTS.md")["reason"]
    assert len(reason) < 10_000
    assert "more, run: skillcheck verify" in reason


@pytest.mark.parametrize(
    ("arguments", "payload"),
    [
        (["claude-code"], "{"),
        (["claude-code"], "[]"),
        (["claude-code"], '{"hook_event_name": "Stop"}'),
        (["claude-code", "--oops"], "{}"),
        ([], "{}"),
    ],
)
def test_its_own_failure_never_blocks(drifted, arguments, payload):
    drifted.write({"skillcheck.toml": "oops = 1"})
    done = run("hook", *arguments, input=payload)
    assert (done.returncode, done.stdout) == (1, "")
    assert "error" in done.stderr
