"""Specials, conditions that act, and events: what sets each off, whom it affects, and what it does."""
