import sys

from .commands.turnwire import main

if __name__ == "__main__":
    sys.exit(main())
