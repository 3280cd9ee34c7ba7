"""The append-only record of a fight: its format, its tree of actions, its file."""
