"""Go's names, from the lists of its API in GOROOT."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from groups import Group, public, run

# Only these packages' names are listed: the rest are seldom written about.
COMMON = """
bufio bytes cmp context database/sql embed encoding encoding/base64 encoding/binary encoding/hex
encoding/json errors flag fmt io io/fs iter log log/slog maps math math/rand net net/http
net/http/httptest net/url os os/exec os/signal path path/filepath reflect regexp runtime slices sort
strconv strings sync sync/atomic testing text/template time unicode/utf8 unsafe
"""
DECLARATION = re.compile(
    r"^pkg ([\w/]+), (?:method \(.*?\)|const|var|func|type(?: \w+ interface,)?) (\w+)", re.M
)


def groups() -> Iterator[Group]:
    settings = json.loads(run("go", "env", "-json"))
    go, root = settings["GOVERSION"], Path(settings["GOROOT"])
    builtin = (root / "src/builtin/builtin.go").read_text("utf-8")
    variables = re.findall(r"^\t([A-Z][A-Z_0-9]+)$", run("go", "help", "environment"), re.M)
    yield Group(
        "Go",
        f"{go}: package builtin, and go help environment",
        set(re.findall(r"^(?:func|type|var|const) ([a-z]\w+)", builtin, re.M)) | public(variables),
    )
    api = "".join(path.read_text("utf-8") for path in root.glob("api/go1*.txt"))
    declared = DECLARATION.findall(api)
    yield Group(
        "Go's standard library",
        f"{go}: api/go1*.txt, with the names of the common packages",
        public(name for package, name in declared if package in COMMON.split()),
        {package for package, _ in declared},
    )
