"""Opening the trees, settings and packs that a request names."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from skillcheck.checks import RULES
from skillcheck.engine.request import IgnoredFiles, Request
from skillcheck.errors import SkillcheckError
from skillcheck.model import FAILING
from skillcheck.packs import Packs, load_packs
from skillcheck.repository.git import Repository
from skillcheck.repository.snapshot import Snapshot, commit_snapshot, open_snapshot, require_commit
from skillcheck.repository.store import cache_folder
from skillcheck.settings import Settings, load_settings, require_rules

# What evidence calls the upstream project's tree.
UPSTREAM = "upstream"


@dataclass
class Workspace:
    """`home` holds the documents and `main` the code. `base` is the commit to compare with."""

    home: Snapshot
    main: Snapshot
    settings: Settings
    packs: Packs
    rules: frozenset[str]
    named: list[Path]
    base: str | None
    roots: dict[str, Snapshot] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    upstream: Snapshot | None = None
    ignored_files: IgnoredFiles = IgnoredFiles.ANY


def open_workspace(request: Request, cleanup: ExitStack) -> Workspace:
    snapshots: list[Snapshot] = []

    def opened(snapshot: Snapshot) -> Snapshot:
        cleanup.callback(snapshot.close)
        snapshots.append(snapshot)
        # A stranger's change could bring a cache of made-up answers.
        if request.untrusted and any(map(_holds_the_cache, snapshots)):
            for each in snapshots:
                each.store.stay_in_memory()
        return snapshot

    if request.rev is not None and request.staged:
        raise SkillcheckError("--rev and --staged cannot be used together")
    if request.fail_on not in (None, *FAILING):
        raise SkillcheckError(f"--fail-on must be one of {', '.join(FAILING)}")
    named = [_absolute(path, request.repo) for path in request.paths]
    start = request.repo or Path.cwd()
    home_folder = _home_folder(start, named[0]) if named else start
    main_folder = request.repo or home_folder
    main = opened(
        open_snapshot(main_folder, rev=request.rev, staged=request.staged, tracked=request.tracked)
    )
    home = main if home_folder == main_folder else opened(open_snapshot(home_folder))
    home.overlay(request.overlay)
    settings = _settings(request, home)
    packs = load_packs((path, settings.read(home, path)) for path in settings.packs)
    rules = _enabled(request, settings)
    workspace = Workspace(home, main, settings, packs, rules, named, _base(request, main))
    workspace.ignored_files = request.ignored_files
    for name, folder in (_settings_roots(request, workspace) | dict(request.roots)).items():
        if not folder.is_dir():
            raise SkillcheckError(f"the root {name} is {folder}, which is not a folder")
        workspace.roots[name] = opened(open_snapshot(folder, exactly=True))
    if upstream := _upstream(request, workspace):
        workspace.upstream = opened(upstream)
    return workspace


def workspace_at(request: Request, workspace: Workspace, commit: str) -> Workspace:
    """The same run at an earlier commit, with the settings that it had if they can be read."""
    assert workspace.main.repo is not None
    then = commit_snapshot(workspace.main.repo, commit)
    earlier = replace(workspace, main=then, base=None, named=[], notes=[])
    if workspace.home is workspace.main:
        earlier.home = then
        with suppress(SkillcheckError):
            settings = _settings(request, then)
            earlier.packs = load_packs((path, settings.read(then, path)) for path in settings.packs)
            earlier.settings, earlier.rules = settings, _enabled(request, settings)
    return earlier


def _absolute(path: str, repo: Path | None) -> Path:
    """Links are not followed here: whether they stay inside is the snapshot's to say."""
    if not path or "\0" in path:
        raise SkillcheckError(f"{path!r} is not a path")
    in_repo = repo is not None and not os.path.lexists(path)
    return Path(os.path.abspath(repo.resolve() / path if repo and in_repo else path))


def inside(root: Path, path: Path) -> str | None:
    """The path from the root, even if it was reached through a link to the root."""
    top = next((above for above in (*path.parents[::-1], path) if above.resolve() == root), None)
    return None if top is None else path.relative_to(top).as_posix()


def _holds_the_cache(snapshot: Snapshot) -> bool:
    folder = cache_folder()
    return folder is not None and any(inside(snapshot.root, f) for f in (folder, folder.resolve()))


def _home_folder(start: Path, first: Path) -> Path:
    own = Repository.containing(start.resolve()) if start.is_dir() else None
    folder = next(above for above in (first, *first.parents) if above.is_dir())
    if own and (relative := inside(own.root, folder)) is not None:
        between = (own.root / part for part in (Path(relative), *Path(relative).parents[:-1]))
        is_nested = relative != "." and any(
            (f / ".git").exists() and f.resolve() == f for f in between
        )
        return folder if is_nested else start
    is_below = inside(start.resolve(), folder) is not None
    return start if is_below and Repository.containing(folder) is None else folder


def _settings(request: Request, snapshot: Snapshot) -> Settings:
    own = inside(snapshot.root, request.config.absolute()) if request.config else None
    if own and request.untrusted:
        return load_settings(snapshot, None, RULES, own)
    return load_settings(snapshot, request.config, RULES)


