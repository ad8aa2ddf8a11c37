"""From a result to JSON, pictures and tables."""
