"""Squares, terrain, paths, sight and areas. Nothing here knows of a fight."""
