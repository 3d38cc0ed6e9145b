import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

import pytest
from suites import Repository
from support import PROJECT, run

import skillcheck
from skillcheck.frontends.claude_code.events import read_event
from skillcheck.frontends.claude_code.memory import Record
from skillcheck.frontends.claude_code.reply import News, reply
from skillcheck.model import Evidence, Reread

PUMP = "\nSee `orchard/pump.py`.\n"


@pytest.fixture(autouse=True)
def outside_an_agent(monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


@pytest.fixture
def sound(drifted):
    """All that CLAUDE.md says is true."""
    drifted.git("reset", "-q", "--hard", "HEAD~")
    return drifted


def hook(repo, event="PostToolUse", env=None, **fields):
    payload = {"session_id": "1", "cwd": str(repo.root), "hook_event_name": event, **fields}
    done = run("hook", "claude-code", input=json.dumps(payload), cwd=repo.root.parent, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if done.stdout else None


def edit(repo, name, **fields):
    return hook(repo, tool_name="Edit", tool_input={"file_path": str(repo.root / name)}, **fields)


def bash(repo, event="PostToolUse", **fields):
    return hook(repo, event, tool_name="Bash", tool_input={"command": "make"}, **fields)


def append(repo, text, name="CLAUDE.md"):
    repo.write({name: repo.read(name) + text})


def commit_now(repo):
    """The fixture's own commits have fixed dates."""
    subprocess.run(["git", "commit", "-qam", "Now"], cwd=repo.root, check=True)


def test_an_agent_that_writes_a_false_claim_is_told_of_that_one(drifted):
    append(drifted, PUMP)
    answer = edit(drifted, "CLAUDE.md")
    assert answer["decision"] == "block"
    assert "CLAUDE.md:7 [missing-path] orchard/pump.py" in answer["reason"]
    assert "vat.py" not in answer["reason"]


def test_an_agent_is_asked_once_about_each_name_that_it_wrote(sound):
    append(sound, "\nWrap it with `trace_calls()`.\n")
    assert hook(sound, "SessionStart") is None
    append(sound, "\nThen call `flush_gauges()`.\n")
    answer = edit(sound, "CLAUDE.md")
    question = answer["hookSpecificOutput"]["additionalContext"]
    assert "decision" not in answer
    assert "flush_gauges" in question and "review --names" in question
    assert "trace_calls" not in question
    assert (edit(sound, "CLAUDE.md"), hook(sound, "Stop")) == (None, None)
    append(sound, "\nLast, call `seal_barrels()`.\n")
    assert "seal_barrels" in hook(sound, "Stop")["reason"]
    assert hook(sound, "Stop") is None


def test_hooks_that_run_side_by_side_tell_a_finding_once(sound):
    hook(sound, "SessionStart")
    append(sound, PUMP)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: bash(sound), range(3)))
    assert sum(answer is not None for answer in answers) == 1


def test_the_plugin_watches_both_shells():
    hooks = json.loads((PROJECT / "plugin/hooks/hooks.json").read_text())["hooks"]
    for event in ("PostToolUse", "PostToolUseFailure"):
        assert {"Bash", "PowerShell"} <= set(hooks[event][0]["matcher"].split("|"))


def test_an_agent_that_breaks_a_true_claim_is_told_once(sound):
    assert hook(sound, "SessionStart") is None
    sound.write({"orchard/press.py": sound.read("orchard/press.py").replace("plan_", "lay_out_")})
    assert "plan_press was renamed to lay_out_press" in edit(sound, "orchard/press.py")["reason"]
    sound.move("orchard/vat.py", "orchard/tank.py")
    reason = bash(sound)["reason"]
    assert "vat.py" in reason
    assert "plan_press" not in reason
    sound.write({"CLAUDE.md": "\n\n" + sound.read("CLAUDE.md")})
    assert bash(sound) is None
    assert edit(sound, "../elsewhere.py") is None
    assert "vat.py" in bash(sound, session_id="another")["reason"]


def test_what_is_mended_and_broken_again_is_told_again(sound):
    hook(sound, "SessionStart")
    for _ in range(2):
        sound.write({"orchard/vat.py": None})
        assert "vat.py" in bash(sound)["reason"]
        sound.git("checkout", "orchard/vat.py")
        assert bash(sound) is None


