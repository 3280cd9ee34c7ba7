"""Reads the tables that declare a combatant or an effect, whether they are in a file or typed after `add`."""
