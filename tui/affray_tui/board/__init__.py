"""The board package."""
