"""The languages and formats. Each is one module here, and one row of `_PROVIDERS`.

A provider has `outline(source: bytes) -> Fact`, which raises Unreadable past a limit. It is
imported only when a file of its kind is parsed.
"""

from __future__ import annotations

from functools import lru_cache
from importlib import import_module

from skillcheck.codebase.facts import Fact, file_fact

# A module, and the names of the files that it reads. The first row that fits counts.
_PROVIDERS: tuple[tuple[str, str], ...] = (
    # Builds and data.
    ("cmake", "CMakeLists.txt *.cmake"),
    ("make", "Makefile GNUmakefile makefile *.mk *.make"),
    ("just", "justfile Justfile .justfile *.just"),
    ("shell", "*.sh *.bash *.zsh"),
    ("yaml", "*.yaml *.yml"),
    ("json", "*.json *.jsonc"),
    ("toml", "*.toml"),
    ("ini", "*.ini *.cfg"),
    ("requirements", "requirements*.txt constraints*.txt *-requirements.txt *_requirements.txt"),
    ("go_mod", "go.mod"),
    ("versions", ".python-version .nvmrc .node-version .tool-versions rust-toolchain"),
    ("dockerfile", "Dockerfile Dockerfile.* *.Dockerfile *.dockerfile Containerfile"),
    # Code.
    ("python", "*.py *.pyi"),
    ("cpp", "*.c *.cc *.cpp *.cxx *.h *.hh *.hpp *.hxx *.inc *.inl *.ipp"),
    ("cpp", "*.cu *.cuh *.hip *.cl *.jinja"),
    ("rust", "*.rs"),
    ("go", "*.go"),
    ("typescript", "*.ts *.mts *.cts"),
    ("tsx", "*.tsx *.js *.jsx *.mjs *.cjs"),
)


# Compiling the patterns, which have at most one star, would take longer than using them.
_ROWS = [
    (module, *pattern.partition("*"))
    for module, patterns in _PROVIDERS
    for pattern in patterns.split()
]


@lru_cache(maxsize=1 << 14)
def provider_of(name: str) -> str | None:
    """The module for a file's base name."""
    for module, start, star, end in _ROWS:
        if name.endswith(end) and (name.startswith(start) if star else name == start):
            return module
    return None


def outline(name: str, source: bytes) -> Fact:
    module = provider_of(name)
    if module is None:
        return file_fact(source, [], "its format is not understood")
    found: Fact = import_module(f"{__name__}.{module}").outline(source)
    return found
