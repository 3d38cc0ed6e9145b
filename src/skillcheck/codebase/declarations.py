"""Where a type or a function of some name is declared, found without parsing every file."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable
from itertools import islice

from skillcheck.codebase.modules import locate, module_at
from skillcheck.codebase.providers import provider_of
from skillcheck.codebase.reads import remembered
from skillcheck.codebase.source import Definition, Occurrence, SourceFile
from skillcheck.codebase.tree import Tree

_LANGUAGES = {"tsx": "typescript"} | {n: n for n in ("python", "cpp", "rust", "go", "typescript")}
_TYPE_WORDS = frozenset(
    (b"class", b"struct", b"union", b"enum", b"interface", b"trait", b"type", b"using")
) | {b"namespace", b"mod"}
_FUNCTION_WORDS = (b"def ", b"class ", b"fn ", b"func ", b") ", b"function ")
_STATEMENTS = (b"if ", b"if(", b"for ", b"for(", b"while ", b"while(", b"return ", b"(")
# Past these, a name is too common to stand for one thing.
_MOST_DECLARING_FILES = 24
_MOST_FILES_WITH_FUNCTION = 150
_USES_IN_A_FILE = 200
_IMPORTERS_SAMPLED = 150


def language_of(path: str) -> str:
    """Empty for a file that is in none of the languages whose definitions are read."""
    return _LANGUAGES.get(provider_of(path.rpartition("/")[2]) or "", "")


@remembered
def types_named(tree: Tree, name: str) -> list[Definition]:
    """Classes and enums, what extends them, and whatever else a qualifier could mean."""
    found = _declared(tree, name, _may_declare_type)
    return [
        d
        for d in found
        if d.fact.kind in ("class", "enum", "namespace")
        or (d.fact.kind == "variable" and d.owner.kind == "file")
        if "declaration" not in d.fact.traits
    ]


@remembered
def functions_named(tree: Tree, name: str) -> list[Definition]:
    """Python's classes count too, since they are called."""
    if len(tree.paths_with(name)) > _MOST_FILES_WITH_FUNCTION:
        return []
    return [
        d
        for d in _declared(tree, name, _may_declare_function)
        if d.fact.kind in ("function", "macro")
        or (d.fact.kind == "class" and language_of(d.file.path) == "python")
    ]


def _declared(tree: Tree, name: str, is_likely: Callable[[Occurrence], bool]) -> list[Definition]:
    sources = (tree.file(path) for path in tree.paths_with(name) if language_of(path))
    likely = (
        file
        for file in sources
        if _may_bind(file, name)
        if any(
            is_likely(use) and not file.is_comment(use.offset)
            for use in islice(file.mentions(name), _USES_IN_A_FILE)
        )
    )
    files = list(islice(likely, _MOST_DECLARING_FILES + 1))
    return [
        Definition(file, fact, owner)
        for file in (files if len(files) <= _MOST_DECLARING_FILES else ())
        for fact, owner in file.outline.walk()
        if fact.name == name
    ]


def may_declare(file: SourceFile, name: str) -> bool:
    """Whether a line looks like the head of a type or function of this name. Nothing is parsed."""
    uses = islice(file.mentions(name), _USES_IN_A_FILE if _may_bind(file, name) else 0)
    return any(_may_declare_type(use) or _may_declare_function(use) for use in uses)


def _may_bind(file: SourceFile, name: str) -> bool:
    """Python declares by keyword, so one look at a file answers for every name."""
    return not file.path.endswith(".py") or name.encode(errors="replace") in file.python_heads


def _may_declare_type(use: Occurrence) -> bool:
    before, after = use.rest_of_line
    # An export macro may stand between the keyword and the name.
    words = [word for word in before.split() if not word.isupper()]
    if not words:
        return b"Enum(" in after or b"Flag(" in after or after.split()[:1] == [b"struct"]
    if words[0] in (b"}", b"typedef"):
        return after.startswith(b";")
    if words[0] == b"func":  # the receiver of a method
        return before.startswith(b"func (") and b")" not in before
    if words[0].startswith(b"impl") and use.file.path.endswith(".rs"):
        return True
    is_object = words[-1] == b"const" and language_of(use.file.path) == "typescript"
    is_forward = after.startswith(b";") and not use.file.path.endswith(".rs")
    return is_object or (words[-1] in _TYPE_WORDS and not is_forward and before[-1:].isspace())


