"""Giving, finding and ending conditions (T9), and keeping their durations right when turns move (T11).

A condition's bearer is the combatant who has it. A combatant's place is their position in the order, which comes
once in each round whether or not they take a turn there.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import count_of, fold
from affray.fight.effect import Effect, Forbidden, Modifier
from affray.fight.effect_text import what_it_does, what_they_change
from affray.fight.events import ConditionChanged, Defined, ZoneSet
from affray.fight.health import immunities
from affray.fight.perception import is_in_the_partys_sight
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Edge, Fight, Until, Zone


def find(who: Fighter[Any], name: str) -> Condition | None:
    for condition in who.combatant.conditions:
        if condition.name == name or fold(condition.name) == fold(name):
            return condition
    return None


def give(who: Fighter[Any], condition: Condition, rule: str = "T9", if_idle: str = "") -> None:
    """Give the condition, replacing any that has the same name. The log says `if_idle` if it has nothing to do."""
    give_each([(who, condition)], rule, if_idle)


def give_each(gifts: Iterable[tuple[Fighter[Any], Condition]], rule: str = "T9", if_idle: str = "") -> None:
    """Give each their condition. Those of whom the log would say the same share one line."""
    alike: dict[object, list[tuple[Fighter[Any], Condition]]] = {}
    for who, offered in gifts:
        condition = _attach(who, offered, rule)
        if condition and who.play.narrating and not condition.quiet:
            # A line that names the hidden among the seen would tell players how many are hidden.
            alike.setdefault((_news(who, condition, if_idle, "their"), who.is_secret), []).append((who, condition))
    for group in alike.values():
        (who, condition), bearers = group[0], [one for one, _ in group]
        what, working, lasting = _news(who, condition, if_idle, "their" if group[1:] else "")
        gains = f" {'gain' if group[1:] else 'gains'} the {what}"
        who.play.tell(rule, bearers, gains, working=working, result=lasting, tone="note", secret=condition.secret)


def _news(who: Fighter[Any], condition: Condition, if_idle: str, own: str) -> tuple[str, str, str]:
    """Return what they gain, what it does and how long it lasts. `own` may stand for the bearer's name."""
    play = who.play
    whose = own if condition.until and condition.until.who == who.id else ""
    lasting = duration(condition, play.fight, lambda anchor: not play.fighters[anchor].is_secret, whose)
    working = effect(condition, play.fight, play.rules.low_is_good, for_gm=condition.secret)
    working = working or (if_idle if condition.definition is None else "")
    return f"{'secret ' if condition.secret else ''}condition {condition.name}", working, lasting


def _attach(who: Fighter[Any], condition: Condition, rule: str) -> Condition | None:
    """Return the condition as they now have it, or None if they are immune."""
    play = who.play
    if play.fight.definitions:
        condition = with_definition(condition, play.fight.definitions)
    if (immune := immunities(who)) and fold(condition.name) in (fold(str(one)) for one in immune):
        play.tell(rule, who, f" is immune to the condition {condition.name}", secret=condition.secret)
        return None
    require_dice_are_rolled(play, condition.modifiers)
    if play.context.effect and play.context.effect.sustained_by is not None:
        condition = replace(condition, sustained_by=play.context.effect.sustained_by)
    # A secret condition leaves an open one of the same name alone, since players would see that one vanish.
    for older in who.combatant.conditions:
        if (
            fold(older.name) == fold(condition.name)
            and (older.secret or not condition.secret)
            and not _keeps_its_own_end(who, older, condition)
        ):
            _change(who, older, None)
    play.emit(ConditionChanged(who.id, len(who.combatant.conditions), condition))
    return condition


