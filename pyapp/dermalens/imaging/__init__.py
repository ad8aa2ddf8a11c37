"""Colour spaces, windows and sampling: array operations that know nothing of lesions."""