def _enabled(request: Request, settings: Settings) -> frozenset[str]:
    require_rules("--select", request.select, RULES)
    require_rules("--ignore", request.ignore, RULES)
    turned_off = {rule for rule, level in settings.severity.items() if level == "off"}
    # Each selected rule keeps its questions, or --strict would pass in silence.
    chosen = {*(request.select or settings.select or RULES), "unaccounted-name"}
    left_out = set() if request.select else {*settings.ignore, *turned_off}
    return frozenset(chosen - left_out - set(request.ignore))


def _base(request: Request, main: Snapshot) -> str | None:
    if request.since is None:
        return None
    if main.repo is None:
        raise SkillcheckError(f"--since needs a git repository, and {main.root} is in none")
    if main.head is None and request.since == "HEAD":
        return None
    base = main.repo.merge_base(require_commit(main.repo, request.since), main.head or "HEAD")
    if base is None:
        hint = (
            "; this clone is shallow, so try git fetch --unshallow" if main.repo.is_shallow else ""
        )
        raise SkillcheckError(f"{request.since} and this commit have no common ancestor{hint}")
    return base


def _settings_roots(request: Request, workspace: Workspace) -> dict[str, Path]:
    """A repository's own settings reach outside it only to a checkout, and only if trusted."""
    roots = {}
    for name, root in workspace.settings.roots.items():
        if root.path is None or name in request.roots:
            continue
        folder = _named_by_settings(workspace, root.path)
        is_own = _may_name(workspace, folder)
        if not folder.is_dir():
            workspace.notes.append(f"the root {name} is not at {root.path}")
        elif not is_own and _is_new(request, workspace, partial(_root_path, name)):
            workspace.notes.append(
                f"the root {name} lies outside the repository "
                f"and is new in this change, so it is not read"
            )
        elif not is_own and not (folder / ".git").exists():
            workspace.notes.append(
                f"the root {name} lies outside the repository and is no git checkout; "
                f"name it with --root to have it read"
            )
        else:
            roots[name] = folder
    return roots


def _root_path(name: str, settings: Settings) -> str | None:
    return settings.roots[name].path if name in settings.roots else None


def _named_by_settings(workspace: Workspace, path: str) -> Path:
    start = workspace.settings.folder or workspace.home.root
    return (start / os.path.expanduser(path)).resolve()


def _may_name(workspace: Workspace, folder: Path) -> bool:
    """A file that the user gave may name any folder, and a repository's own settings its own."""
    is_inside = folder.is_relative_to(workspace.home.root) and ".git" not in folder.parts
    return is_inside or workspace.settings.folder is not None


def _is_new(
    request: Request, workspace: Workspace, path_in: Callable[[Settings], str | None]
) -> bool:
    """Whether a stranger's change brings this path, or may redirect it by a link."""
    main, path = workspace.main, path_in(workspace.settings) or ""
    if not request.untrusted or workspace.base is None or main.repo is None:
        return request.untrusted
    try:
        earlier = path_in(_settings(request, commit_snapshot(main.repo, workspace.base)))
    except SkillcheckError:
        return True
    written = Path(os.path.abspath(main.root / os.path.expanduser(path)))
    return earlier != path or written.is_relative_to(main.root)


def _upstream(request: Request, workspace: Workspace) -> Snapshot | None:
    """A checkout of that name, or else a revision, or else a plain folder."""
    is_given = request.upstream is not None
    name = request.upstream if is_given else workspace.settings.upstream
    if name is None:
        return None
    if not name or "\0" in name:
        raise SkillcheckError("--upstream needs a folder or a revision")
    if UPSTREAM in workspace.roots:
        raise SkillcheckError(f"a root cannot be named {UPSTREAM} when an upstream is given")
    folder = Path(name).resolve() if is_given else _named_by_settings(workspace, name)
    is_checkout, repo = os.path.exists(folder / ".git"), workspace.main.repo
    # A remote stands for its default branch, which a clone may not have recorded.
    revisions = (name, *(f"refs/remotes/{name}/{branch}" for branch in ("main", "master")))
    if repo and not is_checkout and (commit := next(filter(None, map(repo.commit, revisions)), "")):
        return commit_snapshot(repo, commit)
    if not os.path.isdir(folder):
        raise SkillcheckError(
            f"the upstream {name} is neither a folder nor a revision here; clone or fetch it"
        )
    if not is_given and not _may_name(workspace, folder):
        if _is_new(request, workspace, lambda settings: settings.upstream):
            workspace.notes.append(
                "the upstream lies outside the repository and is new in this change, "
                "so it is not read"
            )
            return None
        if not is_checkout:
            raise SkillcheckError(
                f"the upstream {name} lies outside the repository and is no git checkout; "
                f"name it with --upstream to have it read"
            )
    snapshot = open_snapshot(folder, exactly=True)
    if not snapshot.files:
        snapshot.close()
        raise SkillcheckError(f"the upstream {name} has no files; check out a commit there")
    return snapshot
