"""The script that writes ROCm's packs, on a checkout in the forms of ROCm's sources."""

import subprocess
import sys
from pathlib import Path

from suites import Repository

from skillcheck.packs import Packs

SCRIPT = Path(__file__).parents[1] / "scripts" / "rocm_facts.py"
SOURCES = {
    "projects/clr/rocclr/utils/flags.hpp": 'release(uint, HIP_PRESS_LEVEL, 0, \\\n  "HIP_HELP")',
    "projects/hip/include/hip/api.h": "// hipOnlyDescribed\nhipError_t hipPress(int n);\n",
    "docs/tables/CUDA_supported_by_HIP.md": "|**CUDA**|**HIP**|\n|`cudaSieve`|1.0|`hipSieve`|\n",
    "docs/reference/gpu-arch-specs.rst": "*\n  - Radeon RX 1234 XT\n  - RDNA\n  - gfx1999\n  - 8\n",
}


def run(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


def test_a_checkout_becomes_packs_that_name_their_source(tmp_path):
    repo = Repository(tmp_path / "sources")
    repo.commit(SOURCES)

    assert run(repo.root, "--into", tmp_path / "rules").returncode == 0

    packs = Packs()
    for path in (tmp_path / "rules").rglob("*.toml"):
        packs.add(path.name, path.read_bytes())
        assert f"sources at {repo.commits[0][:7]}" in path.read_text()
    assert packs["external.names"] == {
        "HIP_PRESS_LEVEL": "the HIP runtime",
        "hipError_t": "HIP",
        "hipPress": "HIP",
        "hipSieve": "ROCm",
        "cudaSieve": "CUDA",
    }
    assert list(packs["targets.architectures"]) == ["gfx1999:RDNA1"]
    assert list(packs["targets.products"]) == ["gfx1999:RX1234XT"]


def test_a_folder_that_is_no_checkout_is_refused(tmp_path):
    done = run(tmp_path, "--into", tmp_path)
    assert done.returncode == 2
    assert "is no git checkout" in done.stderr
