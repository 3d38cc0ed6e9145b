"""Python's names, by introspection of the running interpreter."""

import builtins
import importlib
import inspect
import keyword
import platform
import re
import sys
import warnings
from collections.abc import Iterator
from pydoc_data.topics import topics

from groups import Group, public, run

# Only these modules' names are listed: the rest act when imported, or are seldom written about.
COMMON = """
abc argparse array ast asyncio atexit base64 bisect cProfile codecs collections collections.abc
concurrent.futures configparser contextlib contextvars copy csv ctypes ctypes.util dataclasses
datetime decimal difflib enum errno faulthandler fcntl fnmatch fractions functools gc glob graphlib
gzip hashlib heapq hmac http http.client http.server importlib importlib.metadata
importlib.resources importlib.util inspect io ipaddress itertools json logging logging.config
logging.handlers math mmap multiprocessing multiprocessing.shared_memory operator os os.path pathlib
pdb pickle pkgutil platform pprint queue random re resource runpy secrets select shlex shutil signal
socket sqlite3 ssl statistics string struct subprocess sys sysconfig tarfile tempfile textwrap
threading time timeit tomllib traceback tracemalloc types typing unittest unittest.mock urllib.error
urllib.parse urllib.request uuid warnings weakref xml.etree.ElementTree zipfile zlib zoneinfo
"""
# Their classes' members are mostly hooks and tables, under names that any project might invent.
WITHOUT_MEMBERS = """
ast codecs configparser ctypes decimal difflib http.client http.server logging.handlers pdb pickle
ssl tracemalloc types urllib.request
"""
# These export hundreds of the system's constants, which the list for C has where they matter.
WITHOUT_CONSTANTS = "fcntl os socket sqlite3 ssl pickle codecs"


def groups() -> Iterator[Group]:
    release = f"CPython {platform.python_version()}"
    types = [value for value in vars(builtins).values() if isinstance(value, type)]
    special = re.findall(r"\b__[a-z][a-z_]*[a-z]__\b", " ".join(topics.values()))
    yield Group(
        "Python",
        f"{release}: builtins, keyword, and the special names of the language reference",
        {name for name in dir(builtins) if not name.startswith("_")}
        | {*keyword.kwlist, *special, "__post_init__", "__pycache__", "__version__"}
        | public(member for kind in types for member in dir(kind)),
    )
    yield Group(
        "Python",
        f"{release}: python --help-env",
        set(re.findall(r"\bPYTHON[A-Z_0-9]+", run(sys.executable, "--help-env"))),
    )
    yield Group(
        "Python's standard library",
        f"{release}: sys.stdlib_module_names, and what the common modules export",
        public(name for module in COMMON.split() for name in _exported(module)),
        {name for name in sys.stdlib_module_names if not name.startswith("_")} | {"__future__"},
    )


def _exported(module_name: str) -> Iterator[str]:
    warnings.simplefilter("ignore", DeprecationWarning)
    module = importlib.import_module(module_name)
    for name in getattr(module, "__all__", dir(module)):
        value = getattr(module, name, None)
        is_constant = name.isupper() and not callable(value)
        if name.startswith("_") or (is_constant and module_name in WITHOUT_CONSTANTS.split()):
            continue
        yield name
        if inspect.isclass(value) and module_name not in WITHOUT_MEMBERS.split():
            yield from dir(value)
    if module_name == "unittest.mock":
        # A mock has these only once it is made.
        yield from dir(module.AsyncMock())