def _may_declare_function(use: Occurrence) -> bool:
    before, after = use.rest_of_line
    language, words = language_of(use.file.path), before.split()
    if language == "cpp":
        if before.endswith((b"class ", b"struct ")):  # for its constructors
            return True
        return after.lstrip().startswith((b"(", b"<", b"= (")) and _may_follow_type(use, before)
    if before.endswith(_FUNCTION_WORDS) or language != "typescript":
        return before.endswith(_FUNCTION_WORDS) and (language != "python" or b")" not in before)
    is_callable = after.lstrip().startswith((b"(", b"<", b"= (", b"= async"))
    return is_callable and (not words or _may_end_type(words[-1]))


def _may_follow_type(use: Occurrence, before: bytes) -> bool:
    """Calls are far more common than declarations, and each file that may have one is parsed."""
    lead = before.strip() or use.before.rstrip().rpartition(b"\n")[2].strip()
    if not before.strip() and (not lead or lead.startswith((b"//", b"#")) or lead.endswith(b"*/")):
        # A statement is indented and ends in a semicolon; a constructor seldom is both.
        return not (before and use.rest_of_line[1].rstrip().endswith(b";"))
    if lead.endswith(b")"):  # an attribute
        return lead.startswith(b"__") or b" __" in lead or lead.partition(b"(")[0].isupper()
    is_in_statement = b" = " in lead.rpartition(b">")[2] or lead.startswith(_STATEMENTS)
    is_first_member = lead in (b"public:", b"protected:", b"private:")
    return is_first_member or (_may_end_type(lead.split()[-1]) and not is_in_statement)


def _may_end_type(word: bytes) -> bool:
    is_keyword = word in (b"return", b"await", b"else", b"new", b"throw")
    is_fit = word[-1:].isalnum() or word.endswith((b"*", b"&", b">", b"_"))
    return is_fit and not is_keyword and not word.endswith((b"->", b"&&"))


@remembered
def is_borrowed(tree: Tree, name: str) -> bool:
    """Whether some Python here takes a namesake from another project."""
    paths = (path for path in tree.paths_with(name, "import") if path.endswith(".py"))
    for file in map(tree.file, islice(paths, _IMPORTERS_SAMPLED)):
        for use in islice(file.uses(name), 3):
            opening = file.data.rfind(b"from ", max(0, use.offset - 1000), use.offset)
            statement = file.data[opening : use.offset] if opening >= 0 else b""
            words = statement.split()
            is_open = b"\n" not in statement or (b"import (" in statement and b")" not in statement)
            if words[2:3] == [b"import"] and is_open and not words[1].startswith(b"."):
                top = words[1].decode(errors="replace").partition(".")[0]
                if locate(tree, top, file.path) is None:
                    return True
    return False


@remembered
def customary_import(tree: Tree, alias: str) -> tuple[str, int] | None:
    """The module that the code mostly imports under a short name, and how often it was seen to."""
    targets: Counter[str] = Counter()
    paths = (path for path in tree.paths_with(alias, "import as") if path.endswith(".py"))
    for file in map(tree.file, islice(paths, _IMPORTERS_SAMPLED)):
        for use in islice(file.mentions(alias), 5):
            match use.rest_of_line[0].decode(errors="replace").split():
                case ["import", module, "as"]:
                    targets[module] += 1
                # `from a import b as b` exports b again; it is no short name for it.
                case ["from", package, "import", module, "as"] if module != alias:
                    targets[f"{package}.{module}"] += 1
        if targets.total() >= 12:
            break
    for dotted, count in targets.most_common(1):
        if count * 3 >= targets.total() * 2 and (path := _installed(tree, dotted)):
            return path, count
    return None


def _installed(tree: Tree, dotted: str) -> str | None:
    """A build may link a package from elsewhere in the tree into one of our own."""
    if dotted.startswith(".") or locate(tree, dotted.partition(".")[0], "") is None:
        return None
    if path := locate(tree, dotted, ""):
        return path
    namesakes = tree.paths.ending_in(f"{dotted.rpartition('.')[2]}/__init__.py")
    return module_at(tree, posixpath.dirname(namesakes[0])) if len(namesakes) == 1 else None
