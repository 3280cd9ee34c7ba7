"""D3: a pool of d10s, in which 8 and 9 are a hit and 10 is two."""

from collections.abc import Sequence
from itertools import permutations

from msgspec import Struct

from affray import limits
from affray.commands.words import Words
from affray.errors import Refused
from affray.rules.destiny.sheet import STATS, Character, Stat, stats_in_play
from affray.text import count_of, terms_text

_SUMS = {"+".join(stats): stats for length in range(1, 5) for stats in permutations(STATS, length)}


class Pool(Struct, frozen=True):
    dice: int
    makeup: str
    """Such as `Body 2 + Grace 4 + 1 Cloak`."""

    def __str__(self) -> str:
        return f"{self.makeup} = {self.dice}d10"


class Approach(Struct):
    """How an action is done, as the words of its command say."""

    stats: list[Stat] = []
    kinds: list[str] = []
    traits: list[str] = []

    def take(self, who: Character, words: Words, kinds: Sequence[str]) -> bool:
        """Take the next word if it is a stat, `STAT+STAT`, one of `kinds`, or a trait with dice."""
        if said := words.take(_SUMS):
            self.stats += _SUMS[said]
        elif kind := words.take(kinds):
            self.kinds.append(kind)
        elif trait := words.take(one.name for one in who.sheet.traits if one.dice):
            self.traits.append(trait)
        else:
            return bool(words.take(["with", "+"]))
        return True


def pool(who: Character, approach: Approach, *kinds: str) -> Pool:
    """The named stats, summed, with the dice of gear, secrets and conditions. There is always one die (invented)."""
    sheet, play = who.sheet, who.play
    stats, kinds = approach.stats, (*kinds, *approach.kinds)
    if len(set(stats)) < len(stats):
        raise Refused("Name each stat once")
    play.require(set(stats) <= set(stats_in_play(play.fight.house_rules)), "This table plays without Courage")
    by_magic = "telekinesis" in kinds
    if by_magic:
        play.require(sheet.has("unicorn"), f"{who.name} is no unicorn, and has no telekinesis")
    scores = [1 if by_magic else sheet.score(stat) for stat in stats]
    bearing = {*stats, *kinds}
    bonuses = [(one.dice, one.name) for one in sheet.traits if one.name in approach.traits or bearing & set(one.rolls)]
    bonuses += who.modifiers(*bearing)
    dice = max(sum(scores) + sum(amount for amount, _ in bonuses), 1)
    if dice > limits.DICE:
        raise Refused(f"A roll is limited to {limits.DICE:,} dice; clear a condition")
    named = " + ".join(f"{stat.title()} {score}" for stat, score in zip(stats, scores, strict=True))
    return Pool(dice, named + terms_text(bonuses))


def roll(who: Character, rule: str, purpose: str, dice: Pool) -> tuple[int, str]:
    """The hits, and the working."""
    faces = who.roll(rule, f"{who.name} {purpose}: {dice}", *[10] * dice.dice)
    hits = sum(2 if face == 10 else face >= 8 for face in faces)
    return hits, f"{dice.makeup} ({', '.join(map(str, faces))})"


def hits_text(hits: int) -> str:
    return count_of(hits, "hit") if hits else "no hits"
