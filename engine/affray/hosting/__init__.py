"""The process that owns a shared table's save, and who is let in to it."""
