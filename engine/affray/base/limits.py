"""The largest input that Affray accepts."""

from typing import IO

MIB = 1024 * 1024

ENCOUNTER_BYTES = MIB
BESTIARY_BYTES = 16 * MIB
"""The size of a file that combatants are only taken from."""
INCLUDE_DEPTH = 8
COMBATANTS = 500
ROLLED_HEALTH = 10_000
MAP_SIDE = 100
DOORS_OR_ROOMS = 500
"""How many `[[door]]` tables an encounter may have, and how many `[[room]]` tables."""
IMPORT_BYTES = 64 * 2**20
PASTED_MONSTERS = 10
NAME_LENGTH = 200
COMMAND_LENGTH = 4_000
STAT_BLOCK_LENGTH = 30_000
"""The length of an `add` that gives whole tables, as a pasted stat block does."""
DICE = 1_000
SIDES = 1_000
REROLLS = 20
"""How many times one die can explode or be rolled again."""
ROLLS_AT_ONCE = 100
ROLL_TOTAL = 10**12
EFFECTS = 200
"""How many events a fight may have, and how many definitions of conditions."""
SPECIALS = 20
"""How many specials one combatant may have."""
ITEMS = 100
"""How many different items one combatant may carry."""
ITEM_COUNT = 10**12 - 1
LINKS = 9
"""How many encounters `then` may list."""
CAMPAIGN = 50
"""How many linked fights a forecast or an export follows."""
EFFECT_LINES = 20
"""How many lines a `do` or an `else` may have."""
EFFECT_LINE_LENGTH = 400
LINES_IN_A_FIGHT = 5_000
"""How many lines all of a fight's effects may have. Each copy of a combatant counts."""
AREA_SIZE = 30
ATTACKS = 10
SIZE = 4
"""How many squares across a combatant may be."""
POOLS = 20
ZONES = 50
CHAIN_DEPTH = 10
"""How many effects may set one another off in a chain."""
LINES_IN_AN_ACTION = 1_000
BYTES_IN_AN_ACTION = 256 * 1024
"""When the effects of one action have added this much to the save, no more of them are played."""
REMINDERS = 5
SAVE_BYTES = 256 * MIB
SCRIPT_BYTES = 64 * MIB

CAMPAIGN_FIGHTS = 1000
"""How many fights a forecast plays by default. This is not a limit."""
TUNING_SECONDS = 8
"""How long tuning searches by default."""


def read_at_most(stream: IO[bytes], most: int) -> bytes:
    """`stream.read(most)` would first claim that much memory, which on Windows takes time."""
    parts = [stream.read(min(most, MIB))]
    while len(parts[-1]) == MIB:
        parts.append(stream.read(min(most - len(parts) * MIB, MIB)))
    return b"".join(parts)
