"""The games' dice as icepool works them out, apart from the engine."""

import icepool
from icepool import d6, d10

HITS = d10.map(lambda face: 2 if face == 10 else int(face >= 8))
FUMBLE = -1000


def bs_roll(modifier, can_crit=False, threshold=5):
    def again(total):
        return FUMBLE if total < threshold else total + (d6 - 1) + modifier

    def first(a, b):
        if (a, b) == (1, 1):
            return FUMBLE
        if (a, b) == (2, 2):
            return (2 @ (d6 - 1)).map(again)
        return a + b - 2 + modifier + (d6 - 1 if can_crit and (a, b) == (6, 6) else 0)

    return icepool.map(first, d6, d6)
