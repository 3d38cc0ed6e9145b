"""Writing a file so that no failure leaves half of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from skillcheck.errors import SkillcheckError


def write_atomically(
    path: Path, data: bytes, before_replacing: Callable[[], object] = lambda: None
) -> None:
    """Keeps the file's mode and owner. A link at the path is replaced, not followed."""
    temporary = path.with_name(f".skillcheck-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            _copy_permissions(path.lstat(), temporary)
        before_replacing()
        os.replace(temporary, path)
    except OSError as error:
        raise SkillcheckError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    if stat.S_ISREG(old.st_mode):
        with suppress(OSError, AttributeError):
            os.chown(path, old.st_uid, old.st_gid)
        path.chmod(stat.S_IMODE(old.st_mode))
