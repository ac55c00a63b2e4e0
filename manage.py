#!/usr/bin/env python
from clara_site.cli import main

if __name__ == "__main__":
    main()
