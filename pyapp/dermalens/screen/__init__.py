"""Is it a readable skin lesion, and which kind of photo."""
