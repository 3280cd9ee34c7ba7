"""The command language, and the commands that every rule set shares."""
