"""Tries a deed or a special on a copy of the fight, to find what it does on average."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from affray.base.errors import Refused, TooManyDice
from affray.effects.dispatcher import dispatcher_of
from affray.fight.cache import cache_key, cached, recall
from affray.fight.effect import Effect
from affray.fight.health import health_on
from affray.fight.odds import estimate, sample
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.special_text import about_lines, most_blows

Someone = Fighter[Any]


class Impact(Struct, frozen=True, gc=False):
    """What something does to one target, on average."""

    works: float = 0
    harm: float = 0
    lands: float = 0
    """The chance that it does any harm or healing."""
    healing: float = 0
    reach: int = 1

    @classmethod
    def of(cls, odds: Odds, reach: int = 1) -> "Impact":
        works, mean = 1.0 if odds.hit is None else float(odds.hit), float(odds.mean)
        lands = float(sum(chance for amount, chance in odds.amounts.items() if amount))
        return cls(works, mean if odds.unit == "damage" else 0, lands, mean if odds.unit == "healing" else 0, reach)


def impact_of(me: Someone, target: Someone, deed: Deed) -> Impact:
    """Return what the deed would do, from any distance. If the rules refuse it, its reach is 0."""
    if deed.aim != "enemy":
        return _impact(me, target, deed)
    # A game's own summary of a target serves more targets, but takes longer to make than their key.
    key = Impact, deed, None if deed.same_for else cache_key(me), cache_key(target)
    return recall(key) or cached(key, partial(_impact, me, target, deed))


def _impact(me: Someone, target: Someone, deed: Deed) -> Impact:
    play = me.play
    if deed.aim == "enemy" and (chance := rules_of(play).tactics.chance_to_hit(me, target, deed)) is not None:
        return Impact(chance, chance, chance, reach=deed.reach or 1)

    def find() -> Impact:
        reaches, odds = list[int](), None
        with unless_forbidden(), trying(play), play.meanwhile(reaches=reaches):
            play.rewind(replace(play.fight, has_effects=False))
            odds = estimate(play, partial(perform, me, deed.line(target)))
        if odds is None:
            return Impact(reach=0)
        found = Impact.of(odds, deed.reach or min(reaches, default=1))
        # A game that counts no damage is taken to do 1 with each hit.
        is_uncounted = deed.aim == "enemy" and not odds.unit and odds.hit and not deed.gives
        return replace(found, harm=found.works, lands=found.works) if is_uncounted else found

    house_rules = play.fight.house_rules
    if deed.aim != "enemy":
        theirs: Hashable = cache_key(target), me is target, health_on(target.sheet, play.rules, house_rules)
    elif narrowed := rules_of(play).tactics.as_a_target(target):
        theirs = narrowed, target.state, target.combatant.immune, play.fight.rules, *house_rules.values()
    else:
        theirs = cache_key(target)
    return cached((deed, None if deed.same_for else cache_key(me), theirs), find)


def impact_of_effect(effect: Effect, me: Someone, target: Someone) -> Impact:
    """A forecast must not depend on what was cached before it, so the key holds all that bears on the result."""
    play, about = me.play, about_lines(effect.lines, me.play.rules)
    key: tuple[Hashable, ...] = effect.do, effect.otherwise, effect.resist, cache_key(target), me is target
    if effect.weapon is not None or about.names_self or about.has_a_doer or "vs" in effect.resist.lower():
        key += (cache_key(me),)
    if about.heals:
        key += tuple(health_on(one.sheet, play.rules, play.fight.house_rules) for one in (me, target))
    elif most_blows(effect, play.rules) > 1:
        # A second blow may find the target already fallen.
        key += health_on(target.sheet, play.rules, play.fight.house_rules)
    if effect.weapon is not None:
        key += (msgpack.encode((effect.weapon, [one for one in me.combatant.effects if one.when == "hit"])),)
    if about.moment:
        key += play.fight.map, me.id, target.id, *[(one.at, one.state) for one in play.fight.combatants]

    def find() -> Impact:
        with trying(play):
            return Impact.of(estimate(play, partial(dispatcher_of(play).try_out, effect, me, [target])))

    return cached(key, find)


def once(who: Someone, run: Callable[[], object]) -> None:
    """Run something that is not expected to roll. If it does, its dice are always the same."""
    with unless_forbidden():
        sample(who.play, run)


def perform(who: Someone, line: str) -> None:
    """Have them give a command that takes no step."""
    play = who.play
    with play.meanwhile(out_of_turn=who.id, before=play.before, acting=who.id, action_of=who.id, forced=False):
        dispatcher_of(play).run_alone(play, line)


@contextmanager
def unless_forbidden() -> Iterator[None]:
    """Leave the block if a rule forbids what it does. A fault that the GM could mend is still reported."""
    try:
        yield
    except (RuleSetFailed, TooManyDice):
        raise
    except Refused:
        pass


@contextmanager
def trying(play: Play[Any]) -> Iterator[None]:
    """Take back whatever the block does."""
    fight = play.fight
    with play.meanwhile(events=[], narrating=False, scored=None, roster_changes=play.roster_changes):
        try:
            yield
        finally:
            play.rewind(fight)
