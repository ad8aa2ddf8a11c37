"""Probabilities of eight diagnoses, and their calibration."""
