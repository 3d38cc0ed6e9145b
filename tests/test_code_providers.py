"""What the providers for code say about a file, and when they call a scope closed."""

from __future__ import annotations

import json
import random
from textwrap import dedent

import pytest

from skillcheck import limits
from skillcheck.codebase.facts import Fact, from_json
from skillcheck.codebase.providers import outline
from skillcheck.errors import Unreadable

SAMPLES = {
    "py": """\
        from ..soil import depth as deep
        from . import *
        import os.path
        try:
            import numpy.linalg as la
        except ImportError:
            la = None
        ROWS = [1,  # north
                "#2"]
        with open("plan") as (plan, spare):
            first = second = 3

        @dataclass(frozen=True)
        class Tree(Plant[int], slots=True):
            kinds: ClassVar[int] = 2
            age: int
            def prune(self, a, /, b: int = 2, *rest: int, hard, **more):
                global PRUNED
                local = self.height = 4
                self.left, other.right = 1, 2
            class Leaf:
                def fall(self):
                    self.fallen = True

        class Season(enum.IntEnum):
            SPRING = 1
        Fruit = Enum("Fruit", ["APPLE", ("PEAR", 5)])
        """,
    "hip": """\
        #include <orchard/soil.h>
        #define ROWS 4 // north
        #define PICK(tree, ...) \\
            tree.pick()
        // #define OLD 1
        namespace orchard::gpu {
        template <class T, class... Rest>
        __global__ void __launch_bounds__(256) water(const T* rows, int = 3, Rest&&... rest) {
          int local;
        }
        class ORCHARD_API Tree : public Plant<int>, soil::Rooted {
         public:
          Tree(int age = 1);
          ORCHARD_DEVICE int height(void) const { return 1; }
          int height(int year);
          int age = 1, rings{2};
          void (*on_fall)(int);
          union { int raw; };
          friend class Gardener;
        };
        void Tree::prune(int, ...) {}
        enum class Season : int { Spring, Summer = 0x10, Autumn, Winter = ROWS, Late };
        constexpr int kDepth = 1 /* metres */ + 2;
        using Row = Tree[4];
        }
        extern "C" { typedef struct { int weight; } crate_t; }
        """,
    "rs": """\
        use soil::{Depth, water::{self, Can as Pail}};
        #[derive(Debug)]
        pub struct Tree<T> { pub age: T }
        enum Season { Spring, Summer = 5, Autumn,
            #[cfg(cold)] Winter, Late }
        trait Grow: Send { fn grow(&self, mut years: u8); }
        impl<T> Grow for Tree<T> { fn grow(&self, years: u8) { const LOCAL: u8 = 1; } }
        const ROWS: u8 = 1 /* north */ + 2;
        mod shed { fn open() {} }
        mod barn { tools!(); }
        macro_rules! pick { () => {} }
        """,
    "go": """\
        package orchard
        const (
            Spring = iota
            Summer
            Rows, Columns = 4, 5
        )
        var width, depth = measure()
        type Tree struct { *soil.Plant; age, rings int }
        type Grower interface { io.Closer; Grow(years int) error }
        func (t *Tree) Prune(a, b int, rest ...string) (cut int) { var local = 1; return }
        """,
    "ts": """\
        import soil, { can as pail } from "./soil";
        export const ROWS = 4, pick = (tree: Tree, count = 2, ...rest) => { const local = 1 };
        const ripe = fruit => true;
        @Planted()
        export class Tree extends Plant<number> implements Grower { age = 1; prune(hard?) {} }
        interface Grower extends Living { grow(years: number): void }
        type Crate = { weight: number };
        enum Season { Spring, Summer = 5, Autumn }
        namespace shed { export function open(a); export function open(a, b) {} }
        """,
}


def read(extension: str, text: str | None = None) -> Fact:
    return outline(f"orchard.{extension}", dedent(text or SAMPLES[extension]).encode())


def at(scope: Fact, path: str) -> Fact:
    for name in path.split("."):
        scope = scope.named(name)[0]
    return scope


def values(scope: Fact) -> dict[str, str | None]:
    return {member.name: member.value for member in scope.members}


