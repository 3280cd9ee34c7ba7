"""The fight screen, and the smaller screens that only it opens."""
