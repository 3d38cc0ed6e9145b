"""The MCP server, through the SDK's client over standard input and output."""

import os
import re
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from reviewing import ADVICE, FALSE, FILE, QUOTE, TRUE, document, objection, plant
from support import COMMAND, DRIFT, PROJECT, run


def connect(repo):
    arguments = [*COMMAND[1:], "mcp", "--repo", str(repo.root / "orchard")]
    server = StdioServerParameters(
        command=COMMAND[0], args=arguments, env=dict(os.environ), cwd=repo.root.parent
    )
    return Client(server)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert len(result.content[0].text.encode()) < 25_000
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def subjects(report):
    return [finding["subject"] for finding in report["findings"]]


async def test_files_and_drafts_are_checked_as_they_are_now(drifted):
    async with connect(drifted) as client:
        for tool in (await client.list_tools()).tools:
            assert tool.description
            assert tool.output_schema
            assert all("description" in p for p in tool.input_schema["properties"].values())
        report = await call(client, "check_files")
        assert subjects(report) == DRIFT
        assert report["findings"][0]["fix"] == {"text": "orchard/tank.py", "safe": True}
        assert "orchard/tank.py" in " ".join(report["findings"][0]["evidence"])
        assert subjects(await call(client, "check_files", since="HEAD")) == []

        draft = {"path": "docs/AGENTS.md", "text": "See `orchard/pump.py`, `orchard/tank.py`.\n"}
        assert subjects(await call(client, "check_draft", **draft)) == ["orchard/pump.py"]
        assert drifted.git("status", "--porcelain") == ""

        drifted.commit({"orchard/vat.py": "DEPTH = 4\n"})
        assert subjects(await call(client, "check_files", paths=["*.md"])) == DRIFT[1:]


async def test_a_draft_is_asked_about_its_new_names_only(drifted):
    old = "Wrap it with `trace_calls()`.\n"
    drifted.commit({"AGENTS.md": old})
    async with connect(drifted) as client:
        text = f"{old}\nSee `orchard/vat.py`.\n\nThen call `flush_gauges()`.\n"
        report = await call(client, "check_draft", path="AGENTS.md", text=text)
        (name,) = report["unaccounted"]
        assert (name["subject"].removesuffix("()"), name["line"]) == ("flush_gauges", 5)
        assert subjects(report) == ["orchard/vat.py"]
        whole = await call(client, "check_files", paths=None)
        assert (whole["unaccounted"], "1 unaccounted name" in whole["summary"]) == ([], True)


async def test_of_the_files_that_git_ignores_only_instructions_are_read(repo):
    repo.commit({".gitignore": ".env\nCLAUDE.local.md\n.claude/\nnotes/\n", "orchard/a.py": ""})
    skill = ".claude/skills/mine"
    secrets = [".env", "notes/plan.md", f"{skill}/keys.txt"]
    repo.write(dict.fromkeys(secrets, "The token is quince42.\n"))
    repo.write(
        {"CLAUDE.local.md": "See `orchard/b.py`.\n", f"{skill}/SKILL.md": "See `keys.txt:1`.\n"}
    )
    async with connect(repo) as client:
        for path in (*secrets, "notes"):
            assert "git ignores" in await refusal(client, "get_passages", paths=[path])
        assert "quince42" not in str(await call(client, "get_passages"))
        report = await call(client, "check_files", paths=["CLAUDE.local.md"])
        assert subjects(report) == ["orchard/b.py"]


async def test_the_instructions_that_rest_on_a_file_or_name_are_listed(drifted):
    drifted.git("reset", "-q", "--hard", "HEAD~")
    async with connect(drifted) as client:

        async def lines(target):
            found = await call(client, "list_dependents", target=target)
            return [instruction["text"] for instruction in found["instructions"]]

        assert await lines("plan_press") == ["Call `plan_press`."]
        assert await lines(str(drifted.root / "orchard/vat.py")) == ["See `orchard/vat.py`."]
        assert "Call `plan_press`." in await lines("orchard/press.py")
        assert await lines("plan") == []


