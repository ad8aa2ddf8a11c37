"""The entry points that the page calls."""
