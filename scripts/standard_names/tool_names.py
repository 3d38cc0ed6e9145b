"""The names of CMake, the shell and git, from their help and manual pages."""

import itertools
import re
from collections.abc import Iterator

from groups import Group, manual, public, run, version

PLACEHOLDERS = {
    "<LANG>": ("C", "CXX", "CUDA", "HIP"),
    "<CONFIG>": ("DEBUG", "RELEASE", "RELWITHDEBINFO", "MINSIZEREL"),
}
# Those of one IDE, mobile platform or rare language.
OBSCURE = re.compile(
    r"(^|_)(VS|XCODE|ANDROID|IOS|GHS|ECLIPSE|CODEBLOCKS|CODELITE|ISPC|Swift|Fortran|WATCOM|DOTNET"
    r"|FASTBUILD|AUTO(MOC|UIC|RCC|GEN)|CTEST)(_|$)"
)


def cmake() -> Iterator[Group]:
    def listed(kind: str) -> list[str]:
        return run("cmake", f"--help-{kind}-list").split()

    names = [*listed("command"), *listed("variable"), *listed("property"), *listed("module")]
    environment = run("cmake", "--help-manual", "cmake-env-variables")
    names += re.findall(r"^([A-Z][\w<>]+)\n-+$", environment, re.M)
    for module in ("FetchContent", "ExternalProject", "GNUInstallDirs", "CTest"):
        page = run("cmake", "--help-module", module)
        names += re.findall(r"^ *\.\. (?:command|variable):: (\w+)", page, re.M)
    yield Group(
        "CMake",
        f"CMake {version('cmake', '--version')}: its commands, variables, properties and modules",
        public(full for name in names if not OBSCURE.search(name) for full in _expanded(name)),
    )


def _expanded(name: str) -> Iterator[str]:
    pieces = (PLACEHOLDERS.get(piece, (piece,)) for piece in re.split(r"(<\w+>)", name))
    return map("".join, itertools.product(*pieces))


def shell() -> Iterator[Group]:
    variables = manual("bash.1").partition(".SS Shell Variables")[2].partition(".SS Arrays")[0]
    builtins = run("bash", "-c", "compgen -b -k").split()
    yield Group(
        "the shell",
        f"Bash {version('bash', '--version')}: compgen -b -k, and Shell Variables in bash(1)",
        set(filter(str.isidentifier, builtins))
        | set(re.findall(r"^\.TP\n\.B ([A-Z][A-Z_0-9]+)$", variables, re.M)),
    )
    yield Group(
        "the system",
        "environ(7) of the Linux man-pages",
        set(re.findall(r"^\.TP\n\.B ([A-Z][A-Z_]+)$", manual("environ.7"), re.M)),
    )


def git() -> Iterator[Group]:
    pages = "".join(map(manual, ("git.1", "git-config.1", "gitrevisions.7")))
    yield Group(
        "git",
        f"git {version('git', '--version')}: git(1), git-config(1) and gitrevisions(7)",
        set(re.findall(r"\b(?:GIT_[A-Z_0-9]*[A-Z0-9]|(?:[A-Z]+_)*HEAD)\b", pages)),
    )
