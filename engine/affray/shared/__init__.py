"""One table, many terminals: a headless host owns the save, and sends each screen its own view over a Unix socket."""