def test_the_users_uncommitted_work_is_not_the_agents(sound):
    sound.write({"orchard/vat.py": None})
    hook(sound, "SessionStart")
    assert bash(sound) is None
    assert hook(sound, "Stop") is None
    append(sound, PUMP)
    hook(sound, "UserPromptSubmit")
    sound.move("CLAUDE.md", "AGENTS.md")
    assert bash(sound) is None
    append(sound, "\nSee `orchard/hose.py`.\n", "AGENTS.md")
    hook(sound, "SessionStart", source="compact")
    reason = hook(sound, "Stop")["reason"]
    assert "hose.py" in reason
    assert "pump.py" not in reason


def test_what_the_agent_commits_is_its_own_and_what_it_checks_out_is_not(drifted):
    drifted.git("checkout", "-q", "-b", "older", "HEAD~")
    hook(drifted, "SessionStart")
    drifted.git("checkout", "-q", "main")
    assert bash(drifted) is None
    append(drifted, PUMP)
    commit_now(drifted)
    reason = bash(drifted)["reason"]
    assert "pump.py" in reason
    assert "vat.py" not in reason


def test_without_a_start_an_edit_answers_only_for_itself(sound):
    sound.write({"orchard/vat.py": None})
    append(sound, "\nSee `orchard/hose.py`.\n")
    original = sound.read("CLAUDE.md")
    append(sound, PUMP)
    reason = edit(sound, "CLAUDE.md", tool_response={"originalFile": original})["reason"]
    assert "pump.py" in reason
    assert "hose.py" not in reason
    assert "vat.py" not in reason
    assert bash(sound) is None


def test_without_a_start_the_transcript_dates_the_agents_changes(sound, tmp_path):
    append(sound, PUMP)
    time.sleep(0.05)  # file times are coarser than the clock
    stamp = datetime.now(timezone.utc).isoformat().replace("+00:00", "Z")
    transcript = tmp_path / "transcript.jsonl"
    transcript.write_text('{"type": "mode"}\n' + json.dumps({"timestamp": stamp}) + "\n")
    time.sleep(0.05)
    sound.write({"orchard/vat.py": None})
    reason = bash(sound, transcript_path=str(transcript))["reason"]
    assert "vat.py" in reason
    assert "pump.py" not in reason


def test_a_finding_holds_the_agent_back_once(sound):
    assert hook(sound, "Stop", stop_hook_active=False) is None
    sound.write({"orchard/vat.py": None})
    assert bash(sound)["decision"] == "block"
    assert hook(sound, "Stop", stop_hook_active=True) is None
    assert hook(sound, "Stop", stop_hook_active=False)["decision"] == "block"
    assert hook(sound, "Stop", stop_hook_active=False) is None


def test_a_command_that_fails_may_still_have_broken_something(sound):
    sound.write({"orchard/vat.py": None})
    answer = bash(sound, "PostToolUseFailure")["hookSpecificOutput"]
    assert answer["hookEventName"] == "PostToolUseFailure"
    assert "vat.py" in answer["additionalContext"]


def test_the_project_is_still_checked_after_a_cd_into_a_nested_repository(sound):
    nested = Repository(sound.root / "vendor" / "cider")
    nested.commit({"AGENTS.md": "See `src/cask.py`.\n", "src/cask.py": "", "src/tap.py": ""})
    inside = {"cwd": str(nested.root)}
    append(sound, PUMP)
    assert f"In {sound.root}:\nCLAUDE.md:7" in edit(sound, "CLAUDE.md", **inside)["reason"]
    sound.write({"orchard/vat.py": None})
    nested.write({"src/cask.py": None})
    project = {"CLAUDE_PROJECT_DIR": str(sound.root)}
    for reason in (
        bash(sound, **inside)["reason"],
        bash(sound, **inside, session_id="another", env=project)["reason"],
    ):
        assert "orchard/vat.py" in reason
        assert "src/cask.py" in reason


@pytest.mark.parametrize("has_git", [True, False])
def test_a_project_with_no_commit_is_checked(repo, has_git):
    if not has_git:
        shutil.rmtree(repo.root / ".git")
    repo.write({"CLAUDE.md": "Read [this](a.md) and [that](b.md).\n", "a.md": ""})
    assert "b.md" in bash(repo, session_id="with no start")["reason"]
    hook(repo, "SessionStart")
    repo.write({"a.md": None})
    reason = bash(repo)["reason"]
    assert "[broken-link] a.md" in reason
    assert "b.md" not in reason


