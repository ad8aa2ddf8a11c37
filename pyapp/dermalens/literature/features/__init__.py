"""The papers' features of shape, colour and texture."""
