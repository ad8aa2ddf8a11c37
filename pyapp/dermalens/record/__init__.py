"""The record of a lesion: its file, its migration, and all that is derived from it."""
