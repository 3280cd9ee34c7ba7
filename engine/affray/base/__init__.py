"""What every layer needs: errors, limits, text, paths, readers of single values, and system calls."""
