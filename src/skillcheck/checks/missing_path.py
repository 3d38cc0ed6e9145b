"""A file, folder or pattern that the text names is not there.

It is proved when the path was there as the line was written and a later commit moved or deleted it,
when only its letter case differs, or when its folder holds files of that kind and lacks it. Any
other absent path, and one in an example, is unaccounted unless it is explained. A path may start at
the document's folder, any folder above it, an earlier `cd` or a tree diagram's parent, or be the
end of a longer path. Ignored, generated, personal, submodule and to-be-created files are unknown.
A name such as `@acme/tools` is reported if it was a package of the Node workspace, and is none now.

Wrong, after the file moved:

    The loader is `orchard/loader.py`.

Right, as `--fix` writes it:

    The loader is `orchard/io/loader.py`.
"""

from skillcheck.resolve.binding import Kind

REPORTS = (Kind.PATH,)
