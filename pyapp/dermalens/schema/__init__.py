"""The documents that are stored and sent, as typed dictionaries.

They are the only source of the JSON Schemas and of the page's types: see `tools/schemas.py`.
"""
