"""The base class of every screen, a menu, and a line editor. None of them shows a fight."""
