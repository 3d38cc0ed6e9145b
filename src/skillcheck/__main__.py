import os
import sys

# `python -m` puts the current folder first, where the checked repository may have a git.py.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from skillcheck.frontends.cli import main

sys.exit(main())
