"""Hooks, servers and manifests are repaired like any document, and their values stay secret."""

import json
import random

import pytest
from support import run, subjects

import skillcheck
from skillcheck.instructions.configuration import read_configuration
from skillcheck.packs import load_packs
from skillcheck.plumbing.agent_json import without_values

SECRET = "s3cr3tvalue"
SCRIPT = "#!/bin/sh\nfor vat in north south; do echo rinsing $vat; done\n"
HOOK = f'TOKEN={SECRET} sh "$CLAUDE_PROJECT_DIR"/hooks/rinse.sh --key {SECRET}/a.js'
SETTINGS = {
    "env": {"VAT_TOKEN": SECRET, "command": f"{SECRET}.sh"},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": HOOK}]}]},
}
SERVERS = {
    "scales": {
        "command": "node",
        "args": ["tools/scales.js", "--key", SECRET, f"./{SECRET}.js"],
        "env": {"SCALES_KEY": SECRET},
    },
    "inline": {"command": "sh", "args": ["-c", f"$CLAUDE_PROJECT_DIR/a.sh {SECRET}"]},
    "remote": {"url": f"https://example.org/{SECRET}", "headers": {"Authorization": SECRET}},
}
NOTES = (
    "The `scales` server reads `SCALES_KEY` from `.mcp.json`, which sets `SCALES_KEY=first`.\n\n"
    "`VAT_TOKEN` is set at `.claude/settings.json:1`.\n"
)


@pytest.fixture(params=[None, 2], ids=["one line", "indented"])
def configured(repo, request):
    """A hook's script has moved, a server's never was, and a documented value is now a secret."""
    servers = json.dumps({"mcpServers": SERVERS}, indent=request.param)
    repo.commit(
        {
            "hooks/rinse.sh": SCRIPT,
            ".claude/settings.json": json.dumps(SETTINGS, indent=request.param),
            ".mcp.json": servers.replace(f'"SCALES_KEY": "{SECRET}"', '"SCALES_KEY": "first"'),
            "CLAUDE.md": NOTES,
        }
    )
    repo.move("hooks/rinse.sh", "tools/rinse.sh")
    repo.commit({".mcp.json": servers})
    return repo


def test_no_output_holds_another_value(configured):
    formats = ("text", "json", "sarif", "github", "gitlab", "markdown")
    outputs = [run("verify", "--strict", "--format", name) for name in formats]
    outputs.append(run("verify", "--diff"))
    assert all("rinse.sh" in done.stdout for done in outputs)
    outputs += [run("claims", "--format", "html"), run("review"), run("review", "--format", "json")]
    outputs += [run("verify", "--since", "HEAD~1"), run("verify", "--write-baseline")]
    records = [path.read_text() for path in configured.root.glob("*skillcheck*") if path.is_file()]
    assert records
    assert not any(SECRET in text for done in outputs for text in (done.stdout, done.stderr))
    assert not any(SECRET in text for text in records)


def test_a_fix_changes_only_the_path(configured):
    before = configured.read(".claude/settings.json")
    run("verify", "--fix")
    assert configured.read(".claude/settings.json") == before.replace("hooks/rinse", "tools/rinse")
    assert "hooks/rinse.sh" not in subjects()


def test_the_rest_of_a_patch_still_applies(configured):
    configured.git("reset", "-q", "--hard", "HEAD~1")
    configured.commit({"AGENTS.md": "Run `hooks/rinse.sh`.\n", "z/AGENTS.md": "`hooks/rinse.sh`\n"})
    configured.move("hooks/rinse.sh", "tools/rinse.sh")
    configured.commit()
    patch = run("verify", "--diff").stdout
    assert "'.claude/settings.json' may hold secrets" in patch
    configured.write({"fix.patch": patch})
    configured.git("apply", "fix.patch")
    assert configured.read("AGENTS.md") == "Run `tools/rinse.sh`.\n"


def test_its_keys_still_count_as_evidence(configured):
    verdicts = {
        claim.verdict for claim in skillcheck.verify().claims if claim.subject == "VAT_TOKEN"
    }
    assert verdicts == {"verified"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_read_as_people_save_it(repo, encoding):
    text = json.dumps(SETTINGS, indent=2).replace("\n", "\r\n")
    repo.commit({".claude/settings.json": text.encode(encoding)})
    assert subjects() == ["hooks/rinse.sh"]


@pytest.mark.parametrize(
    "text",
    [
        f'{{"a": "{SECRET}',
        f"{{'a': '{SECRET}'}}",
        f'{{"a": 1 // {SECRET}\n, /* "{SECRET}":\n {SECRET} */ "b": {SECRET}}}',
        f'{{"a": "x\\" {SECRET}", "b": ["{SECRET}"]]]}}',
    ],
)
def test_a_malformed_file_keeps_its_secrets_and_its_lines(repo, text):
    shown = without_values(text)
    assert SECRET not in shown
    assert [len(line) for line in shown.split("\n")] == [len(line) for line in text.split("\n")]
    repo.commit({".mcp.json": text})
    assert subjects() == []


def test_gemini_reads_the_files_that_its_settings_name(repo):
    settings = json.dumps({"context": {"fileName": ["CONTEXT.md"]}})
    link = "[gone](gone.md)\n"
    repo.commit({".gemini/settings.json": settings, "a/CONTEXT.md": link, "a/OTHER.md": link})
    assert [finding.file for finding in skillcheck.verify().findings] == ["a/CONTEXT.md"]


def test_a_change_that_deletes_a_hooks_script_is_at_fault(repo):
    repo.commit({"hooks/rinse.sh": SCRIPT, ".claude/settings.json": json.dumps(SETTINGS)})
    assert subjects() == []
    repo.git("rm", "-q", "hooks/rinse.sh")
    assert subjects(since="HEAD") == ["hooks/rinse.sh"]
    repo.commit()
    assert subjects(since="HEAD") == []


@pytest.mark.parametrize("path", [".mcp.json", ".claude-plugin/marketplace.json"])
def test_damaged_text_is_read_without_an_error_and_keeps_its_offsets(path):
    plugin = {"source": "./", "skills": ["./a"], "mcpServers": SERVERS, **SETTINGS}
    whole, chance = json.dumps({"plugins": [plugin]}, indent=1), random.Random(1)
    for _ in range(300):
        characters = list(whole)
        for _ in range(3):
            characters[chance.randrange(len(whole))] = chance.choice(["", *"\"'\\{}[],:;$ \n"])
        text = "".join(characters)
        reading = read_configuration(path, text, load_packs())
        assert len(reading.document.text) == len(text)
        assert all(text[link.start : link.end] == link.name for link in reading.references)
