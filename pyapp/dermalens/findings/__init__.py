"""What a clinician would name: asymmetry, an abrupt border, colours, structures."""
