"""`python -m ludometry` is the `ludometry` command."""

from ludometry.cli import main

if __name__ == "__main__":
    main()
