"""Rust's names, from the documentation that rustup installs (rust-docs), and from clippy."""

import re
from collections.abc import Iterator
from pathlib import Path

from groups import Group, public, run, version

OBSCURE = {"arch", "intrinsics", "os", "simd"}
STABLE_MEMBER = re.compile(
    r'id="(?:method|tymethod|associatedconstant)\.(\w+)[^"]*" class="[^"]*">'
    r'<span class="rightside"><span class="since"'
)


def groups() -> Iterator[Group]:
    rust = f"Rust {version('rustc', '--version')}"
    html = Path(run("rustc", "--print", "sysroot").strip()) / "share/doc/rust/html"
    names, builtins = set(), set()
    for page in (html / "std").rglob("*.*.html"):
        text = page.read_text("utf-8")
        heading = text.partition('class="main-heading"')[2].partition("</div><")[2][:600]
        if page.relative_to(html).parts[1] in OBSCURE or 'class="since"' not in heading:
            continue
        name = page.name.split(".")[1]
        names |= {name, *STABLE_MEMBER.findall(text), *re.findall(r'id="variant\.(\w+)"', text)}
        if page.parent.name == "std":
            builtins.add(name)
    prelude = (html / "std/prelude/v1/index.html").read_text("utf-8")
    builtins |= set(re.findall(r'id="reexport\.([A-Z]\w+)"', prelude))
    yield Group(
        "Rust's standard library",
        f"{rust}: the prelude, and the stable items of std's documentation",
        public(names) | builtins,
        {"std", "core", "alloc", "proc_macro"},
    )
    reference = (html / "reference/attributes.html").read_text("utf-8")
    conditions = (html / "reference/conditional-compilation.html").read_text("utf-8")
    lints = re.findall(r"^ +(?:clippy::)?([a-z-]+)  ", run("clippy-driver", "-W", "help"), re.M)
    yield Group(
        "Rust",
        f"{rust}: the reference's attributes and conditions, and clippy-driver -W help",
        public(re.findall(r'<a href="[^"]*"><code>(\w+)</code></a>', reference))
        | public(re.findall(r"<code>(target_\w+|debug_assertions)</code>", conditions))
        | public(lint.replace("-", "_") for lint in lints),
    )
    variables = (html / "cargo/reference/environment-variables.html").read_text("utf-8")
    yield Group(
        "cargo",
        f"{rust}: The Cargo Book, Environment Variables",
        set(re.findall(r"<code>((?:CARGO|RUST)[A-Z_]*|OUT_DIR)</code>", variables)),
    )
