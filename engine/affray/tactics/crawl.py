"""How the autopilot takes a party through a dungeon, between its fights.

The party goes to the nearest room or foe that it has not yet come to. It knows the way there, but no secret door.
"""

from math import inf
from typing import Any

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.effects.runners import runners_of
from affray.fight.awareness import alert
from affray.fight.items import count_in, is_called
from affray.fight.places import footprint, position
from affray.fight.play import Play
from affray.language.intent import Intent
from affray.ruleset.doors import board_for, can_open
from affray.ruleset.items import add_item, is_defeated, items_of, remove_item
from affray.ruleset.line import Line
from affray.ruleset.marching import AtDoor, March, marchers
from affray.tactics.orders import order, whom
from affray.tactics.trials import Someone, unless_forbidden


class Crawl:
    def __init__(self, play: Play[Any]) -> None:
        self._play = play
        self._visited: Squares = 0
        """The squares that are no longer worth going to."""
        self._tried_to_pick: set[tuple[int, str]] = set()

    def go_on(self) -> bool:
        """Take one step of the crawl, which may start a fight. Return False if there is nowhere left to go."""
        company = marchers(self._play)
        if not company:
            return False
        self._take_keys(company[0])
        return self._march_to_a_goal(company) or self._pick_a_lock(company)

    def _take_keys(self, taker: Someone) -> None:
        """Keys are taken from defeated foes, and from those of the party who have to be left behind."""
        play = self._play
        wanted = [door for door in play.fight.field.doors if door.locked and door.key]
        for body in play.present() if wanted else ():
            if is_defeated(body.combatant) and body.combatant.aware is not False:
                for item in items_of(body):
                    if any(is_called(item, door.key) for door in wanted):
                        remove_item(body, item, count_in(item))
                        add_item(taker, item)

    def _march_to_a_goal(self, company: list[Someone]) -> bool:
        play, leader = self._play, company[0]
        fight, board = play.fight, board_for(leader, company)
        foes = [one for one in play.present() if _is_waiting(one)]
        # The party stops beside a foe whom it has not seen, and walks into a room that it has only looked into.
        goals = sum({board.places[one.combatant.at] for one in foes})
        goals = board.step(goals) & ~goals
        for _, squares in fight.field.squares_by_room:
            goals |= 0 if squares & self._visited else squares & ~board.doors
        others = sum({footprint(one) for one in play.present() if one.state == "up" and one not in company})
        goal = self._nearest(company, goals & ~self._visited, others)
        if goal is None:
            return False
        self._march(leader, goal)
        if play.fight.exploring and (position(leader) == goal or play.fight is fight):
            self._visited |= board.of(goal)
            self._spring([one for one in foes if (at := position(one)) and grid.distance(at, goal) <= 1])
        return True

    def _nearest(self, company: list[Someone], goals: Squares, blocked: Squares = 0) -> grid.Point | None:
        board = board_for(company[0], company)
        rings = board.rings(board.places[company[0].combatant.at], "on foot", inf, blocked, until=goals)
        return board.first(rings[-1] & goals) if rings[-1] & goals else None

    def _march(self, leader: Someone, to: grid.Point) -> None:
        if position(leader) != to:
            self._give(leader, "march", March(grid.square(to)))

    def _give(self, who: Someone, verb: str, intent: Intent) -> None:
        play = self._play
        with unless_forbidden(), play.within():
            runners_of(play).run_command(play, Line(order(play, verb, intent).command, intent, whom(who)))

    def _spring(self, foes: list[Someone]) -> None:
        """The GM would have someone hidden strike once the party is beside them."""
        for foe in foes:
            foe.update(hidden=False)
        alert(self._play, foes)

    def _pick_a_lock(self, company: list[Someone]) -> bool:
        """Each of the party tries each lock once."""
        field = self._play.fight.field
        for door in field.doors:
            picker = next((one for one in company if (one.id, door.at) not in self._tried_to_pick), None)
            is_in_the_way = field.sign(door.at) == grid.CLOSED_DOOR and not can_open(company, door)
            beside = field.board.beside(field.board.places[door.at])
            if picker and door.pick and is_in_the_way and (goal := self._nearest(company, beside)):
                self._tried_to_pick.add((picker.id, door.at))
                self._march(picker, goal)
                if self._play.fight.exploring and position(picker) == goal:
                    self._give(picker, "pick", AtDoor(door.at))
                return True
        return False


def _is_waiting(one: Someone) -> bool:
    known = one.combatant
    return known.aware is False and one.state == "up" and not known.calm and known.side != one.play.fight.party_side
