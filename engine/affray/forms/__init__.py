"""Describes the forms from which characters and encounters are made, for the builder and for the page."""
