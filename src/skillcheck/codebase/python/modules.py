"""Following a dotted name through modules, imports, re-exports and classes."""

from __future__ import annotations

import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from skillcheck.codebase.python.scopes import Imported, Module, Symbol
from skillcheck.codebase.source import SourceFile
from skillcheck.errors import Unreadable

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillcheck.codebase.tree import Tree


@dataclass(frozen=True)
class Open:
    """The code does not say whether the name exists."""

    reason: str


@dataclass(frozen=True)
class Missing:
    """`container` is closed, and has no `name`."""

    name: str
    container: Module | Symbol


Found = Module | Symbol
Lookup = Found | Missing | Open

NOT_OURS = Open("not a module of this repository")
# The name exists, but nothing can be said of its members or parameters.
BOUND = Open("bound to something that the code does not spell out")
_NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:\.|(?:tests?|examples?|docs?|scripts|tools|benchmarks?)(?:/|$))"
)
_IMPORT_AS = re.compile(rb"import ([\w.]+) as (\w+)")
_DEEPEST = 40


class Modules:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._modules: dict[str, Module] = {}
        self._members: dict[tuple[Found, str], Lookup] = {}
        self._aliases: dict[str, Lookup] = {}
        self._depth = 0

    @cached_property
    def packages(self) -> dict[str, str]:
        """Each importable top-level package, and its folder."""
        files = self.tree.paths.files
        found: dict[str, str] = {}
        markers = [path for path in files if path.endswith("/__init__.py") and path.count("/") < 3]
        for marker in sorted(markers, key=lambda path: (path.count("/"), path)):
            folder = posixpath.dirname(marker)
            parent, name = posixpath.split(folder)
            is_top = not parent or f"{parent}/__init__.py" not in files
            if is_top and not _NOT_SHIPPED.search(folder) and name not in sys.stdlib_module_names:
                found.setdefault(name, folder)
        return found

    def at(self, path: str) -> Module | None:
        """The module of a path without its extension."""
        if path not in self._modules:
            paths = self.tree.paths
            real = self.tree.snapshot.real_path(path) if self.tree.snapshot.symlinks else path
            for suffix in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
                if f"{real}{suffix}" in paths.files:
                    folder = real if suffix[0] == "/" else None
                    self._modules[path] = Module(self.tree.file(f"{real}{suffix}"), folder)
                    break
            else:
                if real not in paths.folders:
                    return None
                self._modules[path] = Module(SourceFile(f"{real}/__init__.py", b""), real)
        return self._modules[path]

    def of_file(self, file: SourceFile) -> Module:
        path = file.path.rpartition(".")[0].removesuffix("/__init__")
        module = self.at(path)
        return module if module and module.file.path == file.path else Module(file, None)

    def top_level(self, name: str) -> Module | None:
        if name in self.packages:
            return self.at(self.packages[name])
        if name in sys.stdlib_module_names or name in self.tree.packs["external.modules"]:
            return None
        return self.at(name) or self.at(f"src/{name}")

    def resolve(self, parts: Sequence[str]) -> Lookup:
        found = self.follow(self.top_level(parts[0]) or NOT_OURS, parts[1:])
        if isinstance(found, Module | Symbol) or len(parts) < 3:
            return found
        return self.follow(self.import_module(parts[:-1]), parts[-1:])

    def import_module(self, parts: Sequence[str]) -> Lookup:
        """In `import a.b`, b is the submodule even if the package binds something else as b."""
        found: Lookup = self.top_level(parts[0]) or NOT_OURS
        for part in parts[1:]:
            inner = self.submodule(found, part) if isinstance(found, Module) else None
            found = inner or self.follow(found, [part])
        return found

    def follow(self, start: Lookup, parts: Sequence[str]) -> Lookup:
        for part in parts:
            if isinstance(start, Missing | Open):
                break
            start = self.member(start, part)
        return start

    def submodule(self, package: Module, name: str) -> Module | None:
        return None if package.folder is None else self.at(posixpath.join(package.folder, name))

    def member(self, container: Found, name: str) -> Lookup:
        key = (container, name)
        if key not in self._members:
            if self._depth > _DEEPEST:
                return Open("its imports are nested too deeply")
            # While this is looked up, a cycle of imports finds only the submodule.
            own = self.submodule(container, name) if isinstance(container, Module) else None
            self._members[key] = own or Missing(name, container)
            self._depth += 1
            try:
                if isinstance(container, Module):
                    self._members[key] = self._in_module(container, name)
                else:
                    self._members[key] = self._in_class(container, name)
            except Unreadable as error:
                module = container if isinstance(container, Module) else container.module
                module.file.unparsed = str(error)
                self._members[key] = Open(f"its module was not parsed: {error}")
            finally:
                self._depth -= 1
        return self._members[key]

    def _in_module(self, module: Module, name: str) -> Lookup:
        if bindings := module.scope.bindings.get(name):
            return self._agreed([self._bound(module, binding) for binding in bindings])
        if found := self.submodule(module, name):
            return found
        doubt = module.why_open(name) or self._why_built(module, name)
        for star in reversed(module.scope.stars):
            source = self._imported(module, star)
            if not isinstance(source, Module):
                doubt = "the module imports * from code that is not here"
            elif source.plainly_lacks(name) and not self._why_built(source, name):
                continue
            elif source.exported is None or name in source.exported:
                inner = self.member(source, name)
                if isinstance(inner, Module | Symbol):
                    return inner
                doubt = inner.reason if isinstance(inner, Open) else doubt
        return Open(doubt) if doubt else Missing(name, module)

    def _why_built(self, module: Module, name: str) -> str | None:
        if module.file.path in self.tree.unreadable or name.startswith("__"):
            return "its module could not be read" if name[:2] != "__" else "Python provides it"
        if module.file.path.endswith(".pyi"):
            return "a compiled module, of which only a stub is here"
        if self.tree.file(f"{module.file.path}i").has(name):
            return "its stub file declares it"
        if module.folder is None:
            return None
        path = posixpath.join(module.folder, name)
        children = self.tree.paths.children(module.folder)
        has_python = any(child.endswith(".py") for child in children)
        if module.file.path not in self.tree.paths.files and not (
            "/" in module.folder and has_python
        ):
            return "a folder that need not be this package"
        is_compiled = any(child.partition(".")[0] == name for child in children)
        if is_compiled or re.fullmatch(r"_[A-Za-z]+|lib\w+", name):
            return "a compiled module"
        return self.tree.absences.reason(f"{path}.py") or self.tree.absences.reason(path)

    def _agreed(self, choices: list[Lookup]) -> Lookup:
        """Overloads aside, a name bound to different things could be any of them."""
        real = [
            c
            for c in choices
            if not (
                isinstance(c, Symbol)
                and any(d.endswith(("overload", ".setter")) for d in c.decorators)
            )
        ]
        distinct = list(dict.fromkeys(real or choices))
        if len(distinct) == 1 and not isinstance(distinct[0], Missing):
            return distinct[0]
        return BOUND

    def _bound(self, module: Module, binding: Node | Imported) -> Lookup:
        if isinstance(binding, Imported):
            found = self._imported(module, binding)
            return found if isinstance(found, Module | Symbol) else BOUND
        symbol = Symbol(module, binding)
        alias = symbol.field("right")
        if binding.type == "assignment" and re.fullmatch(r"[A-Za-z_][\w.]*", alias):
            found = self.follow(module, alias.split("."))
            return found if isinstance(found, Module | Symbol) else symbol
        return symbol

    def _imported(self, module: Module, source: Imported) -> Lookup:
        folder = module.file.path
        for _ in range(source.level):
            folder = posixpath.dirname(folder)
        start = self.at(folder) if source.level else self.top_level(source.parts[0])
        parts = list(source.parts[not source.level :])
        # `from a.b import c` means the module b even if the package a binds a function b.
        while start and parts and (len(parts) > 1 or source.node.type == "import_from_statement"):
            if (inner := self.submodule(start, parts[0])) is None:
                break
            start, parts = inner, parts[1:]
        return self.follow(start, parts) if start else NOT_OURS

    def qualified(self, module: Module, dotted: str) -> str:
        """A name in full, as the module's imports spell it: `cache` gives `functools.cache`."""
        head, dot, rest = dotted.partition(".")
        bound = module.scope.bindings.get(head, [None])[0]
        return ".".join(bound.parts) + dot + rest if isinstance(bound, Imported) else dotted

    def bases(self, cls: Symbol) -> list[Symbol] | None:
        """The base classes; None if one is not ours to see."""
        found = []
        for written in cls.bases:
            if self.qualified(cls.module, written) not in self.tree.packs["python.plain-bases"]:
                base = self.follow(cls.module, written.split("."))
                if not isinstance(base, Symbol) or not base.is_class or base == cls:
                    return None
                found.append(base)
        return found

    def _in_class(self, cls: Symbol, name: str) -> Lookup:
        if not cls.is_class:
            return Open("an attribute of a value")
        if bindings := cls.members.bindings.get(name):
            return self._agreed(
                [BOUND if isinstance(b, Imported) else Symbol(cls.module, b, cls) for b in bindings]
            )
        text = cls.text
        if re.search(rf"\b(?:self|cls)\.{re.escape(name)}\b|[\"']{re.escape(name)}[\"']", text):
            return BOUND
        bases = self.bases(cls)
        is_enum = (
            len(cls.bases) > 0
            and cls.bases[-1].endswith(("Enum", "Flag"))
            and name not in ("name", "value")
        )
        for base in bases or ():
            if not isinstance(inherited := self.member(base, name), Missing):
                return inherited
        is_dynamic = (
            re.search(r"__getattr|setattr\(|__dict__", text)
            or f"{cls.name}.{name} =".encode() in cls.module.file.data
        )
        is_decorated = any(
            not re.match(r"(?:\w+\.)?(?:dataclass|final|unique)\b", d) for d in cls.decorators
        )
        if (bases is None and not is_enum) or is_dynamic or is_decorated or name[:2] == "__":
            return Open("the class may get members from elsewhere")
        return Missing(name, cls)

    def customary(self, name: str) -> Lookup:
        """What a name means where nothing imports it: a package, or what the code imports so."""
        if name not in self._aliases:
            self._aliases[name] = (
                self.resolve([name]) if name in self.packages else self._alias(name)
            )
        return self._aliases[name]

    def is_rare_alias(self, name: str) -> bool:
        return name not in self.packages and self._import_aliases[name.encode()].total() < 3

    @cached_property
    def _import_aliases(self) -> dict[bytes, Counter[bytes]]:
        """For each `import ... as name` in the code, how often each target occurs."""
        found: dict[bytes, Counter[bytes]] = defaultdict(Counter)
        for path in self.tree.paths.files:
            data = self.tree.file(path).data if path.endswith(".py") else b""
            for alias in _IMPORT_AS.finditer(data):
                lead = (
                    data[max(0, alias.start() - 200) : alias.start()].rpartition(b"\n")[2].split()
                )
                source = lead[1:2] if lead[:1] == [b"from"] else []
                # `from a import b as b` re-exports b; it is no short name for it.
                if not (source and alias[1] == alias[2]):
                    found[alias[2]][b".".join([*source, alias[1]])] += 1
        return found

    def _alias(self, name: str) -> Lookup:
        targets = self._import_aliases.get(name.encode(), Counter())
        for target, count in targets.most_common(1):
            if count * 3 >= targets.total() * 2 and not target.startswith(b"."):
                return self._installed(target.decode(errors="replace").split("."))
        return NOT_OURS

    def _installed(self, parts: list[str]) -> Lookup:
        """A build may link a package from elsewhere in the tree into one of our own."""
        found = self.resolve(parts)
        if isinstance(found, Module | Symbol) or found is NOT_OURS:
            return found
        namesakes = self.tree.paths.ending_in(f"{parts[-1]}/__init__.py")
        return (len(namesakes) == 1 and self.at(posixpath.dirname(namesakes[0]))) or found

    def only_definition(self, name: str) -> Symbol | None:
        """The function or class of this name, if there is one alone, at the top of a module."""
        mentions = (
            use
            for use in self.tree.mentions(name)
            if use.before.endswith((b"def ", b"class ", b"struct "))
        )
        found = list(islice((use for use in mentions if not use.file.is_comment(use.offset)), 2))
        if len(found) != 1 or not found[0].file.path.endswith(".py"):
            return None
        symbol = self.member(self.of_file(found[0].file), name)
        return symbol if isinstance(symbol, Symbol) else None
