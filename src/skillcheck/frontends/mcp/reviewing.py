"""The tools with which an agent works through the review queue."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field, SkipValidation
from typing_extensions import NotRequired, TypedDict

from skillcheck.engine.desk import open_desk
from skillcheck.frontends.mcp.pages import Offset, clipped, page
from skillcheck.frontends.mcp.project import READ_ONLY, Paths, Project, explained
from skillcheck.model import Answer
from skillcheck.report.queue import GUIDE, numbered
from skillcheck.review.answers import Refusal
from skillcheck.review.queue import Question

# With these, the largest passage still fits a page.
_TEXT_BYTES = 4000
_CODE_BYTES = 6000
_CONTEXT_BYTES = 300
_MOST_CONTEXT = 4
_CUT = "  ... (cut: read the rest in the file)"

_WRITES = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


class Code(TypedDict):
    file: str
    text: str


class Passage(TypedDict):
    """Each line of a `text` stands behind its number, which is no part of it."""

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


# A name or path that the code lacks, `in` a file or folder or else everywhere.
Absent = TypedDict("Absent", {"text": str, "in": NotRequired[str]})


class Judgement(TypedDict):
    """A false one needs the false `words`, `why`, and `quotes` or `absent` as its proof."""

    id: str
    verdict: Answer
    words: NotRequired[str]
    why: NotRequired[str]
    quotes: NotRequired[list[Quote]]
    absent: NotRequired[list[Absent]]


class Refused(TypedDict):
    id: str
    reason: str


class Receipt(TypedDict):
    """`recorded` counts passages by verdict. `refusals` are the first of the `refused`."""

    recorded: dict[str, int]
    refused: int
    refusals: list[Refused]


def register(server: MCPServer, project: Project) -> None:
    @server.tool(title="Get passages to review", annotations=READ_ONLY)
    def get_passages(
        paths: Paths = (),
        since: Annotated[
            str | None,
            Field(description="Only passages whose text or code changed since this revision."),
        ] = None,
        guide: Annotated[
            bool, Field(description="Include how to judge a passage. False once you have read it.")
        ] = True,
        offset: Offset = 0,
    ) -> Queue:
        """Get the passages of instruction files that nobody has checked against the code, the
        most doubtful first, each with code that it rests on. Judge them as `guide` says, and call
        record_answers. Recorded passages leave the queue, so then start again at offset 0."""
        with explained(), open_desk(project.session, project.request(paths, since)) as desk:
            shown, next_offset = page(desk.waiting, offset, lambda p: _passage(desk.question(p)))
            return Queue(
                guide=GUIDE if guide and shown else "",
                total=len(desk.waiting),
                passages=shown,
                next_offset=next_offset,
                roots={name: clipped(str(folder)) for name, folder in desk.roots.items()},
            )

    @server.tool(title="Record answers", annotations=_WRITES)
    def record_answers(
        # Each is checked alone, so that a malformed one does not cost the others.
        answers: Annotated[
            list[SkipValidation[Judgement]],
            Field(description="One for each passage, or one for each of its false statements."),
        ],
        paths: Annotated[
            Sequence[str], Field(description="The paths that get_passages was given, if any.")
        ] = (),
    ) -> Receipt:
        """Record your answers for passages from get_passages in skillcheck-reviews.json. Each is
        checked: the words must be in the passage, and each quote at its place in the code. Correct
        a refused answer as its reason says, and send it again; the others are kept."""
        if not answers:
            raise ToolError("`answers` is empty. Call get_passages, and answer each by its id.")
        with explained(), open_desk(project.session, project.request(paths)) as desk:
            outcome = desk.record(answers)
        return Receipt(
            recorded=Counter(review.verdict for review in outcome.accepted.values()),
            refused=len(outcome.refused),
            refusals=page(outcome.refused, 0, _refused)[0],
        )


def _refused(refusal: Refusal) -> Refused:
    return Refused(id=clipped(refusal.id), reason=clipped(refusal.reason))


def _passage(question: Question) -> Passage:
    return Passage(
        id=question.id,
        file=clipped(question.file),
        line=question.line,
        text=_lines(question.text.rstrip("\n").split("\n"), question.line, _TEXT_BYTES),
        under=clipped(" > ".join(question.headings)),
        after=_context(question.leads[-_MOST_CONTEXT:]),
        already_reported=clipped(", ".join(question.reported)),
        found_false_before=_context(question.earlier[:_MOST_CONTEXT]),
        code=list(_code(question)),
    )


def _context(texts: Iterable[str]) -> list[str]:
    return [clipped(text, _CONTEXT_BYTES) for text in texts]


def _code(question: Question) -> Iterator[Code]:
    room = _CODE_BYTES
    for snippet in question.code:
        code = Code(file=clipped(snippet.file), text=_lines(snippet.lines, snippet.line, room))
        yield code
        room -= len(f"{code['file']}{code['text']}".encode())
        if room < _CONTEXT_BYTES:
            return


def _lines(lines: Iterable[str], first: int, room: int) -> str:
    kept = []
    for line in numbered(enumerate(lines, first)):
        kept.append(clipped(line, room))
        room -= len(kept[-1].encode()) + 1
        if room <= 0:
            return "\n".join([*kept, _CUT])
    return "\n".join(kept)
