"""An import, a module's attribute, an `#include` or a C++ member does not resolve.

The repository's own modules are followed through aliases, re-exports, `__all__` and lazy maps, and
nothing is imported. A module that makes names at run time, imports `*` from generated code or is
compiled leaves the claim unknown. So does a C++ class with a macro in its body, or with a base that
is not here. An import of a module or a name that has moved is rewritten by `--fix`.

Wrong, where `orchard/testing/__init__.py` does not export it:

    from orchard.testing import time_on_cpu

Right:

    from orchard.testing.timing import time_on_cpu
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.EXPORT,)
