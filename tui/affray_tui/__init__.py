"""Affray's screens. They draw views and send commands, and know no rule set. All of this package is private."""