def _keeps_its_own_end(who: Fighter[Any], older: Condition, newer: Condition) -> bool:
    """F5: a second source of a standard condition does not cut the first short. What adds up is not kept twice."""
    play, defined = who.play, who.play.fight.definition_of(older)
    if not (play.rules.has_standard_conditions and play.context.effect and defined):
        return False
    if defined.lines or any(one.amount for one in older.modifiers):
        return False
    is_longer = newer.until is not None and (older.until is None or older.until.round > newer.until.round)
    return is_longer or replace(older, until=newer.until) != newer


def require_dice_are_rolled(play: Play[Any], modifiers: Sequence[Modifier]) -> None:
    if not play.rules.rolls_dice_modifiers and any(one.dice for one in modifiers):
        raise Refused("These rules take no dice as a modifier; give a number, such as `+2`")


def definition_named(name: str, definitions: Sequence[Effect]) -> int | None:
    """Return the place of the file's definition of this name, or else of the latest that was made on the spot."""
    # One that was made in secret must not turn a later, open condition of that name into a secret.
    usable = ((place, one) for place, one in enumerate(definitions) if not (one.secret and one.on_the_spot))
    places = [place for place, one in usable if fold(one.name) == fold(name)]
    if not places:
        return None
    return places[-1] if definitions[places[0]].on_the_spot else places[0]


def define(play: Play[Any], definition: Effect) -> int:
    """Add a definition to the fight's, unless it is there already. Return its place."""
    if definition not in play.fight.definitions:
        if len(play.fight.definitions) >= limits.EFFECTS:
            raise Refused(f"A fight is limited to {limits.EFFECTS} definitions of conditions; use one that it has")
        play.emit(Defined(definition))
    return play.fight.definitions.index(definition)


def definition_for(play: Play[Any], condition: Condition) -> int | None:
    """Return the place of the condition's definition. A bare name that has none takes the common one, if any."""
    place, common = definition_named(condition.name, play.fight.definitions), play.fight.common_conditions
    if place is None and not condition.modifiers and (found := definition_named(condition.name, common)) is not None:
        return define(play, common[found])
    return place


def with_definition(condition: Condition, definitions: Sequence[Effect]) -> Condition:
    """Tie the condition to the definition of its name, if there is one."""
    place = definition_named(condition.name, definitions) if condition.definition is None else condition.definition
    if place is None:
        return condition
    defined = definitions[place]
    modifiers = condition.modifiers or defined.modifiers
    return replace(condition, definition=place, modifiers=modifiers, secret=condition.secret or defined.secret)


def stopping_condition(who: Fighter[Any]) -> Condition | None:
    """Return the first of their conditions that takes their turns away."""
    for condition in who.combatant.conditions:
        if (defined := who.play.fight.definition_of(condition)) and defined.skips_turn:
            return condition
    return None


def forbids(who: Fighter[Any], what: Forbidden) -> bool:
    definition_of = who.play.fight.definition_of
    return any((defined := definition_of(held)) and what in defined.forbids for held in who.combatant.conditions)


def end(who: Fighter[Any], condition: Condition, rule: str = "T9") -> None:
    _change(who, condition, None)
    who.play.tell(rule, who, f"'s {condition.name} ends", tone="note", secret=condition.quiet or condition.secret)


def _change(who: Fighter[Any], old: Condition, new: Condition | None) -> None:
    who.play.emit(ConditionChanged(who.id, who.combatant.conditions.index(old), new))


def for_rounds(fight: Fight, rounds: int) -> Until:
    """Return the moment that many rounds from now, at this same point in the order."""
    if fight.turn is None:
        return Until(max(fight.round, 1) + rounds - 1, counted=True)
    return Until(fight.round + rounds, fight.turn, "start", counted=True)


def to_turn(fight: Fight, who: int, edge: Edge, *, not_this_one: bool = False) -> Until:
    """Return the next start or end of a combatant's turn. With `not_this_one`, a turn under way does not count."""
    # T11: a held turn is still to be played, so it is that combatant's next turn.
    if edge == "end" and fight.combatants[who].holding:
        return Until(_round_of_latest_place(fight, who), who, edge)
    ends_with_this_turn = edge == "end" and fight.turn == who and not not_this_one
    this_round = max(fight.round, 1)
    if fight.has_passed(who) and not ends_with_this_turn:
        return Until(this_round + 1, who, edge)
    return Until(this_round, who, edge)


