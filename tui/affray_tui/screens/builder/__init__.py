"""The builder screen, which makes characters and encounters."""
