"""T5: initiative, and where each combatant goes in the order."""

from collections import Counter
from typing import Any

from affray.base.errors import Refused
from affray.fight.conditions import fix_covered_turns, hand_on, reschedule
from affray.fight.events import Aside, Ordered, Passed
from affray.fight.gather import gather
from affray.fight.places import in_the_way_of, position, put_near
from affray.fight.play import Fighter, Play
from affray.fight.turns import begin_round, cut_in, pass_turn


def begin_fight(play: Play[Any]) -> None:
    """Have everyone roll for their place, and begin the next round."""
    _roll_initiative(play, play.everyone(), [])
    ranked = sorted(play.everyone(), key=lambda fighter: fighter.combatant.initiative)
    play.emit(Ordered(tuple(fighter.id for fighter in ranked)))
    begin_round(play)
    pass_turn(play)


def place_newcomers(play: Play[Any], newcomers: list[Fighter[Any]], beside: tuple[int, bool] | None = None) -> None:
    for newcomer in newcomers:
        play.rules.arrive(newcomer)
    if unaware := [one for one in newcomers if one.combatant.aware is False]:
        play.emit(Aside((*play.fight.aside, *(one.id for one in unaware))))
    aware = [one for one in newcomers if one not in unaware]
    if play.fight.has_turns:
        give_places(play, aware, beside)
    else:
        play.emit(Ordered((*play.fight.order, *(one.id for one in aware))))


def give_places(play: Play[Any], newcomers: list[Fighter[Any]], beside: tuple[int, bool] | None = None) -> None:
    """T5: late arrivals are placed by the rule that placed the rest, and wait if that place has gone by.

    With `beside`, the GM has chosen the place: it is another combatant's id, and whether to go after that one.
    """
    fight = play.fight
    # While nobody has yet done anything, as when an empty fight is being filled, no place has gone by.
    untouched = fight.round == 1 and fight.step == "move" and fight.passed.bit_count() <= 1
    if beside is None:
        _roll_initiative(play, newcomers, play.everyone())
    for newcomer in newcomers:
        if beside is None:
            _take_place(newcomer)
        else:
            _put_beside(newcomer, *beside)
            beside = (newcomer.id, True)
        if not untouched and play.fight.turn in play.fight.order[play.fight.order.index(newcomer.id) :]:
            play.emit(Passed((newcomer.id,)))
    if play.in_effect:
        # An effect never moves the turn, since it may be acting in the middle of passing it.
        return
    first = next((one for one in play.everyone() if one.state == "up"), None)
    if fight.turn is None:
        pass_turn(play)
    elif untouched and first and first.id in (newcomer.id for newcomer in newcomers):
        cut_in(first)


def bring_in(fighter: Fighter[Any]) -> None:
    """Have someone arrive who was awaited. They keep the place that they were given in the order."""
    play, at = fighter.play, position(fighter)
    fighter.update(arrives=0, state="up", reason="", hidden=fighter.combatant.arrives_hidden)
    if at and in_the_way_of(fighter, at):
        put_near(fighter, at)
    play.tell("T5", fighter, " arrives", tone="note")
    if play.fight.map and at is None:
        play.tell("T10", fighter, " is off the map until they move or are placed", tone="note", secret=True)
    play.rules.settle(fighter, fighter.sheet)


def roll_again(play: Play[Any], group: list[Fighter[Any]], each: bool) -> None:
    """Place the group by one new roll, or with `each` by one roll each. Nobody gains or loses a turn by it."""
    ids = {require_place(fighter) for fighter in group}
    _leave_places(play, ids)
    play.emit(Ordered(tuple(who for who in play.fight.order if who not in ids)))
    rollers = group if each else group[:1]
    gather(rollers, _roll)
    _break_ties(play, rollers, play.everyone())
    for fighter in group:
        if not each:
            fighter.update(initiative=group[0].combatant.initiative)
        _take_place(fighter)


