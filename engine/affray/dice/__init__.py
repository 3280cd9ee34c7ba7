"""Dice notation, typed faces and seeded dice. Nothing here knows of a fight."""
