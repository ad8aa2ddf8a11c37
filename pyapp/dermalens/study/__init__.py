"""Measures Dermalens against labelled images."""
