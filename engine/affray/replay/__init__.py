"""Replays, recaps and exports of a fight. Nothing here changes an existing save."""