def require_place(fighter: Fighter[Any]) -> int:
    """Return their id, if they are in the order."""
    if fighter.id in fighter.play.fight.aside:
        fix = "`alert` gives them a place" if fighter.state == "up" else "they get a place when they are up"
        raise Refused(f"{fighter.name} is not in the order; {fix}")
    return fighter.id


def _leave_places(play: Play[Any], ids: set[int]) -> None:
    """T11: a count of rounds runs to a point in the order, and does not follow whoever had the turn there."""
    fix_covered_turns(play, ids)
    order = play.fight.order
    reschedule(play, lambda _, until: hand_on(order, ids, until) if until.counted else until)


def _take_place(fighter: Fighter[Any]) -> None:
    play, score = fighter.play, fighter.combatant.initiative
    others, order = play.everyone(), play.fight.order
    slower = (place for place, other in enumerate(others) if score and other.combatant.initiative > score)
    place = next(slower, len(others))
    play.emit(Ordered((*order[:place], fighter.id, *order[place:])))


def move_in_order(mover: Fighter[Any], other: int, after: bool) -> None:
    require_place(mover.play.fighters[other])
    _leave_places(mover.play, {require_place(mover)})
    _put_beside(mover, other, after)


def _put_beside(mover: Fighter[Any], other: int, after: bool) -> None:
    play = mover.play
    order = [who for who in play.fight.order if who != mover.id]
    place = order.index(other) + after
    # Taking a neighbor's score keeps the order sorted, which placing a late arrival relies on.
    mover.update(initiative=play.fight.combatants[other].initiative)
    play.emit(Ordered((*order[:place], mover.id, *order[place:])))


def _roll_initiative(play: Play[Any], arriving: list[Fighter[Any]], placed: list[Fighter[Any]]) -> None:
    if play.house_rule("initiative") != "rules":
        return
    leaders: dict[str | int, Fighter[Any]] = {}
    led = [(one, leaders.setdefault(one.combatant.kind if one.combatant.together else one.id, one)) for one in arriving]
    gather([*leaders.values()], _roll)
    _break_ties(play, [*filter(_may_roll_off, leaders.values())], [*filter(_may_roll_off, placed)])
    for fighter, leader in led:
        if fighter is not leader:
            play.tell("T5", fighter, " shares the roll of ", leader, needs_all_seen=True)
            fighter.update(initiative=leader.combatant.initiative)


def _roll(one: Fighter[Any]) -> None:
    one.update(initiative=one.play.rules.initiative(one))


def _may_roll_off(one: Fighter[Any]) -> bool:
    """A tie is left alone if a roll-off would give away someone who is still to arrive, or is out of sight."""
    return not (one.combatant.arrives or (one.play.narrating and one.play.fight.field.fog and one.is_secret))


def _break_ties(play: Play[Any], arriving: list[Fighter[Any]], placed: list[Fighter[Any]]) -> None:
    while play.rules.breaks_ties and (tied := _tied(arriving, placed)):
        for fighter, further in zip(tied, gather(tied, play.rules.break_tie), strict=True):
            if further is None:
                return
            score = fighter.combatant.initiative
            # Those already placed with one score are a group, or were put side by side, and stay so.
            along = [one for one in placed if one.combatant.initiative == score] if fighter in placed else [fighter]
            for one in along:
                one.update(initiative=(*score, further))


def _tied(arriving: list[Fighter[Any]], placed: list[Fighter[Any]]) -> list[Fighter[Any]]:
    """Return those whose score equals or begins another's score, where at least one of the two is arriving."""

    def beginnings(fighters: list[Fighter[Any]]) -> Counter[tuple[int, ...]]:
        scores = [fighter.combatant.initiative for fighter in fighters]
        return Counter([score[:length] for score in scores for length in range(1, len(score) + 1)])

    of_arrivals = beginnings(arriving)
    of_all = beginnings(arriving + placed) if placed else of_arrivals
    waiting = {one.combatant.initiative: one for one in reversed(placed) if of_arrivals[one.combatant.initiative]}
    return [*waiting.values()] + [fighter for fighter in arriving if of_all[fighter.combatant.initiative] > 1]
