"""Rows of styled text, the theme that colors them, and the one widget that paints them."""
