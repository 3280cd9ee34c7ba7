"""Reads a TOML file into an `Encounter` or a list of its mistakes, and writes encounter files."""
