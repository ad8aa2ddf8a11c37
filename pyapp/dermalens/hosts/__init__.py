"""The only code that touches files, threads or JavaScript."""
