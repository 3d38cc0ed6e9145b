"""Settings from skillcheck.toml or [tool.skillcheck], validated strictly."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.model import FAILING, FailOn
from skillcheck.packs import parse_toml
from skillcheck.plumbing.encoding import source_bytes
from skillcheck.plumbing.phrases import did_you_mean
from skillcheck.repository.snapshot import Snapshot

FILES = ("skillcheck.toml", "pyproject.toml")
PLATFORMS = ("rocm", "cuda")
_LISTS = ("include", "exclude", "select", "ignore", "packs")
_KEYS = (*_LISTS, "fail-on", "strict", "platform", "upstream", "baseline", "severity", "roots")


class RootSetting(NamedTuple):
    """Another tree that documents describe, and the absolute paths that they call it by."""

    path: str | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """`folder` is set for a file that the user named, whose paths start there and are trusted."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    packs: tuple[str, ...] = ()
    fail_on: FailOn = "error"
    strict: bool = False
    platform: str | None = None
    upstream: str | None = None
    baseline: str | None = None
    severity: Mapping[str, str] = field(default_factory=dict)
    roots: Mapping[str, RootSetting] = field(default_factory=dict)
    folder: Path | None = None

    def read(self, snapshot: Snapshot, path: str) -> bytes:
        """A file that the settings name. A repository's own settings cannot name one outside."""
        if self.folder is not None:
            return read_named_file(self.folder / path)
        return _read_inside(snapshot, path)


def load_settings(
    snapshot: Snapshot, named: Path | None, rules: Collection[str], own: str | None = None
) -> Settings:
    """From a `named` file anywhere, from the tree's `own` file, or else from the usual ones."""
    if named is not None:
        table = _table(str(named), read_named_file(named))
        return _Validator(str(named), rules).settings(table, named.resolve().parent)
    for name in [own] if own else FILES:
        if own or name in snapshot.files:
            data = _read_inside(snapshot, name)
            # A broken pyproject.toml is not ours to refuse, unless it holds our settings.
            if name != "pyproject.toml" or b"tool.skillcheck" in (source_bytes(data) or b""):
                return _Validator(name, rules).settings(_table(name, data), None)
    return Settings()


def read_named_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SkillcheckError(f"cannot read {path}: {error.strerror}") from None


def _read_inside(snapshot: Snapshot, path: str) -> bytes:
    try:
        real = None if Path(path).is_absolute() else snapshot.real_path(path)
        if real is None:
            raise Unreadable("it is outside the repository")
        return snapshot.read(real)
    except Unreadable as error:
        raise SkillcheckError(f"cannot read {path}: {error}") from None


def _table(label: str, data: bytes) -> Any:
    table = parse_toml(label, data)
    if isinstance(table.get("tool"), dict):
        return table["tool"].get("skillcheck", {})
    return {} if label.endswith("pyproject.toml") else table


def require_rules(where: str, names: Iterable[str], rules: Collection[str]) -> None:
    for name in names:
        if name not in rules:
            raise SkillcheckError(f"{where}: unknown rule {name!r}{did_you_mean(name, rules)}")


class _Validator(NamedTuple):
    label: str
    rules: Collection[str]

    def settings(self, table: Any, folder: Path | None) -> Settings:
        table = self._mapping("the settings", table, _KEYS)
        lists = {key: self._strings(key, table.get(key, [])) for key in _LISTS}
        severity = self._mapping("severity", table.get("severity", {}))
        require_rules(self.label, [*lists["select"], *lists["ignore"], *severity], self.rules)
        for rule, level in severity.items():
            self._choice(f"severity.{rule}", level, ("error", "warning", "note", "off"))
        roots = self._mapping("roots", table.get("roots", {}))
        return Settings(
            include=lists["include"],
            exclude=lists["exclude"],
            select=lists["select"],
            ignore=lists["ignore"],
            packs=lists["packs"],
            fail_on=self._choice("fail-on", table.get("fail-on", "error"), tuple(FAILING)),
            strict=self._switch("strict", table.get("strict", False)),
            platform=self._choice("platform", table.get("platform"), PLATFORMS),
            upstream=self._path("upstream", table.get("upstream")),
            baseline=self._path("baseline", table.get("baseline")),
            severity=severity,
            roots={name: self._root(f"roots.{name}", root) for name, root in roots.items()},
            folder=folder,
        )

    def _root(self, key: str, value: Any) -> RootSetting:
        if not isinstance(value, dict):
            return RootSetting(self._path(key, value))
        self._mapping(key, value, ("path", "aliases"))
        aliases = self._strings(f"{key}.aliases", value.get("aliases", []))
        return RootSetting(self._path(f"{key}.path", value.get("path")), aliases)

    def _mapping(self, key: str, value: Any, known: Collection[str] = ()) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise SkillcheckError(f"{self.label}: {key} must be a table")
        for name in value:
            if known and name not in known:
                hint = did_you_mean(name, known)
                raise SkillcheckError(f"{self.label}: unknown key {name!r} in {key}{hint}")
        return value

    def _strings(self, key: str, value: Any) -> tuple[str, ...]:
        if not isinstance(value, list) or not all(_is_text(item) for item in value):
            raise SkillcheckError(f"{self.label}: {key} must be a list of non-empty strings")
        return tuple(value)

    def _path(self, key: str, value: Any) -> str | None:
        if value is not None and not _is_text(value):
            raise SkillcheckError(f"{self.label}: {key} must be a path")
        return None if value is None else str(value)

    def _switch(self, key: str, value: Any) -> bool:
        if not isinstance(value, bool):
            raise SkillcheckError(f"{self.label}: {key} must be true or false")
        return value

    def _choice(self, key: str, value: Any, choices: tuple[str, ...]) -> Any:
        if value is not None and value not in choices:
            listed = ", ".join(choices)
            raise SkillcheckError(f"{self.label}: {key} is {value!r}, but must be one of {listed}")
        return value


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value
