"""Tries a deed or a special on a copy of the fight, to find what it does on average."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused, TooManyDice
from affray.effects.dispatcher import dispatcher_of
from affray.effects.meaning import meaning_of, most_blows
from affray.effects.runners import runners_of
from affray.fight.effect import Effect
from affray.fight.odds import estimate, sample
from affray.fight.questions import Odds
from affray.language.words import Words
from affray.ruleset.attack import Attack
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.orders import order_for
from affray.tactics.situation import Someone as Someone
from affray.tactics.situation import recall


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
    if deed.aim == "enemy" and _states_its_odds(me, deed):
        impact = try_deed(me, target, deed)
    else:
        impact = recall(try_deed, (me, target), deed, rolls=True, as_hurt=deed.aim != "enemy")
    # A rule may allow it only with an ally nearby, say, which the two alone do not show.
    return impact if impact.reach else try_deed(me, target, deed)


def try_deed(me: Someone, target: Someone, deed: Deed) -> Impact:
    play, reaches, odds = me.play, list[int](), None
    with unless_forbidden(), play.trial(), play.within(reaches=reaches):
        play.rewind(replace(play.fight, has_effects=False))
        odds = _odds_of(me, target, deed)
    if odds is None:
        return Impact(reach=0)
    found = Impact.of(odds, deed.reach or min(reaches, default=1))
    # A game that counts no damage is taken to do 1 with each hit.
    is_uncounted = deed.aim == "enemy" and not odds.unit and odds.hit and not deed.gives
    return replace(found, harm=found.works, lands=found.works) if is_uncounted else found


def _attack_of(me: Someone, deed: Deed) -> Attack[Any, Any, Any] | None:
    command = attack_command(rules_of(me.play))
    attack = command.run if command and command.verb == deed.verb and deed.reach else None
    return attack if isinstance(attack, Attack) else None


def _states_its_odds(me: Someone, deed: Deed) -> bool:
    """An attack that works out its own odds for the table is taken at its word."""
    return (attack := _attack_of(me, deed)) is not None and type(attack).odds is not Attack.odds


def _odds_of(me: Someone, target: Someone, deed: Deed) -> Odds:
    play = me.play
    if (attack := _attack_of(me, deed)) is None:
        return estimate(play, partial(perform, me, deed, target))
    with play.within(actor=me.id, cause=me.id, forced=False):
        way = attack.read(me, target, Words(deed.words))
        attack.require(me, target, way)
        if _states_its_odds(me, deed):
            return attack.odds(me, target, way)
        return estimate(play, partial(attack.resolve, me, target, way))


def impact_of_effect(effect: Effect, me: Someone, target: Someone) -> Impact:
    """Return what the effect does to the target. What it does to anyone else is weighed apart."""
    meaning = meaning_of(effect, me.play, me)
    riders = [one for one in me.combatant.effects if one.when == "hit"] if effect.weapon is not None else []
    riders = [one for one in riders if not one.is_offered]
    do = meaning.do.on_self if me is target else meaning.do.on_target
    otherwise = meaning.otherwise.on_self if me is target else meaning.otherwise.on_target
    test = {key: getattr(effect, key) for key in ("weapon", "resist", "magical")}
    effect = Effect(effect.name, "use", do.texts, otherwise.texts, **test)
    # A second blow may find the target already fallen.
    as_hurt = "heal" in meaning.lines.does or most_blows(effect, meaning) > 1
    in_company = do.names_others or otherwise.names_others
    return recall(try_effect, (me, target), effect, *riders, rolls=True, as_hurt=as_hurt, in_company=in_company)


def try_effect(me: Someone, target: Someone, effect: Effect, *riders: Effect) -> Impact:
    """`riders` are the specials that a hit with the effect's weapon sets off."""
    play = me.play
    with play.trial():
        me.update(specials=riders, items=())
        return Impact.of(estimate(play, partial(dispatcher_of(play).try_out, effect, me, [target])))


def once(who: Someone, run: Callable[[], object]) -> None:
    """Run something that is not expected to roll. If it does, its dice are always the same."""
    with unless_forbidden():
        sample(who.play, run)


def perform(who: Someone, deed: Deed, target: Someone) -> None:
    """Have them do it without taking a step."""
    play = who.play
    with play.within(actor=who.id, cause=who.id, forced=False):
        runners_of(play).run_alone(play, order_for(deed, target))


@contextmanager
def unless_forbidden() -> Iterator[None]:
    """Leave the block if a rule forbids what it does. A fault that the GM could mend is still reported."""
    try:
        yield
    except (RuleSetFailed, TooManyDice):
        raise
    except Refused:
        pass
