"""What to do about a lesion, and how soon."""
