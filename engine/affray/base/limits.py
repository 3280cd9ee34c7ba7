"""The largest input that Affray accepts."""

MIB = 1024 * 1024

ENCOUNTER_BYTES = MIB
INCLUDE_DEPTH = 8
COMBATANTS = 500
MAP_SIDE = 100
NAME_LENGTH = 200
COMMAND_LENGTH = 4_000
DICE = 1_000
SIDES = 1_000
REROLLS = 20
"""How many times one die can explode or be rolled again."""
ROLLS_AT_ONCE = 100
ROLL_TOTAL = 10**12
SAVE_BYTES = 256 * MIB
SCRIPT_BYTES = 64 * MIB

DEFAULT_FIGHTS = 1000
"""How many fights a forecast plays by default. This is not a limit."""
