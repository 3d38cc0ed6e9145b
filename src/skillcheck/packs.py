"""Knowledge of the outside world, read from the TOML packs in rules/ and from the user's own."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from skillcheck.errors import SkillcheckError, Unreadable
from skillcheck.plumbing.encoding import decode
from skillcheck.plumbing.phrases import did_you_mean

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT_VERSION = 1

# Each kind of group, and the lists that it may hold. docs/packs.md explains them.
SCHEMA = {
    "external": ("names", "prefixes", "modules"),
    "guards": (
        *("rocm", "cuda", "rocm-only", "cuda-only", "rocm-values", "cuda-values"),
        *("rocm-words", "cuda-words", "rocm-affixes", "cuda-affixes", "porting"),
    ),
    "generated": ("patterns", "marks", "renames", "inputs"),
    "agents": (
        *("files", "personal", "commands", "variables", "scope-keys", "test-folders"),
        *("plugin-marks", "plugin-files", "importers", "not-imported"),
        *("import-hops", "imports-end-at-space", "prompts"),
        *("configuration", "manifest-keys", "script-runners"),
    ),
    "files": ("code", "data", "prose", "binary", "names"),
    "python": ("transparent-decorators", "plain-bases", "plain-class-decorators", "markers"),
    "wording": (
        *("roughly", "counts-lines", "commits", "pins", "dependencies", "plain-words"),
        *("parameters", "members", "has", "refused"),
        *("takes", "option-of", "means"),
        *("denies-before", "denies-after", "denies-previous", "gone", "unwanted", "past"),
        *("conditional", "negations", "foreign", "theirs", "example", "hypothetical"),
        *("creates", "writes", "planned", "planned-labels", "output-labels", "output-options"),
        *("wrong-way", "only-alone", "right-way", "change-logs"),
        *("instructs", "stand-ins", "case-styles"),
        "absolutes",
        "upstream",
        *("and-more", "folder-members", "set-members"),
        *("default", "equals", "chooses", "whole-set", "or-later", "dates", "line-length", "port"),
        *("kinds", "joins", "here", "lies-in", "holds", "place-columns", "environment"),
        *("only", "no-effect", "prints", "failures", "generated", "hedges", "inputs"),
    ),
    "opposites": ("negative", "positive", "pairs"),
    "units": ("spellings",),
    "messages": ("emitters", "matchers"),
    "programs": (
        *("names", "wrappers", "cmake-prefixes", "cmake-commands"),
        *("runners", "launchers", "cmake-targets", "cmake-modules", "cargo-commands"),
        *("node-commands", "node-programs", "docker-arguments", "spellings", "styles"),
    ),
    "options": (
        *("make", "just", "cmake", "ninja", "bazel", "node", "cargo"),
        *("uv", "pytest", "nox", "tox", "gh", "docker"),
    ),
    "targets": ("architectures", "products"),
}


@dataclass(eq=False)
class Packs:
    """The union of all packs: each listed entry, with the owner that its group names."""

    _lists: dict[str, dict[str, str]] = field(default_factory=dict)
    # Of the packs that were added, so that stored answers can name them.
    checksum: int = 0

    def __getitem__(self, key: str) -> dict[str, str]:
        """`packs["external.names"]` maps each entry to its owner."""
        return self._lists.get(key, {})

    def owner_of(self, name: str) -> str | None:
        """Whose name or module this is, exactly as spelt: by a pack, or else by rules/names/."""
        return self._listed_owner(name) or _name_lists()._listed_owner(name)

    def module_owner(self, name: str) -> str | None:
        """Whose module, package or namespace this is."""
        return self["external.modules"].get(name) or _name_lists()["external.modules"].get(name)

    def _listed_owner(self, name: str) -> str | None:
        keys = ("external.names", "agents.variables", "external.modules")
        return next((self[key][name] for key in keys if name in self[key]), None)

    def prefix_owner(self, name: str) -> str | None:
        """Whose namespace a name is in. A prefix that ends in a letter needs a capital after it."""
        for prefix, owner in self["external.prefixes"].items():
            if name.startswith(prefix) and (
                not prefix[-1].islower() or name[len(prefix) :][:1].isupper()
            ):
                return owner
        return None

    def add(self, label: str, data: bytes) -> None:
        pack = parse_toml(label, data)
        self.checksum = zlib.crc32(data + label.encode("utf-8", "replace"), self.checksum)
        if (version := pack.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise SkillcheckError(f"{label}: pack version {version!r} needs a newer skillcheck")
        for kind, groups in pack.items():
            if kind not in SCHEMA:
                raise SkillcheckError(f"{label}: unknown group {kind}{did_you_mean(kind, SCHEMA)}")
            if not isinstance(groups, list) or not all(isinstance(g, dict) for g in groups):
                raise SkillcheckError(f"{label}: write each {kind} group as [[{kind}]]")
            for group in groups:
                self._add_group(label, kind, group)

    def _add_group(self, label: str, kind: str, group: dict[str, Any]) -> None:
        owner = str(group.pop("owner", label))
        group.pop("source", None)
        for key, entries in group.items():
            if key not in SCHEMA[kind]:
                hint = did_you_mean(key, SCHEMA[kind])
                raise SkillcheckError(f"{label}: unknown key {key} in [[{kind}]]{hint}")
            if isinstance(entries, str):
                entries = entries.split()
            if not isinstance(entries, list) or not all(isinstance(e, str) and e for e in entries):
                raise SkillcheckError(f"{label}: {kind}.{key} must be a list of non-empty strings")
            self._lists.setdefault(f"{kind}.{key}", {}).update(dict.fromkeys(entries, owner))


def parse_toml(label: str, data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(data).text)
    except (tomllib.TOMLDecodeError, Unreadable, RecursionError) as error:
        raise SkillcheckError(f"{label} is not valid TOML: {error}") from None


@cache
def shipped(pattern: str = "*.toml") -> list[tuple[str, bytes]]:
    package = Path(__file__).parent
    # A wheel holds the packs inside the package; an editable install leaves them at the top.
    for folder in (package / "rules", package.parents[1] / "rules"):
        if found := sorted(folder.glob(pattern)):
            return [(path.name, path.read_bytes()) for path in found]
    raise SkillcheckError("this installation has no rule packs; install skillcheck again")


@cache
def _name_lists() -> Packs:
    """Too long to parse in every run, so they wait for the first name that the code lacks."""
    lists = Packs()
    for label, data in shipped("names/*.toml"):
        lists.add(label, data)
    return lists


def load_packs(extra: Iterable[tuple[str, bytes]] = ()) -> Packs:
    """The shipped packs, and then each extra one, given as its name and content."""
    return _union(tuple(extra))


@lru_cache(maxsize=4)
def _union(extra: tuple[tuple[str, bytes], ...]) -> Packs:
    packs = Packs()
    for label, data in (*shipped(), *extra):
        packs.add(label, data)
    return packs