def reach(play: Play[Any], who: int | None, edge: Edge, of_round: int | None = None) -> None:
    """End the conditions that last until this start or end of a turn, or until the round's end if `who` is None.

    The turn belongs to the current round, unless `of_round` gives another.
    """
    fight = play.fight
    if not fight.timed:
        return
    now = fight.round if of_round is None else of_round
    for bearer, condition, until in timed_conditions(play):
        if who is None:
            # T11: a turn that is still held has not ended with the round.
            is_held = until.who is not None and until.edge == "end" and fight.combatants[until.who].holding
            is_due = until.round <= now and not is_held
        else:
            is_due = until.round <= now and (until.who, until.edge) == (who, edge)
        if until.last_turn is not None:
            # `finished` is the round of the latest turn that the bearer has finished.
            is_bearers_turn = bearer.id == who
            if is_bearers_turn:
                finished = now if edge == "end" else now - 1
            elif bearer.combatant.holding:
                finished = _round_of_latest_place(fight, bearer.id) - 1
            else:
                finished = _round_of_latest_place(fight, bearer.id)
            if is_due and finished < until.last_turn:
                # T11: the condition has a turn still to cover, so it lasts until that turn ends.
                _change(bearer, condition, replace(condition, until=Until(until.last_turn, bearer.id, "end")))
                continue
            is_due = is_due or (is_bearers_turn and edge == "start" and now > until.last_turn)
        if is_due:
            end(bearer, condition)
    for zone in fight.zones:
        if zone.until and zone.until.round <= now and (who is None or (zone.until.who, zone.until.edge) == (who, edge)):
            end_zone(play, zone)


def end_zone(play: Play[Any], zone: Zone, rule: str = "P6") -> None:
    play.emit(ZoneSet(play.fight.zones.index(zone)))
    is_secret = zone.effect.secret or not is_in_the_partys_sight(play.fight, zone.squares)
    play.tell(rule, f"The zone {zone.effect.name} ends", tone="note", secret=is_secret)


def timed_conditions(play: Play[Any]) -> list[tuple[Fighter[Any], Condition, Until]]:
    """Return the bearer, the condition and its end, for each condition that has a duration."""
    fight = play.fight
    if not fight.timed:
        return []
    found = []
    everyone = fight.combatants
    for who in fight.present:
        for one in everyone[who].conditions:
            if one.until is not None:
                found.append((play.fighters[who], one, one.until))
    return found


def end_all_timed(play: Play[Any]) -> None:
    """T11: when a fight ends, so does every condition and zone that has a duration, and every wait to react."""
    for bearer, condition, _ in timed_conditions(play):
        end(bearer, condition, "T11")
    for zone in play.fight.zones:
        if zone.until or (zone.effect.lasts and not zone.effect.sustained):
            end_zone(play, zone, "T11")
    for one in play.present():
        if one.combatant.has_reacted or one.combatant.readied:
            one.update(has_reacted=False, readied=None)


def reschedule(play: Play[Any], moved: Callable[[int, Until], Until]) -> None:
    """Give each timed condition the end that `moved` returns for its bearer's id and its present end."""
    for bearer, condition, until in timed_conditions(play):
        if (new := moved(bearer.id, until)) != until:
            _change(bearer, condition, replace(condition, until=new))
    for place, zone in enumerate(play.fight.zones):
        # A zone has no bearer whose turns it must cover, so its user stands in.
        if zone.until and (new := replace(moved(zone.bearer or 0, zone.until), last_turn=None)) != zone.until:
            play.emit(ZoneSet(place, replace(zone, until=new)))


