"""Turns other programs' files into the tables of an encounter, which the ordinary reader then checks."""
