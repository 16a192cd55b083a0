"""``python -m eerecover``."""

import sys

from eerecover.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
