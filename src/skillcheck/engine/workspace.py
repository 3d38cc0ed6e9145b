"""Opening the trees, settings and packs that a request names."""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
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
    by_settings = set(settings.select or RULES) - set(settings.ignore) - turned_off
    return frozenset(request.select or by_settings) - set(request.ignore)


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
    settings, home = workspace.settings, workspace.home
    roots = {}
    for name, root in settings.roots.items():
        if root.path is None or name in request.roots:
            continue
        folder = ((settings.folder or home.root) / os.path.expanduser(root.path)).resolve()
        is_own = settings.folder is not None or (
            folder.is_relative_to(home.root) and ".git" not in folder.parts
        )
        if not folder.is_dir():
            workspace.notes.append(f"the root {name} is not at {root.path}")
        elif not is_own and request.untrusted and not _was_agreed(request, workspace, name):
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


def _was_agreed(request: Request, workspace: Workspace, name: str) -> bool:
    """Whether the base commit has this root too, by a path that no link in the change redirects."""
    main, path = workspace.main, workspace.settings.roots[name].path or ""
    if workspace.base is None or main.repo is None:
        return False
    try:
        earlier = _settings(request, commit_snapshot(main.repo, workspace.base)).roots.get(name)
    except SkillcheckError:
        return False
    is_outside = not Path(os.path.abspath(main.root / os.path.expanduser(path))).is_relative_to(
        main.root
    )
    return earlier is not None and earlier.path == path and is_outside
