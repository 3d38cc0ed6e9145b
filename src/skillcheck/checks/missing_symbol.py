"""A function, class, member, decorator or kernel that the text names is not in the code.

It is proved when the repository defined the name as the line was written and a later commit removed
or renamed it, when a decorator or call in prose bears the project's name, or when one of our
classes has no such member. A call or type that is a real one respelt, or lacks one of its words, is
a warning. Any other absent name is unaccounted unless it is explained.
Comments, docstrings and documents do not count as code. What an example defines is left alone.
History also proves the loss of a key of a data file, a workflow's job, a CMake option or a flag,
and of a module or workflow that is named without its extension.

Wrong, after a rename:

    All packing goes through `pack_crate_tiles`.

Right, as `--fix` writes it:

    All packing goes through `stow_tiles`.
"""

from skillcheck.resolve.binding import Kind

REPORTS = (
    Kind.SYMBOL,
    Kind.MEMBER,
)
