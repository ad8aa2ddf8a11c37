"""A module for each command. Each imports NumPy only when it runs, so that help is fast."""
