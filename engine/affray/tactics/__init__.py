"""The autopilot, which weighs what a combatant can do and gives the best of it as commands."""
