"""The builder package."""
