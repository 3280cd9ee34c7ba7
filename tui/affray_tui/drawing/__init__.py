"""Rows of styled text, and the one widget that paints them."""
