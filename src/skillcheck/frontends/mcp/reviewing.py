"""The tools with which an agent reviews the instruction files and repairs them."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field, SkipValidation
from typing_extensions import NotRequired, TypedDict

from skillcheck import fix
from skillcheck.engine.reviewing import ReviewRun, open_review
from skillcheck.frontends.correcting import plan_corrections, reasons_of
from skillcheck.frontends.mcp.pages import Offset, clipped, page
from skillcheck.frontends.mcp.project import READ_ONLY, Paths, Project, explained
from skillcheck.model import Answer, Finding
from skillcheck.report.review import guide as guides
from skillcheck.report.review.entries import passage_entry
from skillcheck.report.review.prompt import Prompter, numbered
from skillcheck.review.answers import Refusal
from skillcheck.review.passages import JudgedPassage
from skillcheck.review.record import NameKind
from skillcheck.review.replies import spelled_out

# With these, the largest passage still fits a page, and the largest prompt a result.
_TEXT_BYTES, _CODE_BYTES = 4000, 800
_PROMPT_BYTES = 60_000
_MOST_CONTEXT, _CONTEXT_BYTES = 4, 300
_MOST_FILES, _MOST_REASONS = 50, 16
_CUT = "\n... (cut: read the rest in the file)"
_CLOSING = "Call record_answers with the keys of that JSON object, but write no-claim as no_claim."

_RECORDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_REWRITES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)

Since = Annotated[
    str | None, Field(description="Only what was written or put in doubt since this revision.")
]
Ids = Annotated[Sequence[str], Field(description="Ids that get this verdict, without proof.")]


class Prompt(TypedDict):
    """`prompts` counts this one and those that still wait."""

    prompt: str
    prompts: int


class Code(TypedDict):
    file: str
    line: int
    text: str


class Passage(TypedDict):
    """Each line of `text` stands behind its number. `code` is where its references resolve."""

    id: str
    file: str
    line: int
    text: str
    under: str
    after: list[str]
    already_reported: str
    found_false_before: list[str]
    code: list[Code]


class Queue(TypedDict):
    """`roots` are the folders of files that are written `$NAME/path`."""

    guide: str
    total: int
    passages: list[Passage]
    next_offset: int | None
    roots: dict[str, str]


class Quote(TypedDict):
    """Code copied exactly, with its file from the root and its line number."""

    file: str
    line: int
    text: str


class Judgement(TypedDict):
    """A false one needs the false `words`, `why` and proof. The guide explains each key."""

    id: str
    verdict: Answer
    words: NotRequired[str]
    occurrence: NotRequired[int]
    why: NotRequired[str]
    quotes: NotRequired[list[Quote]]
    rests_on: NotRequired[list[str]]
    absent: NotRequired[list[dict[str, str]]]
    searches: NotRequired[list[dict[str, str | int]]]
    replaces: NotRequired[str]
    replacement: NotRequired[str]
    also: NotRequired[list[str | dict[str, str | int]]]


NameJudgement = TypedDict(
    "NameJudgement",
    {
        "id": str,
        "is": NameKind,
        "why": NotRequired[str],
        "replaces": NotRequired[str],
        "replacement": NotRequired[str],
    },
)


class Refused(TypedDict):
    id: str
    reason: str


class Receipt(TypedDict):
    """`recorded` counts answers by verdict. `refusals` are the first of the `refused`."""

    recorded: dict[str, int]
    refused: int
    refusals: list[Refused]
    notes: list[str]


class Repairs(TypedDict):
    """`corrections` are the first of the `total`, with evidence. `left` counts findings."""

    total: int
    corrections: list[list[str]]
    written: list[str]
    left: int


def register(server: MCPServer, project: Project) -> None:
    @server.tool(title="Get documents to review", annotations=READ_ONLY)
    def get_review(
        paths: Paths = None,
        since: Since = None,
        names: Annotated[
            bool, Field(description="Only the names that the code lacks and nothing explains.")
        ] = False,
    ) -> Prompt:
        """Get the next instruction files that nobody has checked against the code, with how to
        judge and correct them. Answer with record_answers, and call this again until none waits."""
        request = project.request(paths, since)
        with explained(), open_review(project.session, request, only_names=names) as run:
            batches = run.batches()
            prompter = Prompter(run.state, run.locator, run.roots)
            text = prompter.prompt(batches[0], _CLOSING) if batches else "Nothing is waiting."
            return Prompt(prompt=_bounded(text, _PROMPT_BYTES), prompts=len(batches))

    @server.tool(title="Get passages to review", annotations=READ_ONLY)
    def get_passages(
        paths: Paths = None,
        since: Since = None,
        guide: Annotated[
            bool, Field(description="Include how to judge a passage. False once you have read it.")
        ] = True,
        offset: Offset = 0,
    ) -> Queue:
        """List the waiting passages one by one, the most doubtful first, each with an id for
        record_answers. To review whole files, prefer get_review."""
        with explained(), open_review(project.session, project.request(paths, since)) as run:
            shown, next_offset = page(run.passages, offset, lambda p: _passage(p, run))
            return Queue(
                guide=guides.DOCUMENTS if guide and shown else "",
                total=len(run.passages),
                passages=shown,
                next_offset=next_offset,
                roots={name: clipped(str(folder)) for name, folder in run.roots.items()},
            )

    @server.tool(title="Record answers", annotations=_RECORDS)
    def record_answers(
        # Each is checked alone, so that a malformed one does not cost the others.
        answers: Annotated[
            Sequence[SkipValidation[Judgement]], Field(description="The answers that have proof.")
        ] = (),
        names: Annotated[
            Sequence[SkipValidation[NameJudgement]], Field(description="What each name is.")
        ] = (),
        holds: Ids = (),
        unclear: Ids = (),
        no_claim: Ids = (),
        paths: Annotated[
            Sequence[str] | None, Field(description="The paths that get_review was given, if any.")
        ] = None,
    ) -> Receipt:
        """Record your answers in skillcheck-reviews/. Each is checked: the words must be in the
        passage, the proof in the code, and a replacement may bring no false reference. Correct a
        refused answer as its reason says, and send it again; the others are kept."""
        given: dict[str, Sequence[Any]] = {"answers": answers, "names": names, "holds": holds}
        given |= {"unclear": unclear, "no-claim": no_claim}
        if not any(given.values()):
            raise ToolError("There are no answers. Call get_review or get_passages, and answer.")
        with explained(), open_review(project.session, project.request(paths)) as run:
            outcome = run.record(spelled_out({key: list(each) for key, each in given.items()}))
            return Receipt(
                recorded=Counter(outcome.verdicts),
                refused=len(outcome.refused),
                refusals=page(outcome.refused, 0, _refused)[0],
                notes=list(map(clipped, run.notes)),
            )

    @server.tool(title="Apply corrections", annotations=_REWRITES)
    def apply_corrections(
        paths: Paths = None,
        write: Annotated[
            bool, Field(description="Without it, the files stay as they are.")
        ] = False,
    ) -> Repairs:
        """Show the recorded replacements and the safe fixes, each with its evidence. With `write`,
        apply them to the instruction files."""
        repair, mended = plan_corrections(project.request(paths), project.verify)
        if write:
            with explained():
                fix.write(repair)
        return Repairs(
            total=len(mended),
            corrections=page(mended, 0, _correction)[0],
            written=page(sorted(repair.contents) if write else [], 0, clipped)[0][:_MOST_FILES],
            left=len(repair.remaining.findings),
        )


def _refused(refusal: Refusal) -> Refused:
    return Refused(id=clipped(refusal.id), reason=clipped(refusal.reason))


def _correction(finding: Finding) -> list[str]:
    safe_fix = (
        [f"a safe fix writes {finding.fix.replacement}"] if finding.fix and finding.fix.safe else []
    )
    return list(map(clipped, [*reasons_of(finding)[:_MOST_REASONS], *safe_fix]))


def _passage(passage: JudgedPassage, run: ReviewRun) -> Passage:
    entry = passage_entry(passage, run.state, run.locator)
    lines = numbered(passage.document, range(passage.line, passage.end_line + 1))
    return Passage(
        id=passage.id,
        file=clipped(passage.file),
        line=passage.line,
        text=_bounded("\n".join(clipped(line, _TEXT_BYTES) for line in lines), _TEXT_BYTES),
        under=clipped(" > ".join(entry["headings"])),
        after=[clipped(lead, _CONTEXT_BYTES) for lead in entry["leads"][-_MOST_CONTEXT:]],
        already_reported=clipped(", ".join(entry["reported"])),
        found_false_before=[clipped(e, _CONTEXT_BYTES) for e in entry["earlier"][:_MOST_CONTEXT]],
        code=[
            Code(file=clipped(code["file"]), line=code["line"], text=_code(code["text"]))
            for code in entry["code"]
        ],
    )


def _code(text: str) -> str:
    return _bounded("\n".join(map(clipped, text.expandtabs(4).split("\n"))), _CODE_BYTES)


def _bounded(text: str, most_bytes: int) -> str:
    data = text.encode("utf-8", "replace")
    return data[:most_bytes].decode(errors="ignore") + _CUT * (len(data) > most_bytes)
