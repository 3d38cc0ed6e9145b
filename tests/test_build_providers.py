"""Build files and scripts as facts, held against make, just and bash themselves."""

import json
import random
import subprocess
import sysconfig
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from skillcheck.codebase.facts import from_json
from skillcheck.codebase.providers import outline
from skillcheck.packs import load_packs

JUST = Path(sysconfig.get_path("scripts"), "just")

SAMPLES = {
    "Dockerfile": """\
ARG ROCM=6.4
FROM --platform=linux/amd64 orchard.invalid:5000/base:${ROCM} AS build
ENV JOBS=4 \\
    # why
    NAME="two words"
RUN <<EOF
FROM nothing
EOF
from build as test
ENV OLD a b
ARG TOKEN
EXPOSE 8080/tcp
""",
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
project(orchard VERSION 1.2 LANGUAGES NONE)
option(FAST "Go (fast) # now" ON)
OPTION(SLOW [=[a ) b]=])
set(ARCHS gfx942 gfx950 CACHE STRING "")
set(ROWS 8)
#[[
add_custom_target(hidden) ]]
function(plant tree)
  set(inner 1)
endfunction()
if((FAST) OR SLOW)
  add_custom_target(press
    COMMAND echo -Dx="a ) b")
endif()
""",
    "Makefile": """\
FRUIT := apple \\
  pear # two
FRUIT += plum
OBJECTS = $(FRUIT:%=%.o)
export JOBS ?= 4
define HELP
hidden: text
endef
.PHONY: bare pick
pick press: ; @:
\t@echo inner: x

ifdef CI
$(addprefix test-,$(FRUIT)) $(OBJECTS):
else
$(foreach f,$(FRUIT),peel-$f) $(patsubst a%,A%,$(addsuffix s,${FRUIT})):
endif
\t@:
docs-%: ; @:
lint\\:all ./local:: ; @:
only-variable: X = 1
$(info reading)
""",
    "justfile": """\
set shell := ["sh", "-c"]
export ROWS := '8'
notes := '''
hidden:
'''
alias p := pick

# inner: no
[group('a: b')]
@pick tree='a:b' $when=(ROWS + "x") *rest: press
    echo "it's {{tree}}"

    echo done
press:
    echo (
set:
""",
    "pick.sh": """\
ROWS=8
export NAME="two words" HERE=$PWD
log() { echo "$@"; }
usage() {
  log usage
  exit 2
}
while [[ $# -gt 0 ]]; do
  case "$1" in
    -v|--still) shift ;;
    --rows) ROWS="$2"; shift 2 ;;
    --skip-*) shift ;;
    --name=*) shift ;;
    *) usage ;;
  esac
