"""The papers' detectors of colours and structures."""