def fix_covered_turns(play: Play[Any], movers: Collection[int]) -> None:
    """Record the last turn that each condition covers. Call this before the `movers` hold or change places (T11)."""
    fight = play.fight

    def fixed(bearer: int, until: Until) -> Until:
        if until.who in movers and bearer not in movers and not until.counted:
            # T9: a condition that was tied to a mover's turn by name follows that turn.
            return replace(until, last_turn=None)
        if until.last_turn is not None or fight.combatants[bearer].holding:
            return until
        return replace(until, last_turn=_last_covered_turn(fight, bearer, until))

    reschedule(play, fixed)


def resume_held_turn(who: Fighter[Any]) -> None:
    """Adjust a combatant's conditions when they take a held turn, which replaces their turn in this round (T11)."""
    fight = who.play.fight
    held_since = _round_of_latest_place(fight, who.id)

    def moved(bearer: int, until: Until) -> Until:
        last_turn = until.last_turn
        if bearer != who.id or (last_turn is None and not until.counted):
            return until
        if last_turn is None:
            # The condition was given during the hold, so the held turn is the first turn that it covers.
            last_turn = _last_covered_turn(fight, bearer, until) - 1
        if last_turn >= held_since:
            last_turn += fight.round - held_since
        return replace(until, last_turn=last_turn)

    reschedule(who.play, moved)


def hand_on(order: Sequence[int], leaving: Collection[int], until: Until) -> Until:
    """Keep an end at the same point in the order when its combatant leaves, by tying it to whoever comes next."""
    if until.who not in leaving or until.who not in order:
        return until
    follower = next((who for who in order[order.index(until.who) :] if who not in leaving), None)
    return replace(until, who=follower, edge="start")


def _last_covered_turn(fight: Fight, bearer: int, until: Until) -> int:
    """Return the round of the bearer's last turn before the condition ends."""
    if until.who is None or until.who not in fight.order or bearer not in fight.order:
        bearer_goes_first = True
    elif until.who == bearer:
        return max(until.round, fight.round) if until.edge == "end" else until.round - 1
    elif until.round <= fight.round and (fight.has_passed(bearer) or fight.has_passed(until.who)):
        bearer_goes_first = fight.has_passed(bearer)
    else:
        bearer_goes_first = fight.order.index(bearer) < fight.order.index(until.who)
    return until.round if bearer_goes_first else until.round - 1


def _round_of_latest_place(fight: Fight, who: int) -> int:
    """Return the round in which a combatant's place last came. A turn that they hold belongs to that round."""
    return fight.round if fight.has_passed(who) else fight.round - 1


def effect(condition: Condition, fight: Fight, low_is_good: bool, for_gm: bool) -> str:
    defined = fight.definition_of(condition)
    acts = what_it_does(defined, for_gm) if defined else ""
    escape = condition.escape and f"escaped by {condition.escape}"
    return ", ".join(filter(None, (what_they_change(condition.modifiers, low_is_good), acts, escape)))


def rounds_left(until: Until, fight: Fight) -> int:
    later_rounds = until.round - max(fight.round, 1)
    if until.who is not None and fight.has_passed(until.who):
        return later_rounds
    return later_rounds + 1


def duration(condition: Condition | Zone, fight: Fight, may_name: Callable[[int], bool], whose: str = "") -> str:
    """Describe when the condition ends. `may_name` says whether the reader may know of a given combatant.

    `whose` is a word to use for the combatant whose turn ends it, in place of their name.
    """
    until = condition.until
    if until is None:
        return ""
    if until.counted:
        return f"for {count_of(rounds_left(until, fight), 'round')}"
    if until.who is None:
        return f"until the end of round {until.round}"
    name = fight.combatants[until.who].name if may_name(until.who) else "someone"
    later = "next " if until.who == fight.turn and until.round > fight.round else ""
    whose = whose or f"{name}'s"
    return f"until the {until.edge} of {whose} {later}turn"
