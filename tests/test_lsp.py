"""The language server, through pytest-lsp's client over standard input and output."""

import asyncio
import json

import pytest
import pytest_lsp
from lsprotocol import types
from reviewing import at, objection, plant, record
from support import COMMAND, run

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


class Editor:
    def __init__(self, client, root):
        self.client, self.root = client, root
        self.texts, self.version = {}, 0

    async def start(self, encoding="utf-16"):
        capabilities = pytest_lsp.client_capabilities("visual-studio-code")
        capabilities.general.position_encodings = [encoding]
        self.codec, self.width = CODECS[encoding]
        parameters = types.InitializeParams(capabilities, root_uri=self.root.as_uri())
        await self.client.initialize_session(parameters)

    def uri(self, name):
        return (self.root / name).as_uri()

    def named(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None):
        self.texts[name] = (self.root / name).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(self.uri(name), "markdown", 0, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name], self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.named(name)))

    def offset(self, name, position):
        lines = self.texts[name].split("\n")
        before = lines[position.line].encode(self.codec)[: position.character * self.width]
        return sum(len(line) + 1 for line in lines[: position.line]) + len(
            before.decode(self.codec)
        )

    def covered(self, name, span):
        return self.texts[name][self.offset(name, span.start) : self.offset(name, span.end)]

    def at(self, name, word):
        """The document and the position just inside a word."""
        *above, last = self.texts[name][: self.texts[name].index(word) + 1].split("\n")
        position = types.Position(len(above), len(last.encode(self.codec)) // self.width)
        return {"text_document": self.named(name), "position": position}

    async def shows(self, name, *marked):
        """Waits until the diagnostics mark exactly these pieces of the text."""

        def found():
            diagnostics = self.client.diagnostics.get(self.uri(name))
            return diagnostics and [self.covered(name, d.range) for d in diagnostics]

        await until(lambda: found() is not None and tuple(found()) == marked, found)
        return self.client.diagnostics[self.uri(name)]

    async def actions(self, name, word):
        place = self.at(name, word)["position"]
        parameters = types.CodeActionParams(
            self.named(name), types.Range(place, place), types.CodeActionContext([])
        )
        return await self.client.text_document_code_action_async(parameters)

    def apply(self, name, action):
        text = self.texts[name]
        for edit in reversed(action.edit.changes[self.uri(name)]):
            start, end = (self.offset(name, at) for at in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        self.type(name, text)


async def until(is_done, seen=lambda: None):
    for _ in range(3000):
        if is_done():
            return
        await asyncio.sleep(0.02)
    pytest.fail(f"the server never got there: {seen()}")


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[*COMMAND, "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient, plain_environment):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, drifted):
    """All that CLAUDE.md says is true; the branch `drift` breaks it."""
    drifted.git("branch", "drift")
    drifted.git("reset", "-q", "--hard", "HEAD~")
    return Editor(client, drifted.root)


async def test_a_quick_fix_fits_the_buffer_whatever_is_on_disk(editor):
    await editor.start()
    editor.open("CLAUDE.md")
    await editor.shows("CLAUDE.md")
    text = editor.texts["CLAUDE.md"]
    (editor.root / "CLAUDE.md").write_text(f"# Title\n\n{text}")
    (editor.root / "orchard/vat.py").rename(editor.root / "orchard/tank.py")
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
    await editor.shows("CLAUDE.md", "orchard/vat.py")
    editor.apply("CLAUDE.md", (await editor.actions("CLAUDE.md", "orchard/vat.py"))[0])
    assert editor.texts["CLAUDE.md"] == text.replace("vat.py", "tank.py")


async def test_an_unaccounted_name_is_a_hint_that_a_quick_fix_answers(editor):
    await editor.start()
    editor.open("CLAUDE.md", "Wrap it with `trace_calls()`.\n")
    await until(lambda: editor.client.diagnostics.get(editor.uri("CLAUDE.md")))
    (hint,) = editor.client.diagnostics[editor.uri("CLAUDE.md")]
    assert (hint.severity, hint.code) == (types.DiagnosticSeverity.Hint, "unaccounted-name")
    actions = await editor.actions("CLAUDE.md", "trace_calls")
    editor.apply("CLAUDE.md", next(a for a in actions if a.title.endswith("an example")))
    comment = "<!-- skillcheck: ignore unaccounted-name -- an example -->"
    assert editor.texts["CLAUDE.md"] == f"Wrap it with `trace_calls()`. {comment}\n"
    await editor.shows("CLAUDE.md")


@pytest.mark.parametrize(("methods", "status"), [(["exit"], 1), (["shutdown", "exit"], 0)])
def test_the_exit_status_tells_whether_a_shutdown_came_first(methods, status):
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": name} | ({} if name == "exit" else {"id": 1}) for name in methods]
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    assert run("lsp", input=sent).returncode == status


async def test_diagnostics_follow_unsaved_documents_and_code(editor):
    await editor.start()
    editor.open("CLAUDE.md")
    await editor.shows("CLAUDE.md")
    saved = editor.texts["CLAUDE.md"]
    editor.type("CLAUDE.md", saved + "\nSee `orchard/pump.py`.\n\nOr `orchard/pump.py`.\n")
    first, _ = await editor.shows("CLAUDE.md", "orchard/pump.py", "orchard/pump.py")
    assert (first.code, first.source) == ("missing-path", "skillcheck")
    editor.open("orchard/pump.py", "RATE = 2\n")
    await editor.shows("CLAUDE.md")

    editor.close("CLAUDE.md")
    editor.open("orchard/press.py")
    editor.type("orchard/press.py", editor.texts["orchard/press.py"].replace("plan_", "lay_out_"))
    await editor.shows("CLAUDE.md", "plan_press")
    editor.close("orchard/press.py")
    await editor.shows("CLAUDE.md")


async def test_diagnostics_follow_head_with_no_word_from_the_editor(editor, drifted):
    await editor.start()
    editor.open("orchard/vat.py")
    editor.open("CLAUDE.md")
    await editor.shows("CLAUDE.md")
    drifted.git("checkout", "-q", "drift")
    moved, *_ = await editor.shows("CLAUDE.md", "orchard/vat.py", "plan_press", "press.py:2")
    assert moved.severity == types.DiagnosticSeverity.Error
    editor.close("orchard/vat.py")
    editor.close("CLAUDE.md")
    await editor.shows("CLAUDE.md")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
async def test_fixes_and_comments_land_in_the_editors_columns(editor, drifted, encoding, line_end):
    text = "A\x0cb\u2028c\n\n🍎 é See `orchard/vat.py`.\n\n# 🍎 Call `plan_press`\n"
    text = text.replace("\n", line_end)
    drifted.commit({"AGENTS.md": text})
    drifted.git("cherry-pick", "drift")
    await editor.start(encoding)
    editor.open("AGENTS.md")
    await editor.shows("AGENTS.md", "orchard/vat.py", "plan_press")
    fix, _ = await editor.actions("AGENTS.md", "orchard/vat.py")
    assert (fix.title, fix.is_preferred) == ("Change to orchard/tank.py", True)
    editor.apply("AGENTS.md", fix)
    *_, ignore = await editor.actions("AGENTS.md", "plan_press")
    editor.apply("AGENTS.md", ignore)
    comment = f"<!-- skillcheck: ignore missing-symbol -->{line_end}"
    assert editor.texts["AGENTS.md"] == text.replace("vat", "tank").replace("#", comment + "#")
    await editor.shows("AGENTS.md")


async def test_a_reviews_replacement_is_a_quick_fix(editor, drifted):
    plant(drifted)
    record(objection(at(7), replacement="once"))
    await editor.start()
    editor.open("CLAUDE.md")
    await editor.shows("CLAUDE.md", "three times")
    fix, _ = await editor.actions("CLAUDE.md", "three times")
    assert (fix.title, fix.is_preferred) == ("Change to once (from a review)", False)
    editor.apply("CLAUDE.md", fix)
    assert "tries once before" in editor.texts["CLAUDE.md"]


async def test_hover_definition_and_references_join_claims_and_code(editor):
    client = editor.client
    await editor.start()
    editor.open(
        "CLAUDE.md", "🍎🍎🍎🍎🍎🍎🍎🍎🍎🍎🍎🍎" + (editor.root / "CLAUDE.md").read_text()[9:]
    )
    editor.open("orchard/press.py")

    async def hover(word):
        return await client.text_document_hover_async(
            types.HoverParams(**editor.at("CLAUDE.md", word))
        )

    async def definition(word):
        parameters = types.DefinitionParams(**editor.at("CLAUDE.md", word))
        found = await client.text_document_definition_async(parameters)
        return [(location.uri, location.range.start.line) for location in found]

    async def references(word):
        place = editor.at("orchard/press.py", word)
        parameters = types.ReferenceParams(types.ReferenceContext(False), **place)
        found = await client.text_document_references_async(parameters)
        assert {location.uri for location in found} <= {editor.uri("CLAUDE.md")}
        return [editor.covered("CLAUDE.md", location.range) for location in found]

    shown = (await hover("plan_press")).contents.value
    assert shown.startswith("verified: plan_press")
    assert "orchard/press.py:1" in shown
    assert await hover("Call") is None
    assert await definition("plan_press") == [(editor.uri("orchard/press.py"), 0)]
    assert await definition("press.py:2") == [(editor.uri("orchard/press.py"), 1)]
    assert await definition("orchard/vat.py") == [(editor.uri("orchard/vat.py"), 0)]
    assert await references("plan_press") == ["plan_press"]
    assert "press.py:2" in await references("check")
    assert "press.py:2" not in await references("return")


async def test_a_document_is_diagnosed_under_the_link_that_was_opened(editor):
    (editor.root / "AGENTS.md").symlink_to("CLAUDE.md")
    await editor.start()
    editor.open("AGENTS.md", "See `orchard/pump.py`.\n")
    await editor.shows("AGENTS.md", "orchard/pump.py")


async def test_bad_settings_are_shown_once_and_the_server_lives_on(editor, drifted):
    drifted.write({"skillcheck.toml": "oops = 1"})
    await editor.start()
    item = types.TextDocumentItem("untitled:1", "markdown", 0, "See `orchard/pump.py`.")
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    editor.open("CLAUDE.md")
    await until(lambda: editor.client.messages)
    editor.type("CLAUDE.md", "See `orchard/pump.py`.\n")
    assert not await editor.actions("CLAUDE.md", "pump")
    drifted.write({"skillcheck.toml": None})
    event = types.FileEvent(editor.uri("skillcheck.toml"), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.shows("CLAUDE.md", "orchard/pump.py")
    (message,) = editor.client.messages
    assert "oops" in message.message
    assert "untitled:1" not in editor.client.diagnostics


def test_a_malformed_message_is_reported_to_the_editor():
    done = run("lsp", "--stdio", input="Content-Length: 3\r\n\r\n{{{")
    assert "window/showMessage" in done.stdout