async def test_pages_fit_the_limit_and_leave_nothing_out(drifted):
    names = [f"{'果' * 60}_{number}.md" for number in range(120)]
    drifted.write({"CLAUDE.md": "".join(f"[a]({name})\n\n" for name in names)})
    async with connect(drifted) as client:
        pages = [await call(client, "check_files")]
        while offset := pages[-1]["next_offset"]:
            pages.append(await call(client, "check_files", offset=offset))
        assert len(pages) > 1
        assert [subject for page in pages for subject in subjects(page)] == names
        assert "offset 0" in await refusal(client, "check_files", offset=120)


async def test_bad_arguments_are_explained_and_none_leaves_the_repository(drifted, tmp_path):
    (tmp_path / "AGENTS.md").write_text("See `elsewhere/notes.py`.\n")
    (drifted.root / "up").symlink_to(tmp_path)
    async with connect(drifted) as client:
        for path in ("../AGENTS.md", str(tmp_path), "up/AGENTS.md", ".git/config", "", "a\0"):
            assert "Give a path" in await refusal(client, "check_files", paths=[path])
            assert "Give a path" in await refusal(client, "check_draft", path=path, text="")
        assert "Give a path" in await refusal(client, "list_dependents", target="../AGENTS.md")
        assert "does not exist" in await refusal(client, "check_files", paths=["GEMINI.md"])
        assert "no commit" in await refusal(client, "check_files", since="--output=written")
        assert "no revision" in await refusal(client, "check_files", since="a\0")
        assert "1 MiB" in await refusal(client, "check_draft", path="a.md", text="a" * (2 << 20))
        assert not (drifted.root / "written").exists()
        drifted.write({"skillcheck.toml": "oops = 1"})
        assert "oops" in await refusal(client, "check_files")


async def test_an_agent_works_through_the_review_queue(repo):
    plant(repo)
    async with connect(repo) as client:
        queue = await call(client, "get_passages")
        false, true, advice = queue["passages"]
        assert "Before you answer false" in queue["guide"]
        assert (queue["total"], false["text"]) == (3, f"7| {FALSE}")
        assert QUOTE["text"] in false["code"][0]["text"]
        assert (await call(client, "get_passages", since="HEAD"))["total"] == 0

        answers = [
            objection(false["id"], quotes=[QUOTE | {"line": 14}]),
            {"id": advice["id"], "verdict": "fine"},
            {"id": true["id"], "verdict": "holds"},
        ]
        receipt = await call(client, "record_answers", answers=answers)
        assert (receipt["recorded"], receipt["refused"]) == ({"holds": 1}, 2)
        assert "the nearest is at line 8" in receipt["refusals"][0]["reason"]

        await call(client, "record_answers", answers=[objection(false["id"])])
        assert subjects(await call(client, "check_files")) == ["three times"]
        rest = await call(client, "get_passages", guide=False)
        assert (rest["guide"], [p["text"] for p in rest["passages"]]) == ("", [f"3| {ADVICE}"])
    assert repo.git("status", "--porcelain") == "?? skillcheck-reviews/"


async def test_an_agent_reads_a_document_answers_its_names_and_corrects_it(repo):
    plant(repo).commit({"CLAUDE.md": document("Call `crush_apples()`.", TRUE, FALSE)})
    async with connect(repo) as client:
        (name,) = re.findall(
            r"(?m)^(n\w{7}) ", (await call(client, "get_review", names=True))["prompt"]
        )
        (id,) = re.findall(r"## Document (\w+):", (await call(client, "get_review"))["prompt"])
        answers = {"answers": [objection(f"{id}:7", replacement="once")], "holds": [f"{id}:1-7"]}
        receipt = await call(
            client, "record_answers", **answers, names=[{"id": name, "is": "external"}]
        )
        assert receipt["recorded"] == {"false": 1, "holds": 2, "external": 1}
        assert (await call(client, "get_review"))["prompts"] == 0
        (correction,) = (await call(client, "apply_corrections"))["corrections"]
        assert (correction[-1], FALSE in repo.read("CLAUDE.md")) == (
            "review --fix writes once",
            True,
        )
        assert (await call(client, "apply_corrections", write=True))["written"] == ["CLAUDE.md"]
    assert "tries once" in repo.read("CLAUDE.md")


