"""Fights that only one trick wins, each with the commands that a good player would give."""

from unittest import mock

from affray.tactics.orders import read_order
from affray.tactics.pilot import Autopilot
from affray.tactics.worth import Plan
from tests.support.tactics import FIGHTS, party_wins


def _first_up(me):
    return next(one.name for one in me.play.everyone() if one.state == "up" and not one.is_ally_of(me))


def _move(me, square):
    return [f"move {square}"] if me.combatant.at != square else []


def _shove(me, is_clever):
    return [*_move(me, "f3"), "shove golem" if is_clever else "attack golem"]


def _cover(me, is_clever):
    return [*_move(me, "c5" if is_clever else "b1"), f"attack {_first_up(me)}"]


def _door(me, is_clever):
    is_open = bool(me.play.fight.field.board.open_doors)
    if _first_up(me) == "Archer":
        return [*["open g1"] * (not is_open), "attack archer bow"]
    weapon = "sword" if me.play.fighters[1].combatant.at == "e1" else "bow"
    return [*_move(me, "f1"), f"attack ghoul {weapon}", *["close g1"] * (is_open and is_clever)]


def _reaction(me, _):
    return ["attack ogre" if me.play.fighters[-1].state == "up" else f"attack {_first_up(me)}"]


LINES = {"shove": _shove, "cover": _cover, "door": _door, "reaction": _reaction}


def scripted_wins(name, fights, is_clever):
    """Return the share of fights that the script wins, with the trick or without. The autopilot plays the foes."""
    choose, lines = Autopilot._next_plan, []

    def next_plan(pilot, me, may_react):
        if not me.is_hero:
            return choose(pilot, me, may_react)
        if not pilot._done:
            lines[:] = LINES[name](me, is_clever)
        return Plan(0, read_order(me.play, lines.pop(0))) if lines else None

    def reacts(_pilot, _who, _moment, _effect, other):
        return not is_clever or other.name == "Ogre" or other.play.fighters[-1].state != "up"

    with mock.patch.multiple(Autopilot, _next_plan=next_plan, _is_worth_a_reaction=reacts):
        return party_wins(FIGHTS / f"{name}.toml", fights)
