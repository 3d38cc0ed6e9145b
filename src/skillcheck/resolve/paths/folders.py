"""The folders from which a route starts, as the scope of a path."""

from __future__ import annotations

import posixpath

from skillcheck.codebase.history import History, history_of
from skillcheck.instructions.references import Reference
from skillcheck.instructions.shapes import has_file_type, is_distinctive, is_stand_in
from skillcheck.plumbing import globs
from skillcheck.resolve.binding import Resolved, Time
from skillcheck.resolve.paths.never_there import known_folder, never_there
from skillcheck.resolve.paths.routes import Route
from skillcheck.resolve.results import Found, Gone, Place, Proof, Unknown, absent_from

_MOST_MATCHES = 50


class FolderScope:
    """The route holds the path, so the name that is passed in is not needed."""

    def __init__(self, reference: Reference, route: Route) -> None:
        self.reference, self.route, self.tree = reference, route, route.tree

    def find(self, name: str) -> Found | None:
        found = self.route.matches()
        return Found(Place(self.tree, found[0])) if found else None

    def find_earlier(self, name: str, time: Time) -> Gone | None:
        if time.proof is Proof.DRIFT:
            return self._gone_since(time)
        return self._gone_before(time) if time.proof is Proof.GONE_WITH else None

    def lack(self, name: str) -> Resolved:
        return never_there(self.reference, self.route) or absent_from(self.tree)

    def _gone_since(self, time: Time) -> Gone | None:
        route, tree, history = self.route, self.tree, history_of(self.tree)
        vanished = history.vanished_since(time.commit)
        gone = next(filter(None, map(vanished.exact, filter(None, route.candidates))), [])
        # A loose a/b is too often the end of some unrelated path.
        is_telling = not self.reference.is_piece or has_file_type(route.suffix, tree.packs)
        is_meant = route.suffix.count("/") > 1 or not is_stand_in(route.suffix, tree.packs)
        if not gone and not route.anchored and is_telling and is_meant:
            gone = vanished.ending_in(route.suffix)
        gone = [path for path in gone if not tree.paths.is_folder(path)]
        result = self._departed(gone[0], time) if gone else None
        if result and result.is_sure and gone[1:]:
            return result._replace(is_sure=_moved_alike(history, route.suffix, gone))
        return result

    def _gone_before(self, time: Time) -> Gone | None:
        """At any time before the line was written. `time` is the commit just before that."""
        route, tree, history = self.route, self.tree, history_of(self.tree)
        name = posixpath.basename(route.suffix)
        placed = (path for path in route.candidates if known_folder(self.reference, route, path))
        gone = next(filter(None, (self._departed(path, time) for path in placed)), None)
        # A source file by a name that few would share may have been anywhere.
        is_telling = is_distinctive(name.partition(".")[0]) and tree.is_code(name)
        if gone is None and is_telling and not (route.anchored or globs.is_glob(name)):
            paths = history.ever_deleted.ending_in(route.suffix)
            gone = self._departed(paths[0], time) if paths else None
            gone = gone and gone._replace(is_doubtful=True)
        if gone is None:
            return None
        was_there = history.vanished_since(time.commit).literal(gone.was.path)
        proof = Proof.GONE_WITH if was_there else Proof.GONE_BEFORE
        return gone._replace(proof=proof, is_sure=False)

    def _departed(self, path: str, time: Time) -> Gone | None:
        departure = history_of(self.tree).departure(path)
        if departure is None:
            return None
        successor = departure.successor
        now = Place(self.tree, successor) if successor else None
        was = Place(self.tree, path)
        return Gone(was, *time, departure.commit, successor, departure.is_sure, now)


def _moved_alike(history: History, pattern: str, paths: list[str]) -> bool:
    """Whether a pattern's matches all went to one folder under their own names."""
    if not globs.is_glob(pattern):
        return False
    folders = set()
    for path in paths[:_MOST_MATCHES]:
        gone = history.departure(path)
        move = (
            globs.moved_folder(pattern, path, gone.successor) if gone and gone.successor else None
        )
        folders.add(move[1] if move else None)
    return len(folders) == 1 and None not in folders


class OutOfReach:
    """A folder of the system, or of a tree that was not given."""

    def __init__(self, why: Unknown) -> None:
        self._why = why

    def find(self, name: str) -> Unknown:
        return self._why

    def find_earlier(self, name: str, time: Time) -> None:
        return None

    def lack(self, name: str) -> Unknown:
        return self._why
