"""The papers' preprocessors."""