def names(scope: Fact) -> list[str]:
    return [member.name for member in scope.members]


@pytest.mark.parametrize("extension", SAMPLES)
def test_a_sample_is_closed_storable_and_without_locals(extension):
    found = read(extension)
    assert found.members and not found.open
    assert from_json(json.loads(json.dumps(found))) == found
    assert "local" not in {fact.name.lower() for fact, _ in found.walk()}


@pytest.mark.parametrize("extension", SAMPLES)
def test_crlf_and_a_byte_order_mark_change_nothing(extension):
    saved = dedent(SAMPLES[extension]).replace("\n", "\r\n").encode("utf-8-sig")
    assert outline(f"orchard.{extension}", saved) == read(extension)


@pytest.mark.parametrize("extension", SAMPLES)
def test_a_damaged_file_still_gives_facts(extension):
    source, chance = dedent(SAMPLES[extension]).encode(), random.Random(1)
    opened = 0
    for _ in range(150):
        cut = chance.randrange(len(source))
        junk = chance.choice([b"", b"(", b"}", b"\xff", b'"', b"::", b"@"])
        found = outline(
            f"a.{extension}", source[:cut] + junk + source[cut + chance.randrange(30) :]
        )
        assert all(fact.line >= 1 for fact, _ in found.walk())
        opened += bool(found.open)
    assert opened > 30


@pytest.mark.parametrize(("extension", "head"), [("cc", "struct A {"), ("rs", "mod a {")])
def test_deep_nesting_is_refused(extension, head):
    with pytest.raises(Unreadable, match="nested more than"):
        read(extension, head * 500 + "};" * 500)


def test_a_long_value_is_cut_but_not_the_list_of_exports():
    listed = str([f"tree{number}" for number in range(1000)])
    found = values(read("py", f"ROWS = {listed}\n__all__ = {listed}"))
    assert found == {"ROWS": listed[: limits.VALUE_CHARACTERS] + "…", "__all__": listed}


def test_python_module():
    found = read("py")
    imports = [(fact.name, fact.value) for fact in found.members if fact.kind == "import"]
    assert imports == [("deep", "..soil.depth"), ("*", "."), ("os", "os"), ("la", "numpy.linalg")]
    assert at(found, "ROWS").value == '[1,\n        "#2"]'
    assert {"plan", "spare", "PRUNED"} < set(names(found))
    assert at(found, "first").value == at(found, "second").value == "3"
    assert at(found, "Season").kind == at(found, "Fruit").kind == "enum"
    assert values(at(found, "Fruit")) == {"APPLE": None, "PEAR": "5"}
    assert at(read("py", 'Fruit = Enum("Fruit", load())'), "Fruit").open


def test_python_class():
    tree = at(read("py"), "Tree")
    assert (tree.line, tree.end_line, tree.bases, tree.open) == (13, 23, ("Plant",), "")
    assert tree.traits == ("@dataclass(frozen=True)",)
    assert names(tree) == ["kinds", "age", "prune", "Leaf", "height", "left"]
    assert "classvar" in at(tree, "kinds").traits and "classvar" not in at(tree, "age").traits
    assert (at(tree, "height").value, at(tree, "height").traits) == ("4", ("instance",))
    assert [(p.name, p.value, *p.traits) for p in at(tree, "prune").members] == [
        ("self", None, "positional-only"),
        ("a", None, "positional-only"),
        ("b", "2"),
        ("rest", None, "variadic"),
        ("hard", None, "keyword-only"),
        ("more", None, "keywords"),
    ]


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("class A(metaclass=M): pass", True),
        ("class A:\n def __getattr__(self, n): pass", True),
        ("class A:\n def f(self): setattr(self, n, 1)", True),
        ("class A:\n def f(self): self.__dict__.update(x)", True),
        ("class A:\n 'No setattr here.'\n def reset_vars(self): pass", False),
    ],
)
def test_python_class_is_open(text, is_open):
    assert bool(at(read("py", text), "A").open) == is_open


