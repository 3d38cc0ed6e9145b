"""Writes the packs of ROCm's variables and targets, and of HIP's and CUDA's API names.

    python scripts/rocm_facts.py CHECKOUT...

Each checkout is searched for the files below, and nothing in it is built or run. Old instructions
name old things, so give several versions where you have them: the packs are their union.

    ROCm/rocm-systems, or ROCm/clr, ROCm/HIP and ROCm/ROCR-Runtime    variables and HIP's API
    ROCm/HIPIFY                                                       CUDA's API, and the libraries
    ROCm/ROCm and ROCm/TheRock                                        targets and products
"""

from __future__ import annotations

import argparse
import re
import subprocess
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

RULES = Path(__file__).parents[1] / "rules"

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_HIP_NAME = re.compile(r"\b(?:hip[A-Z]|hiprtc[A-Z]|HIP_|HIPRTC_|__hip_|__HIP_)\w*")
_HSA_NAME = re.compile(r"\b(?:hsa_|HSA_)\w+")
_SPECIFICATION = re.compile(r"- (.+)\n +- (\w+(?:\.\d)?)\n +- (gfx\w+)\n")
_PRODUCT = re.compile(r"\b(?:MI\d+[AX]?|RX \d{4}(?:S| XTX| XT| GRE)?|[RW]\d{4}|V\d{3}|\d{3}M)\b")


def runtime_flags(text: str) -> Iterable[str]:
    return re.findall(r"^\s*(?:release|debug|release_on_stg)\(\w+, *(\w+),", text, re.MULTILINE)


def variables_read(text: str) -> Iterable[str]:
    return re.findall(r'(?:GetEnvVar|IsEnvVar\w+|getenv)\(\s*"((?:HSA|ROC|LOADER_)\w+)"', text)


def declared(pattern: re.Pattern[str]) -> Callable[[str], Iterable[str]]:
    def names(text: str) -> Iterator[str]:
        found = pattern.findall(_COMMENT.sub(" ", text))
        return (name for name in found if not name.endswith(("_H", "_H_", "_HPP")))

    return names


def hipify_column(is_cuda: bool) -> Callable[[str], Iterable[str]]:
    """A row starts with CUDA's name, and goes on with its counterparts."""

    def names(text: str) -> Iterator[str]:
        for row in re.findall(r"^\|`.*", text, re.MULTILINE):
            theirs, *ours = re.findall(r"`([\w:]+)`", row) or [""]
            yield from filter(None, [theirs] if is_cuda else ours)

    return names


def architectures(text: str) -> Iterator[str]:
    for _, family, target in _SPECIFICATION.findall(text):
        if "DNA" in family:  # The source gives the first generations no number.
            yield f"{target}:{family if family[-1].isdigit() else f'{family}1'}"


def _products(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    for target, label in pairs:
        yield from (f"{target}:{name.replace(' ', '')}" for name in _PRODUCT.findall(label))


def specified_products(text: str) -> Iterable[str]:
    return _products((target, model) for model, _, target in _SPECIFICATION.findall(text))


def built_products(text: str) -> Iterable[str]:
    return _products(re.findall(r'^therock_add_amdgpu_target\((gfx\w+) "(.*?)"', text, re.M))


def checked_products(text: str) -> Iterable[str]:
    """From gfx11 on: of older cards, this table disagrees with LLVM's."""
    return _products(re.findall(r'"(gfx1[1-9]\w+)": \[(.*?)\]', text, re.DOTALL))


class Listing(NamedTuple):
    """`read` takes the entries of a pack's `key` from the text of each of the `files`."""

    key: str
    owner: str
    files: str
    read: Callable[[str], Iterable[str]]


_NAMES, _SPECS = "external.names", "docs/reference/gpu-arch-specs.rst"
_TABLES = "tables/*_supported_by_*.md"
PACKS = {
    "rocm-runtime.toml": [
        Listing(_NAMES, "the HIP runtime", "rocclr/utils/flags.hpp", runtime_flags),
        Listing(_NAMES, "the ROCR runtime", "runtime/hsa-runtime/**/*.[ch]*", variables_read),
        Listing(_NAMES, "the ROCR runtime", "libhsakmt/src/*.c", variables_read),
    ],
    "rocm-targets.toml": [
        Listing("targets.architectures", "AMD", _SPECS, architectures),
        Listing("targets.products", "AMD", _SPECS, specified_products),
        Listing("targets.products", "AMD", "cmake/therock_amdgpu_targets.cmake", built_products),
        Listing("targets.products", "AMD", "env_check/AMDGPU_LLVM_TARGET.py", checked_products),
    ],
    "names/cuda.toml": [Listing(_NAMES, "CUDA", _TABLES, hipify_column(is_cuda=True))],
    "names/hip.toml": [
        Listing(_NAMES, "HIP", "include/hip/*.h", declared(_HIP_NAME)),
        Listing(_NAMES, "HIP", "hipamd/include/hip/amd_detail/amd_*.h", declared(_HIP_NAME)),
        Listing(_NAMES, "the ROCR runtime", "hsa-runtime/inc/hsa*.h", declared(_HSA_NAME)),
        Listing(_NAMES, "ROCm", _TABLES, hipify_column(is_cuda=False)),
    ],
}


def version_of(checkout: Path) -> str:
    command = ["git", "-C", str(checkout), "log", "-1", "--format=%h (%cs)"]
    commit = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return f"{checkout.resolve().name} at {commit.strip()}"


def groups(listings: list[Listing], checkouts: list[Path]) -> Iterator[str]:
    """An entry stands once, under the first source that has it."""
    seen: set[str] = set()
    for key, owner, files, read in listings:
        for checkout in checkouts:
            texts = (path.read_text("utf-8", "replace") for path in checkout.glob(f"**/{files}"))
            entries = {entry for text in texts for entry in read(text)} - seen
            seen |= entries
            if entries:
                kind, _, field = key.partition(".")
                lines = textwrap.fill(" ".join(sorted(entries)), 100, break_long_words=False)
                # tomllib reads a literal string far more quickly than one that may hold escapes.
                yield (
                    f'[[{kind}]]\nowner = "{owner}"\nsource = "{version_of(checkout)}, {files}"\n'
                    f"{field} = '''\n{lines}\n'''\n"
                )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", nargs="+", type=Path, metavar="CHECKOUT")
    parser.add_argument("--into", type=Path, default=RULES, help="the folder of the packs")
    arguments = parser.parse_args()
    for checkout in arguments.checkouts:
        if not (checkout / ".git").exists():
            parser.error(f"{checkout} is no git checkout")
    for name, listings in PACKS.items():
        if found := list(groups(listings, arguments.checkouts)):
            path = arguments.into / name
            path.parent.mkdir(parents=True, exist_ok=True)
            head = "# Written by scripts/rocm_facts.py.\nversion = 1\n"
            path.write_text("\n".join([head, *found]), "utf-8")
        print(
            f"{name}: {'written' if found else 'left as it is, since no checkout has its sources'}"
        )


if __name__ == "__main__":
    main()
