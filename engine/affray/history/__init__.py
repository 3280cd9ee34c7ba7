"""The history of a fight: the save's format and file, the tree of actions, amending and recovery."""
