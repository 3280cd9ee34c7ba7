"""The fight screen and its panes."""
