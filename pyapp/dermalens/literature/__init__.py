"""The papers' methods that the default analysis does not run, and their catalogue."""
