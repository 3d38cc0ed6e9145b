"""The names of JavaScript, Node and TypeScript. Needs node, and TypeScript 5's tsc."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from groups import Group, public, run, version

INTROSPECTION = """
const own = (value) => (Object(value) === value ? Object.getOwnPropertyNames(value) : []);
const members = (value) => [...own(value), ...own(value?.prototype)];
const modules = require("module").builtinModules.filter((name) => !name.startsWith("_"));
const common = `assert async_hooks buffer child_process crypto events fs fs/promises
  http module net os path perf_hooks process readline stream timers/promises url util
  worker_threads zlib`.split(/\\s+/);
const globals = own(require("vm").runInNewContext("globalThis"));
console.log(JSON.stringify({
  globals,
  members: globals.flatMap((name) => members(globalThis[name])),
  modules: [...modules, ...[...modules, "test"].map((name) => `node:${name}`)],
  exports: [
    ...own(globalThis),
    ...common.flatMap((name) => Object.keys(require(name))),
    ...own(require("events").prototype),
    ...own(require("fs").Stats.prototype.__proto__),
  ],
}));
"""
# The browser has a thousand interfaces. These are the ones whose members prose names.
INTERFACES = """
AbortSignal AnimationFrameProvider Body Clipboard Document Element Event EventTarget HTMLElement
History Navigator Node ParentNode Storage URL Window WindowLocalStorage WindowOrWorkerGlobalScope
WindowSessionStorage
"""


def groups() -> Iterator[Group]:
    node = f"Node {version('node', '--version')}"
    found = json.loads(run("node", "--no-deprecation", "-", stdin=INTROSPECTION))
    yield Group(
        "JavaScript",
        f"{node}: the globals of a new context, and their members",
        set(found["globals"]) | public(found["members"]),
    )
    variables = re.findall(r"^[A-Z][A-Z_0-9]+\b", run("node", "--help"), re.M)
    yield Group(
        "Node",
        f"{node}: its globals, what the common modules export, and node --help",
        public([*found["exports"], *variables])
        | {"NODE_ENV", "NODE_OPTIONS", "__dirname", "__filename"},
        set(found["modules"]),
    )
    yield from _declared()


def _declared() -> Iterator[Group]:
    typescript = f"TypeScript {version('tsc', '--version')}"
    library = Path(shutil.which("tsc") or "tsc").resolve().parents[1] / "lib"
    language = "".join(path.read_text("utf-8") for path in library.glob("lib.es*.d.ts"))
    options = re.findall(r"^--(\w+)", run("tsc", "--all"), re.M)
    yield Group(
        "TypeScript",
        f"{typescript}: the types of lib.es*.d.ts, and tsc --all",
        set(re.findall(r"^type (\w+)<", language, re.M))
        | public([*re.findall(r"^interface (\w+)<", language, re.M), *options]),
    )
    browser = (library / "lib.dom.d.ts").read_text("utf-8")
    names = re.findall(r"^declare var ((?!SVG|RTC|CSS|WebGL)[A-Z]\w+)", browser, re.M)
    for interface, body in re.findall(r"^interface (\w+)[^\n]*\{\n(.*?)^\}", browser, re.M | re.S):
        if interface in INTERFACES.split():
            names += re.findall(r"^    (?:readonly )?(\w+)[(<:?]", body, re.M)
    yield Group("the browser", f"{typescript}: lib.dom.d.ts", public(names))
