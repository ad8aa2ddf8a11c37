"""The papers' segmenters."""
