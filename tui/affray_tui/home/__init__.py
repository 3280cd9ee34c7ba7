"""The home package."""
