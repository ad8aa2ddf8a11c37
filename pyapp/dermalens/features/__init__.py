"""Measurements of a lesion: numbers, with no clinical name attached."""
