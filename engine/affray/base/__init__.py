"""What every layer needs: errors, limits, text, paths, the readers of values, and calls to the system."""
