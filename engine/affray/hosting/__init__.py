"""The host, which is the process that owns a shared table's save, and the rules for who may join it."""
