"""The release. `pyproject.toml` and the build read it from here."""

__version__ = "0.1.0"
