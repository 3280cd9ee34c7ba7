"""How much each combatant can harm each other one. A rating is found once, and is kept for all who are alike."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from affray.effects.aiming import reach_of
from affray.effects.meaning import is_like_a_weapon
from affray.fight.effect import Effect
from affray.language.words import Words
from affray.ruleset import routine
from affray.ruleset.attack import Attack, hindrance_of_cover
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.orders import words_to_use
from affray.tactics.situation import recall_of_one, recall_of_two
from affray.tactics.trials import Impact, Someone, impact_of, try_effect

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
    name: str = ""
    """What a routine or a grab would call it."""


class Rating(Struct, frozen=True, gc=False):
    """How much one combatant can harm another."""

    ways: tuple[Way, ...]
    """The most harmful first."""
    harm: float
    blow: float
    reach: int
    shooting: float
    """The harm of the best way that is a shot."""
    is_partial: bool = False
    """Whether the rules refused some deed."""


HARMLESS = Rating((), 0, 1, 1, 0)


class Profile(Struct, frozen=True, gc=False):
    """What a combatant's sheet offers."""

    harmful: tuple[Deed, ...]
    """The deeds that only do harm."""
    spare_health: float
    aid: tuple[Deed, ...]
    stances: tuple[Deed, ...]
    """The deeds that spend the combat step on themselves."""
    others: dict[str, tuple[Deed, ...]]
    """The rest, by step."""


def profile_of(who: Someone) -> Profile:
    return recall_of_one(_profile, who)


def _profile(who: Someone) -> Profile:
    rules = rules_of(who.play)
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
    return Profile(tuple(harmful), rules.tactics.spare_health(who), tuple(aid), tuple(stances), others)


def rating_of(attacker: Someone, target: Someone) -> Rating:
    if attacker is target or attacker.state != "up":
        return HARMLESS
    rating = recall_of_two(_rating, attacker, target)
    # A rule may allow a deed only with an ally nearby, say, which the two alone do not show.
    return _rating(attacker, target) if rating.is_partial else rating


def both_ratings(one: Someone, other: Someone) -> tuple[Rating, Rating, float]:
    """Return what the one deals to the other, what they take, and their spare health. Every turn asks for all three."""
    return rating_of(one, other), rating_of(other, one), profile_of(one).spare_health


def harm_past_cover(shooter: Someone, target: Someone, way: Way) -> float:
    ways = recall_of_two(_past_cover, shooter, target).ways if way.is_attack else ()
    return next((one.harm for one in ways if one.deed == way.deed), way.harm)


def _past_cover(shooter: Someone, target: Someone) -> Rating:
    shooter.update(conditions=shooter.combatant.conditions + hindrance_of_cover(shooter.play))
    return rating_of(shooter, target)


def _impacts(attacker: Someone, target: Someone) -> list[tuple[Deed, Impact]]:
    rules = rules_of(attacker.play)
    found = [(deed, impact_of(attacker, target, deed)) for deed in profile_of(attacker).harmful]
    for effect in attacker.combatant.specials:
        if is_like_a_weapon(effect, attacker):
            deed = Deed(words_to_use(rules, effect.name), reach=reach_of(effect), uses=effect.name, is_plain=True)
            found.append((deed, replace(try_effect(attacker, target, effect), reach=reach_of(effect))))
    return found


def _rating(attacker: Someone, target: Someone) -> Rating:
    command, impacts, ways = attack_command(rules_of(attacker.play)), _impacts(attacker, target), []
    known = attacker.combatant
    for deed, impact in impacts:
        is_attack = command is not None and deed.verb == command.verb
        # An attack is kept even if it seems useless, since a sample can miss a rare hit.
        if impact.reach and (impact.harm or is_attack):
            name = _name_of(attacker, target, deed, is_attack)
            times = routine.length_with(known, name, not is_attack) if known.routine else known.attacks * is_attack
            harm = impact.harm * max(times, 1)
            blow = impact.harm / impact.lands if impact.lands else 1
            ways.append(Way(deed, impact.reach, impact.lands, blow, harm, is_attack, name))
    ways.sort(key=lambda way: -way.harm)
    is_partial = not all(impact.reach for _, impact in impacts)
    if not ways:
        return replace(HARMLESS, is_partial=is_partial)
    shooting = next((way.harm for way in ways if way.reach >= SHOT), 0)
    return Rating(tuple(ways), ways[0].harm, ways[0].blow, ways[0].reach, shooting, is_partial)


def _name_of(attacker: Someone, target: Someone, deed: Deed, is_attack: bool) -> str:
    command = attack_command(rules_of(attacker.play))
    if not (is_attack and command and isinstance(command.run, Attack)):
        return deed.uses
    return command.run.name_of_attack(attacker, command.run.read(attacker, target, Words(deed.words)))


class Form(Struct, frozen=True, gc=False):
    """How a combatant would stand against a rival after some change."""

    deals: Rating | None = None
    """None if they would be out of the fight."""
    takes: float = 0
    spare_health: float = 0
    gained: tuple[Effect, ...] = ()
    """What the conditions that they would gain do."""
    turns: int = _TURNS_WITH_NO_END


def form_after(who: Someone, rival: Someone, change: Callable[[], object]) -> Form:
    """`change` must roll no dice."""
    play, had = who.play, {one.name for one in who.combatant.conditions}
    with play.trial():
        change()
        if who.state != "up":
            return Form()
        new = [one for one in who.combatant.conditions if one.name not in had]
        gained = tuple(filter(None, map(play.fight.definition_of, new)))
        turns = [max(one.until.round - play.fight.round, 1) for one in new if one.until]
        turns += [_TURNS_TO_SHAKE_OFF for one in gained if one.ends]
        takes, spare = rating_of(rival, who).harm, profile_of(who).spare_health
        return Form(rating_of(who, rival), takes, spare, gained, min(turns, default=_TURNS_WITH_NO_END))
