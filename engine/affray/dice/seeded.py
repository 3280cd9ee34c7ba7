"""The app's own dice."""

import hashlib
from typing import Literal, get_args

DiceMode = Literal["auto", "typed", "heroes"]
DICE_MODES: tuple[DiceMode, ...] = get_args(DiceMode)


def draw(seed: int, number: int | str, sides: int) -> int:
    """Return the face of the `number`th die that is thrown in a branch of the fight.

    It depends on nothing else, so an undo or a restart gives the same dice again, and nobody can fish for better.
    """
    digest = hashlib.blake2b(f"{seed}:{number}".encode(), digest_size=8).digest()
    return 1 + (int.from_bytes(digest) * sides >> 64)
