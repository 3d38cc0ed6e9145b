"""The names of C and C++, from GCC's headers. Needs gcc, g++, Universal Ctags and man-pages."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from groups import Group, code_shaped, manual, public, run, version

C_HEADERS = """
assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg
stdatomic stdbool stddef stdint stdio stdlib string time uchar wchar wctype
"""
POSIX_HEADERS = """
arpa/inet dirent dlfcn fcntl getopt glob netdb poll pthread sched semaphore spawn strings sys/epoll
sys/ioctl sys/mman sys/resource sys/socket sys/stat sys/time sys/types sys/uio sys/wait unistd
"""
# Their constants run into the hundreds, and few are ever written about.
WITHOUT_MACROS = re.compile(
    r"(PRI|SCN|FLT\d|DEC\d|M_\w+[fl]|IPV6_|IP_|IPPORT_|PF_|SIOC|TIOC|TC[A-Z]|N_|ADJ_|MOD_|STA_|SOL_)"
)
# The compiler knows these without a header, and has no way to list them.
KEYWORDS = """
_Alignas _Alignof _Atomic _Bool _Generic _Noreturn _Pragma _Static_assert _Thread_local alignas
alignof char8_t char16_t char32_t co_await co_return co_yield const_cast consteval constexpr
constinit decltype dynamic_cast maybe_unused no_unique_address nodiscard noexcept nullptr
reinterpret_cast sizeof static_assert static_cast thread_local typeid wchar_t __asm__ __attribute__
__declspec __has_builtin __has_cpp_attribute __has_include __int128 __restrict __restrict__
__typeof__ __volatile__ __COUNTER__ __DATE__ __FILE__ __FUNCTION__ __LINE__ __PRETTY_FUNCTION__
__TIME__ __VA_ARGS__ __VA_OPT__ __func__ NDEBUG
"""
# Tables of limits and of the processor's features.
OBSCURE_MACROS = re.compile(r"__(cpp_|U?INT|FLT|L?DBL|DEC|SIZEOF|GCC_|WINT|SIG_|GXX|STDCPP)")
OBSCURE_BUILTINS = re.compile(
    r"ia32|GOMP|GOACC|goacc|omp_|acc_|_[ITM]+_|san|_chk$|_\d+$|[fd]\d+x?$"
)
LAYOUT_MACROS = re.compile(r"_GLIBCXX\d*_(BEGIN_|END_|CONSTEXPR|NODISCARD|NOEXCEPT$|INLINE)")


def groups() -> Iterator[Group]:
    gcc = f"GCC {version('gcc', '-dumpfullversion')}"
    glibc = f"glibc {version('getconf', 'GNU_LIBC_VERSION')}"
    yield Group("C and C++", "The keywords of C23 and C++23, and GCC's own", set(KEYWORDS.split()))
    yield Group("the compiler", f"{gcc}: predefined macros and builtins", _compiler_names())
    headers = {f"{name}.h" for name in (C_HEADERS + POSIX_HEADERS).split()}
    yield Group(
        "the C library", f"{glibc}: the headers of ISO C and POSIX", _c_library(headers), headers
    )
    yield Group(
        "the C library",
        f"{glibc}: ld.so(8) and locale(7)",
        set(re.findall(r"\bL[DC]_[A-Z_]+[A-Z]\b", manual("ld.so.8") + manual("locale.7"))),
    )
    yield _cpp_library(gcc)


def _preprocess(language: str, source: str, *options: str) -> str:
    standard = {"c": "-std=gnu2x", "c++": "-std=c++23"}[language]
    return run("gcc", "-x", language, standard, "-D_GNU_SOURCE", *options, "-", stdin=source)


def _macros(language: str, source: str) -> set[str]:
    return set(re.findall(r"^#define (\w+)", _preprocess(language, source, "-E", "-dM"), re.M))


def _tags(language: str, kinds: str, *arguments: str) -> list[dict[str, str]]:
    options = [f"--language-force={language}", f"--kinds-{language}={kinds}", "--fields=+a"]
    lines = run("ctags", *options, "--output-format=json", "-o", "-", *arguments)
    return [json.loads(line) for line in lines.splitlines()]


def _compiler_names() -> set[str]:
    macros = {name for name in _macros("c++", "") if not OBSCURE_MACROS.match(name)}
    compiler = Path(run("gcc", "-print-prog-name=cc1plus").strip()).read_bytes()
    found = re.findall(rb"\0(__(?:builtin|atomic|sync)_\w*[a-z0-9])(?=\0)", compiler)
    builtins = {name for name in map(bytes.decode, found) if not OBSCURE_BUILTINS.search(name)}
    return code_shaped(macros) | builtins


def _c_library(headers: set[str]) -> set[str]:
    source = "".join(f"#include <{header}>\n" for header in sorted(headers))
    with tempfile.NamedTemporaryFile("w") as file:
        print(_preprocess("c", source, "-E", "-P"), file=file, flush=True)
        tags = _tags("c", "epstvx", file.name)
    macros = {name for name in _macros("c", source) if not WITHOUT_MACROS.match(name)}
    # A function is called by its plain name. Those with a page in the manual are the ones in use.
    manuals = Path(run("man", "--where", "printf.3").strip()).parents[1]
    documented = {page.name.split(".")[0] for page in manuals.glob("man[23]/*")}
    functions = {tag["name"] for tag in tags if tag["kind"] == "prototype"} & documented
    return functions | public(macros | {tag["name"] for tag in tags if tag["kind"] != "prototype"})


def _cpp_library(gcc: str) -> Group:
    source = "#include <bits/stdc++.h>\n#include <coroutine>\n"
    files = [Path(word) for word in _preprocess("c++", source, "-M").split() if "/c++/" in word]
    # Ctags gives up on the preprocessed whole, so it reads each header with the macros blanked.
    blanked = [f"-D{name}=" for name in _macros("c++", source) if LAYOUT_MACROS.match(name)]
    names = set()
    for tag in _tags("c++", "cefgmnpstuv", "-D_GLIBCXX_VISIBILITY(x)=", *blanked, *map(str, files)):
        scope = [part for part in tag.get("scope", "").split("::") if part != "_V2"]
        is_internal = any(part.startswith("_") for part in scope)
        if scope[:1] == ["std"] and not is_internal and tag.get("access", "public") == "public":
            names.add(tag["name"])
    folder = next(file.parent for file in files if file.name == "vector")
    headers = {path.name for path in folder.iterdir() if path.is_file() and not path.suffix}
    return Group("the C++ library", f"libstdc++ of {gcc}: namespace std", public(names), headers)
