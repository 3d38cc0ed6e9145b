"""An instruction file is mostly about another project.

At least eight of its paths, and three in four of them, are nowhere in this repository and were not
there when they were written. One note then stands for all of them, and only what history proves
of its paths is still reported. Give the other project with `--root` or `--repo` to have the file
checked against it, or exclude the file. The engine applies this rule.

Wrong, in a repository without these folders:

    The server is in `python/server/`, and its kernels are in `kernels/csrc/`.

Right:

    The server is in `$SERVER_ROOT/python/server/`.
"""
