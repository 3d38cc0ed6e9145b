"""The owner of all state, and the steps of a run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from threading import Lock

from skillcheck.codebase.cache import FileCache
from skillcheck.engine.baseline import Baseline, open_baseline
from skillcheck.engine.checkpoints import Checkpoints
from skillcheck.engine.documents import choose, read_documents
from skillcheck.engine.examination import Examination
from skillcheck.engine.excerpts import with_code
from skillcheck.engine.findings import claims_of, notes_of, passages_of
from skillcheck.engine.replay import replay
from skillcheck.engine.reporting import to_report
from skillcheck.engine.request import Request
from skillcheck.engine.workspace import Workspace, open_workspace
from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.instructions.reading import Reading
from skillcheck.model import Result, summarise

_NO_FILES = "found no instruction files, such as CLAUDE.md, AGENTS.md or SKILL.md"


class Session:
    """Everything that is kept between runs. It may live long, and threads may share it.

    A run judges only the documents whose recorded reads a change has touched since the last one.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._cache = FileCache()
        self._checkpoints = Checkpoints()
        self._readings: Mapping[str, Reading] = {}

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def verify(self, request: Request) -> Result:
        """Sees the files and HEAD as they are now, with the request's overlay on top."""
        with self._running() as cleanup:
            workspace = open_workspace(request, cleanup)
            baseline = open_baseline(request, workspace)
            return self._result(self._examine(request, workspace), baseline)

    @contextmanager
    def examining(self, request: Request) -> Iterator[Examination]:
        """The judged documents, with their trees open until the block ends."""
        with self._running() as cleanup:
            yield self._examine(request, open_workspace(request, cleanup))

    @contextmanager
    def _running(self) -> Iterator[ExitStack]:
        with self._lock, ExitStack() as cleanup:
            try:
                yield cleanup
            except Unreadable as error:
                raise SkillcheckError(
                    f"a file that this run needs cannot be read: {error}"
                ) from None
            finally:
                self._cache.trim()

    def close(self) -> None:
        """Frees what is kept. Each run has already saved what later ones can use."""
        with self._lock:
            self._cache, self._checkpoints, self._readings = FileCache(), Checkpoints(), {}

    def _examine(self, request: Request, workspace: Workspace) -> Examination:
        documents = read_documents(workspace.home, workspace.packs, *choose(workspace))
        examination = Examination(request, workspace, documents, self._cache, self._readings)
        self._readings = examination.context.library.readings
        examination.judge(self._checkpoints, documents.sources)
        # Unsaved text changes with each key, and the next process will not have it.
        self._checkpoints.keep(
            examination.checkpoint(), None if request.overlay else workspace.home.store
        )
        replay(examination)
        return examination

    def _result(self, examination: Examination, baseline: Baseline | None) -> Result:
        request, workspace = examination.request, examination.workspace
        documents = examination.documents
        reported = to_report(examination, baseline, self._checkpoints)
        notes = [*workspace.notes, *notes_of(examination), *reported.notes]
        claims, passages = tuple(claims_of(examination)), tuple(passages_of(examination))
        files = len(documents.sources) + len(documents.unreadable)
        result = Result(
            findings=tuple(reported.findings),
            claims=claims,
            summary=summarise(files, claims, passages),
            notes=tuple(notes) if files else (*workspace.notes, _NO_FILES),
            fail_on=request.fail_on or workspace.settings.fail_on,
            reread=reported.reread,
            unaccounted=tuple(reported.names),
            _is_change=request.since is not None,
            _passages=passages,
            _sources=documents.sources,
        )
        return with_code(result, workspace) if request.detailed else result


def run(request: Request) -> Result:
    """One run in a session of its own."""
    return Session().verify(request)
