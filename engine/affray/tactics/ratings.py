"""What each deed would do to each target. It is found by trying the deed, and is kept for all who are alike."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused, TooManyDice
from affray.effects.dispatcher import dispatcher_of
from affray.fight.cache import cache_key, cached, recall
from affray.fight.effect import Effect
from affray.fight.health import health_on
from affray.fight.odds import estimate
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.tactics import Deed

Someone = Fighter[Any]

SHOT = 3
"""A reach of this many squares or more counts as shooting."""
_TURNS_TO_SHAKE_OFF, _TURNS_WITH_NO_END = 2, 4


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


class Way(Struct, frozen=True, gc=False):
    """One way to harm one target."""

    deed: Deed
    reach: int
    lands: float
    blow: float
    """The harm of each blow that lands."""
    harm: float
    """The harm of a whole combat step."""
    is_attack: bool


class Rating(Struct, frozen=True, gc=False):
    """How much one combatant can harm another."""

    ways: tuple[Way, ...]
    """The most harmful first."""
    harm: float
    blow: float
    reach: int
    shooting: float
    """The harm of the best way that is a shot."""


HARMLESS = Rating((), 0, 1, 1, 0)


class Arsenal:
    """The deeds that only do harm. All who have the same ones share one object, which is quick to look up by."""

    def __init__(self, deeds: tuple[Deed, ...]) -> None:
        self.deeds = deeds


class Profile(Struct, frozen=True, gc=False):
    arsenal: Arsenal
    spare_health: float
    aid: tuple[Deed, ...]
    stances: tuple[Deed, ...]
    """The deeds that spend the combat step on themselves."""
    others: dict[str, tuple[Deed, ...]]
    """The rest, by step."""
    takes: dict[Arsenal, Rating] = {}
    """What each arsenal would do to them. `rating_of` fills this in."""


def profile_of(who: Someone) -> Profile:
    return recall(who.cache_key or cache_key(who)) or cached(who.cache_key, partial(_profile, who))


def _profile(who: Someone) -> Profile:
    tactics, fight = rules_of(who.play).tactics, who.play.fight
    harmful, aid, stances, others = [], [], [], dict[str, tuple[Deed, ...]]()
    for deed in tactics.deeds(who):
        if deed.step == "combat" and deed.aim == "enemy" and not deed.gives:
            harmful.append(deed)
        elif deed.aim == "fallen":
            aid.append(deed)
        elif deed.step == "combat" and deed.aim == "self":
            stances.append(deed)
        else:
            others[deed.step] = (*others.get(deed.step, ()), deed)
    own = who.combatant.attacks if all(deed.same_for for deed in harmful) else cache_key(who)
    arsenal = cached((Arsenal, fight.rules, own, *harmful), partial(Arsenal, tuple(harmful)))
    return Profile(arsenal, tactics.spare_health(who), tuple(aid), tuple(stances), others)


def rating_of(attacker: Someone, target: Someone) -> Rating:
    if attacker is target or attacker.state != "up":
        # The rules would refuse these, and the refusal would be kept for all who are alike.
        return HARMLESS
    arsenal, takes = profile_of(attacker).arsenal, profile_of(target).takes
    return takes.get(arsenal) or takes.setdefault(arsenal, _rating(attacker, target))


def _rating(attacker: Someone, target: Someone) -> Rating:
    command, ways = attack_command(rules_of(attacker.play)), []
    for deed in profile_of(attacker).arsenal.deeds:
        impact, is_attack = impact_of(attacker, target, deed), command is not None and deed.verb == command.verb
        # An attack is kept even if it seems useless, since a sample can miss a rare hit.
        if impact.reach and (impact.harm or is_attack):
            harm = impact.harm * (attacker.combatant.attacks if is_attack else 1)
            blow = impact.harm / impact.lands if impact.lands else 1
            ways.append(Way(deed, impact.reach, impact.lands, blow, harm, is_attack))
    ways.sort(key=lambda way: -way.harm)
    if not ways:
        return HARMLESS
    shooting = next((way.harm for way in ways if way.reach >= SHOT), 0)
    return Rating(tuple(ways), ways[0].harm, ways[0].blow, ways[0].reach, shooting)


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


class Form(Struct, frozen=True, gc=False):
    """How a combatant would stand against a rival after some change."""

    deals: Rating | None = None
    """None if they would be out of the fight."""
    takes: float = 0
    spare_health: float = 0
    gained: tuple[Effect, ...] = ()
    """What the conditions that they would gain do."""
    turns: int = _TURNS_WITH_NO_END


def form_after(who: Someone, rival: Someone, what: Hashable, change: Callable[[], object]) -> Form:
    """`change` must roll no dice, and `what` must stand for all that bears on it besides `who`."""
    key = Form, what, who.cache_key or cache_key(who), rival.cache_key or cache_key(rival), who is rival
    return recall(key) or cached(key, partial(_form_after, who, rival, change))


def _form_after(who: Someone, rival: Someone, change: Callable[[], object]) -> Form:
    play, had = who.play, {one.name for one in who.combatant.conditions}
    with trying(play):
        change()
        if who.state != "up":
            return Form()
        new = [one for one in who.combatant.conditions if one.name not in had]
        gained = tuple(filter(None, map(play.fight.definition_of, new)))
        turns = [max(one.until.round - play.fight.round, 1) for one in new if one.until]
        turns += [_TURNS_TO_SHAKE_OFF for one in gained if one.ends]
        takes, spare = rating_of(rival, who).harm, profile_of(who).spare_health
        return Form(rating_of(who, rival), takes, spare, gained, min(turns, default=_TURNS_WITH_NO_END))
