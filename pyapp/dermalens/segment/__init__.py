"""From a photo to the outline of its lesion."""