done
""",
}


def facts(name, text=None):
    return outline(name, (SAMPLES[name] if text is None else text).encode())


def rows(scope):
    return [(fact.kind, fact.name, fact.value, fact.line, fact.end_line) for fact in scope.members]


def works(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=60).returncode == 0


def listed(scope, kind, candidates):
    patterns = [fact.name.replace("%", "*") for fact in scope.members if fact.kind == kind]
    return {name for name in candidates if any(fnmatchcase(name, p) for p in patterns)}


def test_dockerfile():
    assert rows(facts("Dockerfile")) == [
        ("option", "ROCM", "6.4", 1, 1),
        ("dependency", "orchard.invalid:5000/base", "6.4", 2, 2),
        ("target", "build", None, 2, 2),
        ("variable", "JOBS", "4", 3, 5),
        ("variable", "NAME", '"two words"', 3, 5),
        ("target", "test", None, 9, 9),
        ("variable", "OLD", '"a b"', 10, 10),
        ("option", "TOKEN", None, 11, 11),
        ("key", "EXPOSE", "8080", 12, 12),
    ]


def test_cmake():
    assert rows(facts("CMakeLists.txt")) == [
        ("dependency", "cmake", "3.16", 1, 1),
        ("key", "project", '"orchard"', 2, 2),
        ("option", "FAST", "ON", 3, 3),
        ("option", "SLOW", "OFF", 4, 4),
        ("option", "ARCHS", '["gfx942", "gfx950"]', 5, 5),
        ("variable", "ROWS", "8", 6, 6),
        ("function", "plant", None, 9, 11),
        ("target", "press", None, 13, 14),
    ]


def test_a_target_named_after_the_project_is_listed_but_proves_no_absence():
    file = facts("a.cmake", "project(orchard)\nadd_library(${PROJECT_NAME}_core a.c)")
    assert file.named("orchard_core")
    assert file.open


def test_make_lists_what_make_builds(tmp_path):
    (tmp_path / "Makefile").write_text(SAMPLES["Makefile"])
    good = {"pick", "press", "bare", "test-plum", "pear.o", "peel-apple", "Apples", "pears"}
    good |= {"docs-html", "lint:all", "local"}
    names = good | {"hidden", "inner", "only-variable", "apples", "test-two", "FRUIT"}
    built = {n for n in names if any(works(tmp_path, "make", ci, n) for ci in ("CI=1", "CI="))}
    assert listed(facts("Makefile"), "target", names) == built == good
    assert ("variable", "FRUIT", '"apple pear"', 1, 2) in rows(facts("Makefile"))
    assert ("target", "press", None, 10, 11) in rows(facts("Makefile"))


@pytest.mark.parametrize(
    "text",
    [
        "$(eval pick: ; @:)",
        "X := $(eval pick: ; @:)",
        ".DEFAULT: ; @:",
        "%: ; @:",
        "$(shell echo pick): ; @:",
        "T != echo pick\n$(T): ; @:",
        "RULE = pick: ; @:\n$(RULE)",
        "define R\n$1: ; @:\nendef\n$(call R,pick)",
        "T = pick\nifdef NEVER\nT = press\nendif\n$(T): ; @:",
        "override T = pick\nT = press\n$(T): ; @:",
        "T = press\n$(shell echo T) = pick\n$(T): ; @:",
        ".PHONY: $(subst x,i,pxck)",
        "$(MAKECMDGOALS): ; @:",
    ],
)
def test_a_makefile_that_hides_a_target_is_open(tmp_path, text):
    (tmp_path / "Makefile").write_text(text + "\n")
    assert works(tmp_path, "make", "pick")
    assert facts("Makefile", text).open


def test_just_lists_what_just_runs(tmp_path):
    (tmp_path / "justfile").write_text(SAMPLES["justfile"])
    names = {"pick", "p", "press", "set", "hidden", "inner", "echo", "ROWS"}
    ran = {name for name in names if works(tmp_path, JUST, "--dry-run", name)}
    assert listed(facts("justfile"), "target", names) == ran == {"pick", "p", "press", "set"}
    (pick,) = facts("justfile").named("pick")
    assert (pick.line, pick.end_line) == (10, 13)
    assert [(p.name, p.value, p.traits) for p in pick.members] == [
        ("tree", '"a:b"', ()),
        ("when", '(ROWS + "x")', ()),
        ("rest", None, ("variadic", "optional")),
    ]


def test_a_justfile_that_falls_back_is_open(tmp_path):
    (tmp_path / "justfile").write_text("pick:\n")
    (tmp_path / "row").mkdir()
    for text, falls_back in (("set fallback\n", True), ("set fallback := false\n", False)):
        (tmp_path / "row/justfile").write_text(text + "press:\n")
        assert works(tmp_path / "row", JUST, "pick") == falls_back
        assert bool(facts("justfile", text).open) == falls_back


@pytest.mark.parametrize(
    ("name", "text", "bases"),
    [
        ("Makefile", "D = mk\n-include $(D)/a.mk b.mk", ("mk/a.mk", "b.mk")),
        ("justfile", "import? 'a.just'\nmod tools", ("a.just",)),
        ("CMakeLists.txt", "add_subdirectory(src out)\nfind_package(hip 6)", ("src", "hip")),
    ],
)
def test_what_a_file_includes_is_a_base(name, text, bases):
    assert (facts(name, text).bases, facts(name, text).open) == (bases, "")


def program(text):
    (fact,) = facts("pick.sh", text).named("")
    return fact


def test_shell():
    assert rows(facts("pick.sh"))[1:] == [
        ("variable", "ROWS", "8", 1, 1),
        ("variable", "NAME", '"two words"', 2, 2),
        ("variable", "HERE", None, 2, 2),
        ("function", "log", None, 3, 3),
        ("function", "usage", None, 4, 7),
    ]
    assert {option.name: option.traits for option in program(None).members} == {
        "-v": (),
        "--still": (),
        "--rows": ("takes-value",),
        "--skip-*": ("pattern",),
        "--name=*": ("pattern", "takes-value"),
    }


def loop(arms="", before=""):
    return f'while [ $# -gt 0 ]; do {before}\ncase "$1" in\n-v) ;;\n{arms}\nesac; shift; done\n'


STRICT = loop("*) exit 1 ;;")


@pytest.mark.parametrize(
    "text",
    [
        SAMPLES["pick.sh"],
        STRICT,
        loop('-*) echo "no $1" >&2; exit 1 ;;\n*) name=$1 ;;'),
        loop("*) exit 1 ;;", "key=$1").replace('"$1" in', "$key in"),
        f'parse() {{\n{STRICT}}}\nmain() {{ parse "$@"; }}\nmain "$@"',
        'for a in "$@"; do case $a in -v|"--still") ;; *) exit 1 ;; esac; done',
        "for a; do case $a in -v) ;; *) exit 1 ;; esac; done",
        'while getopts ":vq" o; do case $o in v|q) ;; \\?) exit 1 ;; esac; done',
        "while getopts vq o; do case $o in v|q) ;; *) exit 1 ;; esac; done",
    ],
)
def test_a_closed_script_lists_what_bash_accepts(tmp_path, text):
    (tmp_path / "pick.sh").write_text(text)
    options = {"-v", "-q", "-z", "--still", "--skip-tests", "--name=x", "--odd"}
    accepted = {option for option in options if works(tmp_path, "bash", "pick.sh", option)}
    assert not program(text).open
    assert listed(program(text), "option", options) == accepted


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("echo", "--odd"),
        (loop(), "--odd"),
        (loop("*) rest+=($1) ;;"), "--odd"),
        (loop("*) [ -n $1 ] && break; exit 1 ;;"), "--odd"),
        (loop("*) (exit 1) ;;"), "--odd"),
        (loop("--*) ;;\n*) exit 1 ;;"), "--odd"),
        (loop('--) echo "$@"; break ;;\n*) exit 1 ;;'), "-- --odd"),
        (loop("run) echo $2; shift ;;\n*) exit 1 ;;"), "run --odd"),
        (loop("-a) while shift; do :; done; exit ;;\n*) exit 1 ;;"), "-a x --odd"),
        ("F=--odd\n" + loop("$F) ;;\n*) exit 1 ;;"), "--odd"),
        (loop("*) exit 1 ;;", '[ "$1" = --odd ] && exit'), "--odd"),
        ('[ "$1" = --odd ] && exit\n' + STRICT, "--odd"),
        ("for a; do [ $a = --odd ] && exit; done\n" + STRICT, "--odd"),
        ("shift\n" + STRICT, "--odd"),
        ("eval shift\n" + STRICT, "--odd"),
        (f"if false; then\n{STRICT}fi", "--odd"),
        (f"unused() {{\n{STRICT}}}", "--odd"),
        ("while getopts :v o; do :; done", "-z"),
        ("while getopts v-: o; do case $o in -) ;; *) exit 1 ;; esac; done", "--odd"),
        ('while getopts v o; do :; done; echo "${@:2}"', "run --odd"),
    ],
)
def test_a_script_that_accepts_an_unlisted_option_is_open(tmp_path, text, arguments):
    (tmp_path / "pick.sh").write_text(text)
    assert works(tmp_path, "bash", "pick.sh", *arguments.split())
    assert program(text).open


DOUBLING = "A0 = x\n" + "".join(f"A{n + 1} = $(A{n}) $(A{n})\n" for n in range(40)) + "$(A40):"
OPEN = [
    ("Makefile", DOUBLING, "too much"),
    ("Makefile", "A = $(A)\n$(A):", "nested"),
    ("Makefile", "T = a\ninclude b.mk\n$(T):", "computed"),
    ("Makefile", "T ?= a\n$(T):", "computed"),
    ("Makefile", "ifdef A\n", "well formed"),
    ("CMakeLists.txt", "orchard_test(pick)", "orchard_test"),
    ("CMakeLists.txt", "cmake_language(CALL a)", "cmake_language"),
    ("CMakeLists.txt", "add_library(${name} a.c)", "computed"),
    ("CMakeLists.txt", "add_library(a", "well formed"),
    ("justfile", "what is this", "line 1"),
    ("Dockerfile", "FROM $BASE", "computed"),
    ("Dockerfile", "FROM a\nRUN <<EOF\n", "well formed"),
    ("a.sh", "source lib.sh", "elsewhere"),
]


@pytest.mark.parametrize(("name", "text", "reason"), OPEN, ids=range(len(OPEN)))
def test_what_is_not_understood_is_open(name, text, reason):
    assert reason in facts(name, text).open


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sound_file_is_closed_however_it_is_saved(name):
    assert not facts(name).open
    assert facts(name, "\ufeff" + SAMPLES[name].replace("\n", "\r\n")) == facts(name)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_still_gives_a_fact_that_can_be_stored(name):
    chance = random.Random(name)
    for _ in range(150):
        damaged = bytearray(SAMPLES[name].encode())
        for _ in range(3):
            start = chance.randrange(len(damaged))
            damaged[start : start + chance.randrange(9)] = [chance.choice(b"\"'(){}:$=\\\n #\xff")]
        fact = outline(name, bytes(damaged))
        assert from_json(json.loads(json.dumps(fact))) == fact


def test_each_gpu_has_one_target_and_each_target_one_architecture():
    packs = load_packs()
    architectures = dict(entry.split(":") for entry in packs["targets.architectures"])
    targets = dict(entry.split(":")[::-1] for entry in packs["targets.products"])
    assert len(architectures) == len(packs["targets.architectures"])
    assert len(targets) == len(packs["targets.products"])
    without_family = {target for target in targets.values() if target not in architectures}
    assert without_family == {"gfx803", "gfx900", "gfx906", "gfx1250"}  # GCN, and no source yet
    assert architectures[targets["MI300X"]] == "CDNA3"
