"""D3: a pool of d10s, in which 8 and 9 are a hit and 10 is two."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import permutations

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import count_of, terms_text
from affray.fight.faces import CountedHits, read_hits
from affray.rules.destiny.sheet import STATS, Character, Sheet, Stat, stats_in_play
from affray.ruleset.words import Words

_SUMS = {"+".join(stats): stats for length in range(1, 5) for stats in permutations(STATS, length)}


class Pool(Struct, frozen=True):
    dice: int
    makeup: str
    """Such as `Body 2 + Grace 4 + 1 Cloak`."""

    def __str__(self) -> str:
        return f"{self.makeup} = {self.dice}d10"


class Approach(Struct, frozen=True):
    """How an action is done, as the words of its command say."""

    stats: tuple[Stat, ...] = ()
    kinds: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()

    def taking(self, who: Character, words: Words, kinds: Sequence[str]) -> "Approach | None":
        """With the next word, if it is a stat, `STAT+STAT`, one of `kinds`, or a trait with dice."""
        if kind := words.take(kinds):
            who.play.require(
                kind != "telekinesis" or who.sheet.has("unicorn"), f"{who.name} is no unicorn, and has no telekinesis"
            )
            return replace(self, kinds=(*self.kinds, kind))
        if said := words.take(_SUMS):
            in_play = stats_in_play(who.play.fight.house_rules)
            who.play.require(set(_SUMS[said]) <= set(in_play), "This table plays without Courage")
            return replace(self, stats=self.stats + _SUMS[said])
        if trait := words.take(one.name for one in who.sheet.traits if one.dice):
            return replace(self, traits=(*self.traits, trait))
        return self if words.take(["with", "+"]) else None


USUAL = Approach()


def pool(who: Character, approach: Approach, usual: tuple[Stat, ...], *kinds: str) -> Pool:
    """The named stats or else the `usual` ones, summed, with the dice of gear, secrets and conditions."""
    stats = approach.stats or usual
    bonuses = tuple(who.modifiers(*stats, *kinds, *approach.kinds)) if who.combatant.conditions else ()
    return _summed(who.sheet, approach, stats, kinds, bonuses)


@lru_cache(maxsize=4096)
def _summed(
    sheet: Sheet,
    approach: Approach,
    stats: tuple[Stat, ...],
    kinds: tuple[str, ...],
    bonuses: tuple[tuple[int, str], ...],
) -> Pool:
    """There is always one die (invented). D10: by telekinesis, each stat counts 1."""
    if len(set(stats)) < len(stats):
        raise Refused("Name each stat once")
    scores = [1 if "telekinesis" in approach.kinds else sheet.score(stat) for stat in stats]
    bearing = {*stats, *kinds, *approach.kinds}
    gear = [(one.dice, one.name) for one in sheet.traits if one.name in approach.traits or bearing & set(one.rolls)]
    dice = max(sum(scores) + sum(amount for amount, _ in (*gear, *bonuses)), 1)
    if dice > limits.DICE:
        raise Refused(f"A roll is limited to {limits.DICE:,} dice; clear a condition")
    named = " + ".join(f"{stat.title()} {score}" for stat, score in zip(stats, scores, strict=True))
    return Pool(dice, named + terms_text((*gear, *bonuses)))


def roll(who: Character, rule: str, purpose: str, dice: Pool) -> tuple[int, str]:
    """The hits, and the working."""
    if not who.play.narrating:
        return _hits(who.roll(rule, "", *[10] * dice.dice, sees=_hits)), ""
    shorthand = partial(read_hits, dice.dice, [_hits((face,)) for face in range(1, 11)])
    faces = who.roll(rule, f"{who.name} {purpose}: {dice}", *[10] * dice.dice, sees=_hits, shorthand=shorthand)
    seen = "counted at the table" if isinstance(faces, CountedHits) else ", ".join(map(str, faces))
    return _hits(faces), f"{dice.makeup} ({seen})"


def _hits(faces: tuple[int, ...]) -> int:
    return faces.count(8) + faces.count(9) + 2 * faces.count(10)


def hits_text(hits: int) -> str:
    return count_of(hits, "hit") if hits else "no hits"
