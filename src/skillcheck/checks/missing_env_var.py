"""An environment variable that the text names is not in the code.

It is proved when the code read the variable as the line was written and a later commit removed or
renamed it, or when the code reads at least two variables of its family and not this one. A family
is the project's name, or any prefix of two words, which gives only a warning. In an example or a
condition, the family only makes it a question. A known variable of another project with one slip of
the pen is a warning. Variables built from a prefix at run time, those of a dependency and those
that an example assigns for its own use are unknown.

Wrong, where the code reads only `ORCHARD_JIT_VERBOSE` and `ORCHARD_ARCH_LIST`:

    export ORCHARD_LOGLEVEL=3

Right:

    export ORCHARD_JIT_VERBOSE=1
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.VARIABLE,)
