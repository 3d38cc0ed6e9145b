"""A name is not in the file that the text gives for it.

This covers "X is defined in Y", "X comes from Y", `file.py::name`, and tables from files to
symbols. A name that merely stands beside a file is reported only when history shows that it left
that file; if only a heading or lead-in names the file, the name must open an item or a row, or else
it is a question. A name that the file gets through `import *` or an `#include` counts as in it.

Wrong, where `csrc/shapes.h` defines it:

    `CHECK_CRATE_SHAPE` is defined in `csrc/checks.h`.

Right:

    `CHECK_CRATE_SHAPE` is defined in `csrc/shapes.h`.
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.CONTENT,)
