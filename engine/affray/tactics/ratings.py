"""How much each combatant can harm each other one. A rating is found once, and is kept for all who are alike."""

from collections.abc import Callable, Hashable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.effects.aiming import reach_of
from affray.fight.cache import cache_key, cached, recall
from affray.fight.effect import Effect
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.special_text import command_for, is_like_a_weapon
from affray.tactics.trials import Impact, Someone, impact_of, impact_of_effect, trying

SHOT = 3
"""A reach of this many squares or more counts as shooting."""
_TURNS_TO_SHAKE_OFF, _TURNS_WITH_NO_END = 2, 4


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
    """The deeds that only do harm, and the specials that are like weapons.

    All who have the same ones share one object, which is quick to look up by.
    """

    def __init__(self, deeds: tuple[Deed, ...], specials: tuple[Effect, ...]) -> None:
        self.deeds, self.specials = deeds, specials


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
    rules, fight = rules_of(who.play), who.play.fight
    harmful, aid, stances, others = [], [], [], dict[str, tuple[Deed, ...]]()
    for deed in rules.tactics.deeds(who):
        if deed.step == "combat" and deed.aim == "enemy" and not deed.gives:
            harmful.append(deed)
        elif deed.aim == "fallen":
            aid.append(deed)
        elif deed.step == "combat" and deed.aim == "self":
            stances.append(deed)
        else:
            others[deed.step] = (*others.get(deed.step, ()), deed)
    specials = tuple(one for one in who.combatant.specials if is_like_a_weapon(one, rules))
    own = who.combatant.attacks if all(deed.same_for for deed in harmful) and not specials else cache_key(who)
    arsenal = cached((Arsenal, fight.rules, own, *harmful), partial(Arsenal, tuple(harmful), specials))
    return Profile(arsenal, rules.tactics.spare_health(who), tuple(aid), tuple(stances), others)


def rating_of(attacker: Someone, target: Someone) -> Rating:
    if attacker is target or attacker.state != "up":
        # The rules would refuse these, and the refusal would be kept for all who are alike.
        return HARMLESS
    arsenal, takes = profile_of(attacker).arsenal, profile_of(target).takes
    return takes.get(arsenal) or takes.setdefault(arsenal, _rating(attacker, target))


def _impacts(attacker: Someone, target: Someone) -> list[tuple[Deed, Impact]]:
    arsenal = profile_of(attacker).arsenal
    found = [(deed, impact_of(attacker, target, deed)) for deed in arsenal.deeds]
    for effect in arsenal.specials:
        with trying(attacker.play):
            # A rating serves all who are alike, so it leaves out whatever their hits set off.
            attacker.update(specials=(), items=())
            impact = impact_of_effect(effect, attacker, target)
        command = command_for(rules_of(attacker.play), effect.name)
        deed = Deed(command, reach=reach_of(effect), uses=effect.name, is_plain=True)
        found.append((deed, replace(impact, reach=reach_of(effect))))
    return found


def _rating(attacker: Someone, target: Someone) -> Rating:
    command, ways = attack_command(rules_of(attacker.play)), []
    for deed, impact in _impacts(attacker, target):
        is_attack = command is not None and deed.verb == command.verb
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
