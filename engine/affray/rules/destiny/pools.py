"""D3: a pool of d10s, and the words that say what goes into it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.destiny.sheet import STATS, Character, Sheet, Stat, stats_in_play
from affray.ruleset import ModifierDice, Refused, Snapshot, Words, roll_hits, roll_modifiers, squares
from affray.ruleset.wording import count_of, terms_text

TELEKINESIS_REACH = 6
_HITS_BY_FACE = (0, 0, 0, 0, 0, 0, 0, 1, 1, 2)
_SUMS = {"+".join(stats): stats for length in range(1, 5) for stats in permutations(STATS, length)}


class Pool(Struct, frozen=True):
    dice: int
    makeup: str
    """Such as `Body 2 + Grace 4 + 1 Cloak`."""
    more: ModifierDice = ()

    def __str__(self) -> str:
        return f"{self.makeup} = {self.dice}d10"


class Approach(Struct, frozen=True):
    """How an action is done, as the words of its command say."""

    stats: tuple[Stat, ...] = ()
    kinds: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()

    @property
    def reach(self) -> int:
        """D10: these rules have no ranges, so a shot reaches whatever it can see."""
        if "telekinesis" in self.kinds:
            return TELEKINESIS_REACH
        return squares.ANY_DISTANCE if "ranged" in self.kinds else 1

    @property
    def means(self) -> str:
        return " by telekinesis" if "telekinesis" in self.kinds else ""

    def taking(self, who: Character, words: Words, kinds: Sequence[str] = ()) -> "Approach | None":
        """Add the next word, if it is a stat, `STAT+STAT`, `telekinesis`, one of `kinds`, or a trait with dice."""
        if kind := words.take([*kinds, "telekinesis"]):
            is_able = kind != "telekinesis" or who.sheet.has("unicorn")
            who.play.require(is_able, f"{who.name} is not a unicorn, and has no telekinesis")
            return replace(self, kinds=(*self.kinds, kind))
        if said := words.take(_SUMS):
            in_play = stats_in_play(who.play.fight.house_rules)
            who.play.require(set(_SUMS[said]) <= set(in_play), "This table plays without Courage")
            return replace(self, stats=self.stats + _SUMS[said])
        if trait := words.take(one.name for one in who.sheet.traits if one.dice):
            return replace(self, traits=(*self.traits, trait))
        return self if words.take(["with", "+"]) else None


def read_approach(who: Character, words: Words, kinds: Sequence[str] = ()) -> Approach:
    approach = Approach()
    while words and (fuller := approach.taking(who, words, kinds)):
        approach = fuller
    if words:
        words.finish([*STATS, *kinds, "telekinesis", *(trait.name for trait in who.sheet.traits)])
    return approach


def variations(who: Character) -> list[tuple[str, Approach]]:
    """Return each group of answers that a question offers, after the word that picks it."""
    groups = [("", Approach())]
    if who.sheet.has("unicorn"):
        groups.append(("telekinesis", Approach(kinds=("telekinesis",))))
    return groups + [(one.name, Approach(traits=(one.name,))) for one in who.sheet.traits if one.dice and not one.rolls]


def pool(who: Character, approach: Approach, usual: tuple[Stat, ...], *kinds: str) -> Pool:
    """Sum the named stats, or else the `usual` ones, and the dice of gear, secrets and conditions.

    There is always one die (invented). D10: by telekinesis, each stat counts 1.
    """
    return _pool(who.snapshot, approach, usual, kinds)


@lru_cache(maxsize=4096)
def _pool(who: Snapshot[Sheet], approach: Approach, usual: tuple[Stat, ...], kinds: tuple[str, ...]) -> Pool:
    stats = approach.stats or usual
    if len(set(stats)) < len(stats):
        raise Refused("Name each stat once")
    scores = {stat: 1 if "telekinesis" in approach.kinds else who.sheet.score(stat) for stat in stats}
    purposes = {*stats, *kinds, *approach.kinds}
    gear = (one for one in who.sheet.traits if one.name in approach.traits or purposes & set(one.rolls))
    bonuses = [*((one.dice, one.name) for one in gear), *who.modifiers(*purposes)]
    dice = max(sum(scores.values()) + sum(amount for amount, _ in bonuses), 1)
    makeup = " + ".join(f"{stat.title()} {score}" for stat, score in scores.items()) + terms_text(bonuses)
    return Pool(dice, makeup, who.modifier_dice(*sorted(purposes)))


def roll(who: Character, rule: str, purpose: str, dice: Pool) -> tuple[int, str]:
    """Return the hits and the working. A modifier is a number of dice here, so any dice for one are rolled first."""
    if dice.more:
        terms = roll_modifiers(who, rule, dice.more)
        dice = Pool(max(dice.dice + sum(amount for amount, _ in terms), 1), dice.makeup + terms_text(terms))
    hits, faces = roll_hits(
        who, rule, f"{who.name} {purpose}: {dice}" if who.play.narrating else "", dice.dice, _HITS_BY_FACE
    )
    return hits, f"{dice.makeup} ({faces})"


def hits_text(hits: int) -> str:
    return count_of(hits, "hit") if hits else "no hits"
