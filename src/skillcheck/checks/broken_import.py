"""An import, a module's attribute, an `#include` or a C++ member does not resolve.

The repository's own modules are followed through aliases, re-exports, `__all__` and lazy maps, and
nothing is imported. A module that makes names at run time, imports `*` from generated code or is
compiled leaves the claim unknown. So does a C++ class with a base or a macro in its body.

Wrong, where `orchard/testing/__init__.py` does not export it:

    from orchard.testing import time_on_cpu

Right:

    from orchard.testing.timing import time_on_cpu
"""

JUDGES: dict[object, object] = {}
