"""Bytes to an upright sRGB photo."""
