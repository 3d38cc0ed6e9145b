"""The languages, by file extension. To add one, satisfy `base.Language` and list it here."""

from __future__ import annotations

from skillcheck.codebase.languages import by_keyword, cpp, python
from skillcheck.codebase.languages.base import Language

_LANGUAGES: tuple[Language, ...] = (
    cpp,
    python,
    by_keyword.SLASH_COMMENTS,
    by_keyword.HASH_COMMENTS,
)
_BY_EXTENSION = {
    extension: language for language in _LANGUAGES for extension in language.EXTENSIONS
}


def language_of(path: str) -> Language:
    name = path.rpartition("/")[2]
    by_name = _BY_EXTENSION.get(name)
    return by_name or _BY_EXTENSION.get(name.rpartition(".")[2], by_keyword.PLAIN_TEXT)