HOOK = "T = {'pear': 1}\ndef __getattr__(name):\n "


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("globals()['pear'] = 1", True),
        ("locals().update(x)", True),
        ("pear = 1  # globals()\ndef f(): return locals()", False),
        (HOOK + "if name in T: globals()[name] = 1; return 1\n raise AttributeError", False),
        (HOOK + "if name not in T: raise AttributeError\n return T[name]", False),
        (HOOK + "v = T.get(name)\n if v is None: raise AttributeError\n return v", False),
        (HOOK + "if name == 'pear': return 1\n raise AttributeError", False),
        (HOOK + "if name in T: return 1\n return getattr(soil, name)", True),
        (HOOK + "if name.startswith('p'): return 1\n raise AttributeError", True),
        (HOOK + "if name in T: return 1\n raise AttributeError\nT.update(more)", True),
    ],
)
def test_python_module_is_open(text, is_open):
    found = read("py", text)
    assert (bool(found.open), "pear" in names(found)) == (is_open, not is_open)


@pytest.mark.parametrize(
    ("body", "is_transparent"),
    [
        ("f.seen = True\n return f", True),
        ("@wraps(f)\n def w(*a, **k): return f(*a, **k)\n return w", True),
        ("def d(g):\n  def w(*a, **k): return g(*a, **k)\n  return w\n return d", True),
        ("f = jit(f)\n return f", False),
        ("if fast: return jit(f)\n return f", False),
        ("def w(*a, **k): return f(1, *a, **k)\n return w", False),
        ("def w(*a, dry=False, **k): return f(*a, **k)\n return w", False),
        ("def w(*a, **k): k.pop('dry'); return f(*a, **k)\n return w", False),
        ("def w(*a, **k): k['dry'] = 1; return f(*a, **k)\n return w", False),
        ("@jit\n def w(*a, **k): return f(*a, **k)\n return w", False),
    ],
)
def test_python_transparent_decorator(body, is_transparent):
    traits = at(read("py", f"def timed(f):\n {body}"), "timed").traits
    assert ("transparent" in traits) == is_transparent


def test_cpp_file():
    found = read("hip")
    assert names(found) == ["orchard/soil.h", "ROWS", "PICK", "orchard", "crate_t"]
    assert at(found, "ROWS").value == "4"
    pick = at(found, "PICK")
    assert (names(pick), pick.end_line, pick.traits) == (["tree", ""], 4, ("function-like",))
    assert (names(at(found, "crate_t")), at(found, "crate_t").open) == (["weight"], "")
    assert at(found, "orchard.gpu.kDepth").value == "1 + 2"
    assert at(found, "orchard.gpu.Row").open


def test_cpp_kernel():
    water = at(read("hip"), "orchard.gpu.water")
    assert (water.line, water.end_line) == (7, 10)
    assert [(p.name, p.value, *p.traits) for p in water.members] == [
        ("rows", None, "type:const T*"),
        ("", "3", "type:int"),
        ("rest", None, "type:Rest&&...", "variadic"),
    ]


def test_cpp_class():
    tree, outside = at(read("hip"), "orchard.gpu").named("Tree")
    assert (tree.bases, tree.open) == (("Plant", "soil::Rooted"), "")
    assert names(tree) == ["Tree", "height", "height", "age", "rings", "on_fall", "raw"]
    overloads = [(names(fact), fact.traits) for fact in tree.named("height")]
    assert overloads == [([], ()), (["year"], ("declaration",))]
    assert (at(tree, "age").value, at(tree, "rings").value) == ("1", "{2}")
    assert at(tree, "on_fall").kind == "variable"
    assert outside.open and outside.traits == ("extension",)
    assert at(outside, "prune").members[-1].traits == ("variadic",)


def test_cpp_enum_counts_only_while_it_is_certain():
    season = at(read("hip"), "orchard.gpu.Season")
    assert season.traits == ("scoped",)
    assert list(values(season).values()) == ["0", "0x10", "17", "ROWS", None]
    guarded = read("h", "enum { A,\n#if COLD\nB,\n#endif\nC, D = 7, E };").members[0]
    assert (guarded.name, guarded.traits) == ("", ())
    assert list(values(guarded).values()) == ["0", None, None, "7", None]