def test_what_a_merge_brings_in_is_not_the_agents(drifted):
    drifted.git("checkout", "-q", "-b", "work", "HEAD~")
    drifted.commit({"other.py": "x = 1\n"})
    hook(drifted, "SessionStart")
    subprocess.run(["git", "merge", "-q", "--no-edit", "main"], check=True)
    assert skillcheck.verify().findings
    assert bash(drifted) is None


def test_a_skill_that_git_ignores_is_checked(sound):
    name = ".claude/skills/press/SKILL.md"
    sound.commit({".gitignore": ".claude/\n", name: "See `orchard/hose.py`.\n"})
    hook(sound, "SessionStart")
    append(sound, PUMP, name)
    reason = edit(sound, name)["reason"]
    assert "pump.py" in reason
    assert "hose.py" not in reason
    assert "pump.py" in edit(sound, name, session_id="with no start")["reason"]


def test_findings_with_one_cause_are_one_entry(sound):
    sound.commit({"AGENTS.md": "The depth is in `orchard/vat.py`.\n"})
    sound.write({"orchard/vat.py": None})
    _, entry = bash(sound)["reason"].split("\n\n")
    assert entry.startswith("AGENTS.md:1 [missing-path]")
    assert "The same cause broke:\nCLAUDE.md:3 [missing-path]" in entry


def test_a_passage_to_reread_is_context_and_is_given_once(sound):
    why = Evidence("its body changed", "orchard/press.py", 2)
    passage = Reread(file="CLAUDE.md", line=3, end_line=5, evidence=(why,))
    result, record = replace(skillcheck.verify(), reread=(passage,)), Record()
    event = read_event(b'{"hook_event_name": "PostToolUse"}')
    answer = reply(event, [News(event.cwd, [], record.unseen_passages(result))])
    assert "decision" not in answer
    context = answer["hookSpecificOutput"]["additionalContext"]
    assert "CLAUDE.md:3-5\norchard/press.py:2: its body changed" in context
    assert record.unseen_passages(result) == []


def test_the_answer_fits_the_agents_limit(drifted):
    drifted.write({"AGENTS.md": "".join(f"[a](gone_{number}.md)\n" for number in range(300))})
    reason = edit(drifted, "AGENTS.md")["reason"]
    assert len(reason) < 10_000
    assert "more, run: skillcheck verify" in reason


@pytest.mark.parametrize("damage", ["", "[]", '{"a": {"began": null}}'])
def test_a_damaged_memory_counts_as_none(sound, damage):
    hook(sound, "SessionStart", session_id="../odd")
    (state,) = Path(os.environ["XDG_CACHE_HOME"], "skillcheck").glob("*.session")
    state.write_text(damage)
    sound.write({"orchard/vat.py": None})
    assert "vat.py" in bash(sound, session_id="../odd")["reason"]


@pytest.mark.parametrize(
    ("arguments", "payload"),
    [
        (["claude-code"], "{"),
        (["claude-code"], "[]"),
        (["claude-code"], '{"hook_event_name": "Stop"}'),
        (["claude-code"], '{"hook_event_name": "Stop", "cwd": "a\\u0000"}'),
        (["claude-code", "--oops"], "{}"),
        ([], "{}"),
    ],
)
def test_its_own_failure_never_blocks(drifted, arguments, payload):
    drifted.write({"skillcheck.toml": "oops = 1"})
    done = run("hook", *arguments, input=payload)
    assert (done.returncode, done.stdout) == (1, "")
    assert "error" in done.stderr


def test_the_plugin_has_this_version_and_the_documented_hooks():
    def load(path):
        return json.loads(path.read_text(encoding="utf-8"))

    (entry,) = load(PROJECT / ".claude-plugin" / "marketplace.json")["plugins"]
    plugin = PROJECT / entry["source"]
    # Users get an update only when the version changes.
    assert load(plugin / ".claude-plugin" / "plugin.json")["version"] == skillcheck.__version__
    page = (PROJECT / "docs" / "claude-code.md").read_text(encoding="utf-8")
    for event in load(plugin / "hooks" / "hooks.json")["hooks"]:
        assert f"`{event}`" in page
