"""A fight as data, and the few verbs through which rules change it."""