@pytest.mark.parametrize(
    "text",
    [
        "struct A { FIELD(x); };",
        "struct A { FIELDS(x, y) int z; };",
        "struct A { FIELDS; };",
        "struct A { FIELDS\n int z; };",
        'struct A {\n#include "fields.inc"\n};',
        "struct A { {% for f in fields %} int z; {% endfor %} };",
        "template <class T> struct A : T {};",
        "enum A { SEASONS(X) };",
        "#define SEASONS B, C\nenum A { SEASONS };",
        "void A(int a\n#if COLD\n, int b\n#endif\n);",
    ],
)
def test_cpp_scope_is_open(text):
    assert at(read("h", text), "A").open


def test_cpp_branches_that_each_open_a_block():
    found = read("h", "#if COLD\nvoid a(int x) {\n#else\nvoid a() {\n#endif\n}\nint b;")
    assert names(found) == ["a", "b"]


def test_cpp_definitions_survive_an_error():
    found = read("h", "namespace orchard {\nint rows = 4;\nvoid water(int a) {}\n")
    assert found.open
    assert {"rows", "water"} <= {fact.name for fact, _ in found.walk()}


def test_rust():
    found = read("rs")
    assert sorted(f.name for f in found.members if f.kind == "import") == ["Depth", "Pail", "water"]
    tree, impl = found.named("Tree")
    assert (tree.line, tree.traits, names(tree)) == (2, ("@derive(Debug)", "partial"), ["age"])
    assert tree.open and impl.open
    assert (impl.traits, impl.bases) == (("extension",), ("Grow",))
    assert names(at(impl, "grow")) == names(at(found, "Grow.grow")) == ["self", "years"]
    assert list(values(at(found, "Season")).values()) == ["0", "5", "6", None, None]
    assert at(found, "ROWS").value == "1 + 2"
    assert at(found, "barn").open and not at(found, "shed").open
    assert at(found, "pick").kind == "macro"


def test_go():
    found = read("go")
    variables = {f.name: f.value for f in found.members if f.kind == "variable"}
    assert list(variables) == ["Spring", "Summer", "Rows", "Columns", "width", "depth"]
    assert list(variables.values()) == ["iota", None, "4", "5", None, None]
    tree, methods = found.named("Tree")
    assert tree.open and (tree.bases, names(tree)) == (("soil.Plant",), ["Plant", "age", "rings"])
    assert (methods.traits, names(at(methods, "Prune"))) == (("extension",), ["a", "b", "rest"])
    assert at(methods, "Prune.rest").traits == ("variadic",)
    grower = at(found, "Grower")
    assert (grower.bases, grower.open, names(grower)) == (("io.Closer",), "", ["Grow"])


@pytest.mark.parametrize("extension", ["ts", "tsx"])
def test_typescript(extension):
    found = read(extension, SAMPLES["ts"])
    assert (at(found, "pail").kind, at(found, "pail").value) == ("import", '"./soil"')
    assert (at(found, "ROWS").value, at(found, "ROWS").traits) == ("4", ("exported",))
    assert values(at(found, "pick")) == {"tree": None, "count": "2", "rest": None}
    assert (at(found, "ripe").kind, names(at(found, "ripe"))) == ("function", ["fruit"])
    tree = at(found, "Tree")
    assert (tree.line, tree.bases, names(tree)) == (4, ("Plant", "Grower"), ["age", "prune"])
    assert tree.traits == ("@Planted()", "exported", "partial")
    assert at(found, "Grower").open and at(found, "Grower.grow").traits == ("declaration",)
    assert names(at(found, "Crate")) == ["weight"]
    assert values(at(found, "Season")) == {"Spring": "0", "Summer": "5", "Autumn": "6"}
    assert [names(fact) for fact in at(found, "shed").members] == [["a"], ["a", "b"]]


def test_javascript():
    found = read("jsx", "export function Row(props) { return <li>{props.name}</li> }")
    assert (names(at(found, "Row")), found.open) == (["props"], "")
    assert read("js", "module.exports = { rows: 4 }").open
