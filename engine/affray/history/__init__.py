"""The record of a fight: the save's format and file, the tree of actions, and amending."""
