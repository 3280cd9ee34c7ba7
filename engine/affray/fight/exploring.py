"""M5, M6: going from exploring to a fight and back, and giving the alerted their places."""

from collections.abc import Sequence
from typing import Any

from affray.battlefield import grid
from affray.fight.awareness import look_around, look_as
from affray.fight.conditions import hand_on, reschedule
from affray.fight.events import Aside, Exploring, Ordered, Seen
from affray.fight.order import begin_fight, give_places
from affray.fight.places import position, put_near
from affray.fight.play import Fighter, Play
from affray.fight.turns import pass_turn

Someone = Fighter[Any]


def set_up(play: Play[Any]) -> None:
    """Start a new fight. With fog and no aware foe, the party starts by exploring."""
    for fighter in play.present():
        play.rules.arrive(fighter)
    look_around(play)
    if play.fight.field.fog:
        play.emit(Exploring(True))
        enlist(play)
    else:
        begin_fight(play)


def aware_foes(play: Play[Any]) -> list[Someone]:
    everyone, party = (play.fighters[who] for who in play.fight.present), play.fight.party_side
    return [one for one in everyone if _is_active(one) and one.combatant.side != party]


def _is_active(one: Someone) -> bool:
    return one.state == "up" and one.combatant.aware is not False


def has_anyone_to_enlist(play: Play[Any]) -> bool:
    fight = play.fight
    return any(_is_active(play.fighters[who]) for who in fight.aside) or (fight.exploring and bool(aware_foes(play)))


def enlist(play: Play[Any]) -> None:
    """Put everyone who is up and aware into the order. A foe among them ends the exploring, with a new round."""
    with play.within(unseen=frozenset(), by_a_player=False, actor=None, forced=False, secret=False):
        fight = play.fight
        newcomers = [one for who in fight.aside if _is_active(one := play.fighters[who])]
        ids = [one.id for one in newcomers]
        if newcomers:
            play.emit(Aside(tuple(who for who in fight.aside if who not in ids)))
        if fight.has_turns and not fight.ended:
            give_places(play, newcomers)
        elif newcomers:
            play.emit(Ordered((*fight.order, *ids)))
        foes = aware_foes(play)
        _give_leads(play, [one for one in foes if fight.exploring or one in newcomers])
        if foes and (fight.exploring or fight.ended):
            play.emit(Exploring(False))
            play.emit(Ordered(tuple(sorted(play.fight.order))))
            begin_fight(play)


def _give_leads(play: Play[Any], foes: Sequence[Someone]) -> None:
    """Whoever has been alerted knows where the party was at that moment, even if they did not see it."""
    party = [at for one in play.everyone() if one.combatant.side == play.fight.party_side and (at := position(one))]
    for side, foe in {one.combatant.side: one for one in foes}.items():
        if party and (here := position(foe)):
            play.emit(Seen(side, lead=grid.square(min(party, key=lambda at: grid.distance(here, at)))))
        look_as(play, side)


def set_aside(play: Play[Any], fighters: Sequence[Someone]) -> None:
    """Take them out of the order, and leave them where they are."""
    ids = [one.id for one in fighters if one.id in play.fight.order]
    reschedule(play, lambda _, until: hand_on(play.fight.order, ids, until))
    play.emit(Ordered(tuple(who for who in play.fight.order if who not in ids)))
    play.emit(Aside((*play.fight.aside, *ids)))


def make_unaware(play: Play[Any], fighters: Sequence[Someone], calm: bool) -> None:
    for fighter in fighters:
        fighter.update(aware=False, calm=calm, holding=False)
    set_aside(play, fighters)
    if play.fight.turn in play.fight.aside and not play.in_effect:
        pass_turn(play)


def explore(play: Play[Any]) -> None:
    """Go back to exploring, from a fight or from camp. Only the party, and whoever is to arrive, keeps a place."""
    from_camp = play.fight.in_camp
    play.emit(Exploring(True))
    others = [one for one in play.everyone() if one.combatant.side != play.fight.party_side and not one.is_hero]
    set_aside(play, [one for one in others if not one.combatant.arrives])
    play.emit(Ordered(tuple(sorted(play.fight.order))))
    for fighter in play.everyone():
        if fighter.combatant.holding:
            fighter.update(holding=False)
    if from_camp and (start := next(filter(None, map(position, play.everyone())), None)):
        for newcomer in (one for one in play.everyone() if one.combatant.at is None):
            put_near(newcomer, start)
