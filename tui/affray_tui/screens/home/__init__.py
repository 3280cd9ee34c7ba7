"""The home screen, which lists saves and encounters."""
