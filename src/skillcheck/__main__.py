import sys

from skillcheck.cli import main

sys.exit(main())
