#!/usr/bin/env python3
"""What an edit costs the language server, in U, and its memory over many edits. Linux only.

Each edit changes the unsaved text of one document, and is timed until its diagnostics arrive.
U is the CPU time of one `git grep -c -w zzzz` over the same tree. Nothing is written to the tree.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from lsprotocol import types
from measuring import MOST_GROWTH, PATIENCE_SECONDS, UNIT, measure, resident_megabytes
from pygls.lsp.client import LanguageClient

BUDGET_IN_U = 1
ROUNDS = 10


class Editor:
    """One document, open in a running server."""

    def __init__(self, tree: Path, document: str) -> None:
        self.tree, self.uri = tree, (tree / document).as_uri()
        self.text = (tree / document).read_text(encoding="utf-8")
        self.version = 0
        self.client = LanguageClient("benchmark", "1")
        self.published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params: types.PublishDiagnosticsParams) -> None:
            if params.uri == self.uri and params.version == self.version:
                self.published.put_nowait(params)

    async def start(self, command: str) -> None:
        await self.client.start_io(command, "lsp")
        self.process = Path("/proc", str(self.client._server.pid))
        capabilities = types.ClientCapabilities()
        await self.client.initialize_async(
            types.InitializeParams(capabilities, root_uri=self.tree.as_uri())
        )
        self.client.initialized(types.InitializedParams())
        item = types.TextDocumentItem(self.uri, "markdown", self.version, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await asyncio.wait_for(self.published.get(), PATIENCE_SECONDS)

    async def edit(self) -> None:
        """Adds a broken link, never the same one, so that no earlier answer can serve."""
        self.version += 1
        target = f"absent-{self.version}.md"
        change = types.TextDocumentContentChangeWholeDocument(
            f"{self.text}\n\n# Edit\n\nRead [the notes]({target}).\n"
        )
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        answer = await asyncio.wait_for(self.published.get(), PATIENCE_SECONDS)
        if not any(target in diagnostic.message for diagnostic in answer.diagnostics):
            raise SystemExit(f"the server did not report the link to {target}")

    async def stop(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def cpu(self) -> float:
        """Seconds so far, with the children that have ended."""
        fields = (self.process / "stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return resident_megabytes(self.process)


def busiest_document(command: str, tree: Path) -> str:
    def report(name: str) -> Any:
        done = subprocess.run([command, name, "--format", "json"], cwd=tree, capture_output=True)
        return json.loads(done.stdout) if done.stdout else sys.exit(done.stderr.decode())

    # In a file about another project, the link that each edit adds would be no finding.
    foreign = {f["file"] for f in report("verify")["findings"] if f["rule"] == "foreign-file"}
    files = [claim["file"] for claim in report("claims")["claims"] if claim["file"] not in foreign]
    return statistics.mode(files) if files else sys.exit(f"{tree} has no claims")


async def benchmark(command: str, tree: Path, document: str, edits: int) -> int:
    editor = Editor(tree, document)
    await editor.start(command)
    print(f"{document}: {editor.megabytes():.0f} MB when opened")
    print("| Edits | U (s) | CPU an edit (s) | Wall an edit (s) | CPU in U | Memory (MB) |")
    print("|---" * 6 + "|")
    ratios, memory, each = [], [], max(1, edits // ROUNDS)
    for _ in range(ROUNDS):
        # U takes turns with the edits, since a shared machine's speed drifts.
        unit = statistics.median(measure(UNIT, tree).cpu for _ in range(3))
        cpu_before, started, most = editor.cpu(), time.monotonic(), 0.0
        for _ in range(each):
            await editor.edit()
            most = max(most, editor.megabytes())
        cpu, wall = (editor.cpu() - cpu_before) / each, (time.monotonic() - started) / each
        ratios.append(cpu / unit)
        memory.append(most)
        print(
            f"| {editor.version} | {unit:.3f} | {cpu:.3f} | {wall:.3f} | {cpu / unit:.1f} "
            f"| {most:.0f} |",
            flush=True,
        )
    await editor.stop()
    cost, growth = statistics.median(ratios), max(memory) / max(memory[: ROUNDS // 2])
    print(
        f"an edit costs {cost:.1f} U (budget {BUDGET_IN_U}); memory grew by {growth - 1:.1%} "
        f"in the last half of {editor.version} edits (budget {MOST_GROWTH - 1:.0%})"
    )
    return int(cost > BUDGET_IN_U or growth > MOST_GROWTH)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--document", help="the one to edit (default: that with the most claims)")
    parser.add_argument("--command", default=shutil.which("skillcheck") or "skillcheck")
    parser.add_argument("--edits", type=int, default=1000)
    args = parser.parse_args()
    command, tree = str(Path(args.command).absolute()), args.checkout.resolve()
    document = args.document or busiest_document(command, tree)
    return asyncio.run(benchmark(command, tree, document, args.edits))


if __name__ == "__main__":
    sys.exit(main())
