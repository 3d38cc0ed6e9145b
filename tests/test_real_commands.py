"""Each command is run by its real tool. It must be reported if, and only if, it fails there."""

import os
import shutil
import subprocess
import sysconfig

import pytest

import skillcheck

SEARCH_PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
OFFLINE = {
    "UV_OFFLINE": "1",
    "UV_PYTHON_DOWNLOADS": "never",
    "CARGO_NET_OFFLINE": "true",
    "npm_config_update_notifier": "false",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}


@pytest.fixture
def agree(repo):
    """Takes a project's files, the commands that work in it, and those that are broken."""

    def check(files, working, broken):
        commands = [*working, *broken]
        fences = "".join(f"## Step\n\n```bash\n{command}\n```\n\n" for command in commands)
        repo.commit({**files, "AGENTS.md": fences})
        findings = skillcheck.verify().findings
        reported = {commands[(finding.line - 1) // 6] for finding in findings}
        assert reported == set(broken)
        assert {command for command in commands if _fails(command)} == set(broken)

    return check


def _fails(command):
    environment = {**os.environ, **OFFLINE, "PATH": SEARCH_PATH}
    done = subprocess.run(["bash", "-c", command], env=environment, capture_output=True)
    assert done.returncode != 127, done.stderr
    return done.returncode != 0


def needs(tool):
    """CI installs every tool, so there nothing is skipped."""
    is_missing = shutil.which(tool, path=SEARCH_PATH) is None and "CI" not in os.environ
    return pytest.mark.skipif(is_missing, reason=f"{tool} is not installed")


SHED = """\
import argparse

def add_rows(target):
    target.add_argument_group("rows").add_argument("--rows", type=int)

def common():
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--season")
    return parser

class ShedParser(argparse.ArgumentParser):
    def __init__(self):
        super().__init__(allow_abbrev=False)
        self.add_argument("--dry-run", action="store_true")

class Settings:
    @staticmethod
    def fill(parser):
        parser.add_argument("--depth")
        return parser
"""
PRESS = """\
import argparse as ap
import sys
import shed
from shed import Settings, add_rows

KINDS = ["cider", "perry"]

def build():
    parser = Settings.fill(ap.ArgumentParser(parents=[shed.common()]))
    add_rows(target=parser)
    option = parser.add_argument
    option("-k", "--kind", choices=KINDS)
    option("--filter", action=ap.BooleanOptionalAction)
    commands = parser.add_subparsers()
    command = commands.add_parser("squeeze", aliases=["sq"])
    command.add_argument("--force")
    command = commands.add_parser("rinse")
    command.add_argument("vat", choices=("north", "south"))
    return parser

def main(argv=None):
    build().parse_args(argv)

if __name__ == "__main__":
    main(sys.argv[1:])
"""
PLAIN = "import argparse, sys\nparser = argparse.ArgumentParser()\n"


def test_argparse(agree):
    files = {
        "shed.py": SHED,
        "press.py": PRESS,
        "spray.py": "from shed import ShedParser\nShedParser().parse_args()\n",
        "looped.py": PLAIN + "for n in 'ab':\n  parser.add_argument(f'--{n}')\nparser.parse_args()",
        "peeks.py": PLAIN + "if '--raw' in sys.argv:\n    sys.exit()\nparser.parse_args()",
        "strips.py": PLAIN + "sys.argv.remove('--raw')\nparser.parse_args()",
        "later.py": PLAIN + "parser.parse_args(sys.argv[2:])",
        "mapped.py": PLAIN + "[*map(parser.add_argument, ['--raw'])]\nparser.parse_args()",
        "hooked.py": PLAIN + "def add():\n  parser.add_argument('--raw')\n[add][0]()\n"
        "parser.parse_args()",
        "rest.py": PLAIN + "parser.add_argument('x', nargs='...')\nparser.parse_args()",
        "orchard/__init__.py": "",
        "orchard/__main__.py": PLAIN + "parser.add_argument('--fast')\nparser.parse_args()",
    }
    working = [
        "python press.py --rows 2 --season late --depth=3 --no-filter -kcider",
        "python -W ignore press.py --ki perry --season rinse sq --force -1",
        "python press.py rinse north",
        "python press.py -h",
        "python spray.py --dry-run",
        "python looped.py --a 1",
        *(f"python {name}.py --raw" for name in ("peeks", "strips", "later")),
        *(f"python {name}.py --raw 1" for name in ("mapped", "hooked")),
        "python rest.py run --raw",
        "python -m orchard --fast 1",
        "python -c 'import orchard' --raw",
    ]
    broken = [
        "python press.py --columns 2",
        "python press.py -z",
        "python press.py --kind=mead",
        "python press.py --rows 2 bottle",
        "python press.py rinse east",
        "python press.py rinse north --force 2",
        "python spray.py --dry",
        "python -m orchard --slow",
        "python -m orchard.scales",
    ]
    agree(files, working, broken)


GROVE = """\
import click
from pruning import prune

@click.group()
@click.option("-v", "--verbose", count=True)
@click.version_option("1")
def cli(verbose): ...

@cli.command(help="Show every tree.", name="trees")
@click.option("--ripe/--unripe")
@click.option("--kind", type=click.Choice(["apple", "pear"]))
def show_all(ripe, kind): ...

@cli.command
def graft_stock(): ...

@cli.command(context_settings={"ignore_unknown_options": True})
@click.argument("rest", nargs=-1)
def forward(rest): ...

cli.add_command(prune)
cli()
"""


def test_click(agree):
    pruning = 'import click\n@click.command()\n@click.option("--hard")\ndef prune(hard): ...\n'
    working = ["-vv trees --unripe --kind pear", "--version", "graft-stock", "forward --any"]
    broken = ["show-all", "trees --rip", "trees --kind plum", "prune --soft"]
    agree(
        {"grove.py": GROVE, "pruning.py": pruning},
        [f"python grove.py {words}" for words in [*working, "prune --hard 1"]],
        [f"python grove.py {words}" for words in broken],
    )


def test_shell_scripts(agree):
    files = {
        "bottle.sh": "while [ $# -gt 0 ]; do\n case $1 in\n --still|--skip-*|--size=*) ;;\n"
        " --label) shift ;;\n *) exit 1 ;;\n esac\n shift\ndone\n",
        "mow.sh": 'while getopts "vr:" o; do case $o in v|r) ;; *) exit 2 ;; esac; done\n',
        "first.sh": "case $1 in run|--fast) ;; *) exit 1 ;; esac\n",
        "tasks.sh": 'task="${1:-help}"\nshift\ncase "$task" in\n pick|wash-*) echo "$@" ;;\n'
        " *) exit 1 ;;\nesac\n",
    }
    working = [
        *("bash bottle.sh --skip-pears --size=2 --label --odd", "bash mow.sh -vr3 north -z"),
        *("bash first.sh run --odd", "bash tasks.sh pick --odd", "bash tasks.sh wash-pears"),
    ]
    broken = [
        *("bash bottle.sh --still --sparkling", "bash mow.sh -v -z"),
        *("bash first.sh --slow", "bash tasks.sh peel"),
    ]
    agree(files, working, broken)


def test_pytest(agree):
    files = {
        "pytest.ini": "[pytest]\nmarkers =\n    crop: slow to grow\n",
        "test_crop.py": "import pytest\nclass Base:\n    def test_shared(self): ...\n"
        "class TestRow(Base): ...\nclass TestVat:\n"
        "    @pytest.mark.crop(variety='russet')\n    def test_depth(self): ...\n",
    }
    working = [
        "pytest -qm \"crop(variety='russet')\"",
        "python -m pytest test_crop.py::TestRow::test_shared test_crop.py::TestVat::test_depth",
    ]
    agree(files, working, ["pytest -m slow", "pytest test_crop.py::TestVat::test_width"])


@needs("make")
def test_make(agree):
    files = {
        "Makefile": "include mk/drinks.mk\nFRUIT = apple\n$(addprefix pick-,$(FRUIT)) wash-all:\n"
        "\t@true\npeel-%:\n\t@true\n",
        "mk/drinks.mk": "cider:\n\t@true\n",
        "cellar.rules": "rack:\n\t@true\n",
        "shop/Makefile": "sell:\n\t@true\n",
        "label.sh": "true\n",
    }
    working = [
        *("make -j 2 cider pick-apple peel-pear", "make -W rack cider", "make label mk"),
        *("make -sf cellar.rules rack", "make -C shop sell", "make FRUIT=fig pick-fig"),
    ]
    broken = ["make pick-pear", "make -f cellar.rules juice", "cd shop && make wash-all"]
    agree(files, working, broken)


@needs("just")
def test_just(agree):
    files = {
        "justfile": "import 'more.just'\nmod shop\nalias p := pick\npick:\n  true\n"
        "press kind:\n  true\n",
        "more.just": "wash:\n  true\n",
        "shop/mod.just": "sell:\n  true\n",
    }
    working = ["just pick wash", "just p", "just press perry", "just shop::sell", "just shop sell"]
    agree(files, [*working, "just --list"], ["just pick peel", "just shop buy"])


@needs("npm")
def test_npm(agree):
    files = {
        "package.json": '{"workspaces": ["rows/*"], "scripts": {"sort": "true"}}',
        "rows/north/package.json": '{"name": "@orchard/north", "scripts": {"water": "true"}}',
    }
    working = [
        *("npm run env", "npm run sort -- --workspace odd", "npm run mulch --if-present"),
        *("npm run water -w rows/north", "npm --prefix rows/north run water"),
    ]
    broken = ["npm test", "npm run sort --workspace=@orchard/north", "npm run water -w south"]
    agree(files, working, broken)


@needs("npm")
def test_npm_with_many_workspaces(agree):
    files = {f"rows/row{n:02}/package.json": f'{{"name": "row{n:02}"}}' for n in range(60)}
    files["package.json"] = '{"workspaces": ["rows/*"]}'
    files["rows/row60/package.json"] = '{"name": "row60", "scripts": {"water": "true"}}'
    agree(files, ["npm run water -w row60"], ["npm run uproot -w row60", "npm run water -w row59"])


@needs("cargo")
def test_cargo(agree):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["cider"]\n',
        "cider/Cargo.toml": '[package]\nname = "orchard-cli"\nversion = "0.1.0"\n'
        "[features]\nfizz = []\n",
        "cider/src/main.rs": "fn main() {}\n",
        "cider/examples/pour.rs": "fn main() {}\n",
    }
    working = ["cargo check -p orchard-cli --bin orchard-cli --example pour --features fizz"]
    broken = [f"cargo check {words}" for words in ("-p cider", "--bin vat", "-F fizz,still")]
    agree(files, working, broken)


@needs("cmake")
def test_cmake(agree):
    files = {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(orchard NONE)\n"
        "add_subdirectory(press)\n",
        "press/CMakeLists.txt": "add_custom_target(press_docs)\n",
        "CMakePresets.json": '{"version": 3, "configurePresets": '
        '[{"name": "quick", "binaryDir": "build"}]}',
    }
    working = ["cmake --preset quick", "cmake --build build --target press_docs all"]
    agree(files, working, ["cmake --preset slow", "cmake --build build -t press_bench"])


@needs("uv")
def test_uv(agree):
    files = {
        "pyproject.toml": '[project]\nname = "orchard"\nversion = "1"\n'
        "[project.optional-dependencies]\nbar_charts = []\ndev = []\n"
        "[dependency-groups]\nlint = []\n",
        "rota.py": PLAIN + "parser.add_argument('--group')\nparser.parse_args()",
    }
    working = ["uv run --extra bar-charts --group lint python rota.py --group pickers"]
    broken = [
        *("uv sync --extra lint", "uv sync --group dev"),
        *("uv run --no-sync rota.py --crew 2", "uv run -m rota --shift 2"),
    ]
    agree(files, working, broken)
