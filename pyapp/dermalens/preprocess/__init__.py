"""What hides or tints the lesion: lens frame, hair, light."""
