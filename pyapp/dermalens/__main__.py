"""`python -m dermalens` is the `dermalens` command."""

from dermalens.hosts.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