async def test_the_queue_and_the_refusals_fit_the_limit(repo):
    plant(repo)
    wide = "".join(f"    pulp_{number} = '{'果' * 200}'\n" for number in range(60))
    passages = [f"`crush_all` waits {'果' * 3000} {number} times." for number in range(5)]
    repo.commit({"mill.py": f"def crush_all():\n{wide}", "CLAUDE.md": document(TRUE, *passages)})
    async with connect(repo) as client:
        pages = [await call(client, "get_passages")]
        while offset := pages[-1]["next_offset"]:
            pages.append(await call(client, "get_passages", offset=offset))
        assert len({passage["id"] for page in pages for passage in page["passages"]}) == 6
        longest = pages[0]["passages"][0]
        assert longest["text"].endswith("read the rest in the file)")
        answers = [objection(longest["id"], words="果樹" * 40)] * 300
        receipt = await call(client, "record_answers", answers=answers)
        assert 0 < len(receipt["refusals"]) < receipt["refused"] == 300


async def test_a_review_reads_and_writes_nothing_outside_the_repository(repo, tmp_path):
    plant(repo).commit({"README.md": document(FALSE)})
    (tmp_path / "notes.py").write_text("kept_outside = 1\n")
    (repo.root / "link.py").symlink_to(tmp_path / "notes.py")
    async with connect(repo) as client:
        (passage,) = (await call(client, "get_passages", paths=["README.md"]))["passages"]
        answers = [
            objection(passage["id"], quotes=[{"file": file, "line": 1, "text": "kept"}])
            for file in ("../notes.py", str(tmp_path / "notes.py"), "link.py")
        ]
        receipt = await call(client, "record_answers", answers=answers, paths=["README.md"])
        assert (receipt["refused"], "kept_outside" in str(receipt)) == (3, False)
        assert "no passage" not in str(receipt)
        assert "Give a path" in await refusal(client, "get_passages", paths=[".."])
        assert "Give a path" in await refusal(
            client, "record_answers", answers=answers, paths=[".."]
        )
        assert "get_passages" in await refusal(client, "record_answers", answers=[])
        repo.write({FILE: "{"})
        assert "repair it" in await refusal(client, "record_answers", answers=answers)
        assert repo.read(FILE) == "{"


async def test_the_plugins_skill_names_real_tools(drifted):
    skill = (PROJECT / "plugin/skills/review/SKILL.md").read_text()
    async with connect(drifted) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
    assert {"get_review", "record_answers"} <= set(re.findall(r"`(\w+_\w+)`", skill)) <= tools


def test_a_missing_folder_is_an_error(repo):
    done = run("mcp", "--repo", "absent", input="")
    assert (done.returncode, "not a folder" in done.stderr) == (2, True)


@pytest.mark.parametrize("extra", ["lsp", "mcp"])
def test_without_the_extras_a_server_says_what_to_install_and_verify_runs(drifted, extra):
    program = (
        "import sys; sys.modules.update(pygls=None, lsprotocol=None, mcp=None, pydantic=None); "
        "from skillcheck.frontends.cli import main; sys.exit(main(sys.argv[1:]))"
    )

    def bare(command):
        return subprocess.run([sys.executable, "-c", program, command], capture_output=True)

    done = bare(extra)
    assert done.returncode == 2
    assert f"pip install '.[{extra}]'".encode() in done.stderr
    assert bare("verify").returncode == 1


def test_verify_loads_neither_server(drifted):
    said = run("verify", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in said.splitlines()}
    assert "skillcheck" in loaded
    assert loaded.isdisjoint({"pygls", "lsprotocol", "mcp", "pydantic"})
