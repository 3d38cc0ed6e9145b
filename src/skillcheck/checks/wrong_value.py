"""A stated default, constant, set or setting differs from the code.

Defaults are those of parameters, command-line options and environment variables. Sets are compared
with the literals of the function, constant or enum that the sentence names, or whose name ends in
the sentence's subject. Line length, Python and tool versions and submodules are compared with their
configuration files. A value that the code computes is unknown.

Wrong, for `os.environ.get("ORCHARD_MODE", "auto")`:

    `ORCHARD_MODE` defaults to `cold`.

Right:

    `ORCHARD_MODE` defaults to `auto`.
"""

JUDGES: dict[object, object] = {}
