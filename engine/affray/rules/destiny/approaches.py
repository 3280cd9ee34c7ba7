"""How an action is done: reading that from its words, offering it, and how far it reaches (D3, D10)."""

from collections.abc import Sequence

from affray.fight.places import ANY_DISTANCE
from affray.rules.destiny.pools import USUAL, Approach
from affray.rules.destiny.sheet import STATS, Character
from affray.ruleset.words import Words

TELEKINESIS_REACH = 6


def read_approach(who: Character, words: Words, kinds: Sequence[str]) -> Approach:
    approach = USUAL
    while words:
        if (fuller := approach.taking(who, words, kinds)) is None:
            words.finish([*STATS, *kinds, *(trait.name for trait in who.sheet.traits)])
        approach = fuller or approach
    return approach


def variations(who: Character) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Each group that a question offers: the word that picks it, its kinds, and its traits."""
    groups: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [("", (), ())]
    if who.sheet.has("unicorn"):
        groups.append(("telekinesis", ("telekinesis",), ()))
    return groups + [(one.name, (), (one.name,)) for one in who.sheet.traits if one.dice and not one.rolls]


def reach_of(approach: Approach) -> int:
    """D10: telekinesis reaches 6 squares. These rules have no ranges, so a shot reaches whatever it can see."""
    if "telekinesis" in approach.kinds:
        return TELEKINESIS_REACH
    return ANY_DISTANCE if "ranged" in approach.kinds else 1


def means_of(approach: Approach) -> str:
    return " by telekinesis" if "telekinesis" in approach.kinds else ""
