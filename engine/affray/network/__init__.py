"""How a screen finds a shared table and talks to it, over a Unix socket."""
