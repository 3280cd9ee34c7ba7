"""Playing a fight out many times, to say how it is likely to end."""
