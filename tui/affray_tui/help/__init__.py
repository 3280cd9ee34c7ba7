"""The help package."""
