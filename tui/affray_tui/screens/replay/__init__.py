"""The replay screen, which plays a saved fight back."""
