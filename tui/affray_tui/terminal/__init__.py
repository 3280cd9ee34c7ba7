"""Workarounds for terminals: reading input, naming keys, and detecting color."""
