"""Benchmarks. Each prints its figures; docs/ holds the current ones."""
