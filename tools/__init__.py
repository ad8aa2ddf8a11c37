"""The steps of `build.py`. Those that it imports use the standard library alone."""
