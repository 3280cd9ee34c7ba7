"""Looking back at a fight: its moments, its recap, and its record in other formats. Nothing here writes to a save."""
