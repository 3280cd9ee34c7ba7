"""What a screen may see and do at a table: as the GM, as a player, or from another process."""
