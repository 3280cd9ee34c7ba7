"""All of the builder but its screen: the file being edited, and the pages that show it."""
