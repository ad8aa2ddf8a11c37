"""Checklists, as pure functions of findings. They know nothing of pixels."""
