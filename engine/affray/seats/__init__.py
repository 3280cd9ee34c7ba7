"""Seats: what one screen may see and do at a table, as the GM or a player, in this process or from another."""
