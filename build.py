"""Build the site beside this file: the same as `mlesite build`."""

import sys
from pathlib import Path

from mlesite.cli import main

if __name__ == "__main__":
    sys.exit(main(["build", str(Path(__file__).parent), *sys.argv[1:]]))
