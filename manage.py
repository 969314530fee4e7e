#!/usr/bin/env python3
from inspection.cli import main

if __name__ == "__main__":
    main()
