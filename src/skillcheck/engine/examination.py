"""One side of a run: documents judged against trees."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from contextlib import closing
from hashlib import sha1

from skillcheck.codebase.cache import FileCache
from skillcheck.codebase.reads import Memory
from skillcheck.codebase.tree import Skipped, Tree
from skillcheck.codebase.words import Expected, code_words
from skillcheck.engine.checkpoints import Checkpoint, Checkpoints
from skillcheck.engine.documents import Documents
from skillcheck.engine.judgement import Judgement
from skillcheck.engine.request import Request
from skillcheck.engine.touched import state_of
from skillcheck.engine.workspace import UPSTREAM, Workspace
from skillcheck.instructions.library import Library
from skillcheck.instructions.reading import Reading
from skillcheck.plumbing.agent_json import is_configuration
from skillcheck.plumbing.parallel import shared
from skillcheck.resolve.context import Context
from skillcheck.resolve.roots import assigned_paths
from skillcheck.review.state import ReviewState


class Examination:
    def __init__(
        self,
        request: Request,
        workspace: Workspace,
        documents: Documents,
        cache: FileCache,
        readings: Mapping[str, Reading],
    ) -> None:
        self.request, self.workspace, self.documents = request, workspace, documents
        # The rules' own, and the same with what reviews add.
        self.own_judgements: dict[str, Judgement] = {}
        self.judgements = self.own_judgements
        self.review = ReviewState()
        packs, settings, memory = workspace.packs, workspace.settings, Memory()
        prose = (path for path in documents.sources if not is_configuration(path))
        unproving = {*prose, "skillcheck.toml", *settings.packs}
        home = Tree(workspace.home, packs, memory, cache, unproving)
        main = (
            home if workspace.main is workspace.home else Tree(workspace.main, packs, memory, cache)
        )
        roots = {
            name: Tree(root, packs, memory, cache, name=name)
            for name, root in workspace.roots.items()
        }
        aliases = assigned_paths(source.text for source in documents.sources.values())
        aliases |= {alias: name for name, root in settings.roots.items() for alias in root.aliases}
        upstream = None
        if workspace.upstream:
            upstream = Tree(workspace.upstream, packs, memory, cache, unproving, UPSTREAM)
        self.trees = list(dict.fromkeys(filter(None, [home, main, *roots.values(), upstream])))
        self.context = Context(
            home,
            main,
            Library(packs, documents.sources, readings),
            roots,
            aliases,
            sorted(name for name, root in settings.roots.items() if root.aliases),
            settings.platform,
            request.detailed,
            request.traced,
            upstream=upstream,
        )

    @property
    def _key(self) -> str:
        """Whatever is no file of a tree, and yet could change a verdict."""
        context, repos = self.context, (tree.snapshot.repo for tree in self.trees)
        facts = (
            [(tree.name, str(tree.snapshot.root)) for tree in self.trees],
            [
                r and (r.remote_urls, r.shallow_ends, r.is_partial, r.has_remote("upstream"))
                for r in repos
            ],
            (sorted(self.workspace.rules), context.packs.checksum, context.aliases),
            (context.declared_roots, context.platform, context.detailed, context.traced),
        )
        return sha1(json.dumps(facts).encode(), usedforsecurity=False).hexdigest()

    def judge(self, checkpoints: Checkpoints, paths: Collection[str]) -> None:
        """Takes from the latest checkpoint what still stands, and judges the rest."""
        context, sources = self.context, self.documents.sources
        earlier = checkpoints.nearest(self._key, context.home)
        reusable = earlier.reusable(self.trees) if earlier else {}
        known = {path: reusable[path] for path in paths if path in reusable}
        self.own_judgements.update({path: judgement for path, (judgement, _) in known.items()})
        pending = [path for path in paths if path not in known or known[path].stale]
        if not pending:
            return
        from skillcheck.engine.policy import judge_document

        new = [path for path in pending if path not in known]
        context.home.vocabularies(new)  # so that the next run can tell what an edit changed
        words = {path: code_words(sources[path].text) for path in pending}
        expected = Expected(set().union(*words.values()), sum(len(words[p]) for p in new) // 2)
        for tree in self.trees:
            tree.expected, tree.processes = expected, self.request.processes

        def judge_one(path: str) -> tuple[Judgement, dict[str, None], list[Skipped]]:
            judgement = judge_document(context, path, self.workspace.rules, known.get(path))
            return judgement, context.notes, [tree.skipped_so_far() for tree in self.trees]

        sizes = [len(sources[path].text) for path in pending]
        outcomes = shared(judge_one, pending, sizes, self.request.processes, self._release)
        with closing(outcomes):
            for number, path in enumerate(pending, 1):
                self.request.progress(f"{number}/{len(pending)} {path}")
                self.own_judgements[path], notes, skipped = next(outcomes)
                context.notes.update(notes)
                for tree, files in zip(self.trees, skipped, strict=True):
                    tree.add_skipped(files)

    def _release(self) -> None:
        for tree in self.trees:
            tree.snapshot.close()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self._key, list(map(state_of, self.trees)), self.own_judgements)
