"""M3, M4: what one side sees and remembers. Views, players' actions and the autopilot all ask here.

`affray.fight.awareness` records each change as an event, so an old moment never needs to be looked at again.

A player's paths are found on the map as they know it.
"""

from collections.abc import Collection, Iterable
from functools import cached_property

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.battlefield.grid import Map
from affray.fight.state import Combatant, Fight, Sight

_BLIND = Sight()


class Perception:
    def __init__(self, fight: Fight, side: str) -> None:
        self._fight, self._side = fight, side
        self.recorded = fight.sights.get(side, _BLIND)

    def sees(self, who: int) -> bool:
        """Return whether they are in sight. Whether they are also hidden is a separate question."""
        one = self._fight.combatants[who]
        is_one_of_them = one.side == self._side and one.aware is not False
        return is_one_of_them or who in self.recorded.who or not self._fight.field.fog

    @property
    def map(self) -> Map:
        ground = self._fight.map
        if not self._fight.field.fog:
            return ground
        return self.recorded.known or grid.resized((), len(ground[0]), len(ground), grid.UNKNOWN)

    @cached_property
    def squares(self) -> Squares:
        """The squares that they see now."""
        fight = self._fight
        members = [one for who in fight.present if (one := fight.combatants[who]).side == self._side]
        return seen_by(fight, [one for one in members if one.aware is not False and one.state in ("up", "down")])

    def look_for_others(self) -> frozenset[int]:
        """Return who is in sight now, which is what is then recorded. Someone aware who is off the map always is."""
        fight, side, squares = self._fight, self._side, self.squares
        board, everyone, found = fight.field.board, fight.combatants, []
        for who in fight.present:
            one = everyone[who]
            here = board.places[one.at] if one.size == 1 else board.footprint(one.at, one.size)
            is_aware = one.aware is not False
            if (here & squares or (is_aware and not here)) and not (is_aware and one.side == side):
                found.append(who)
        return frozenset(found)


def seen_by(fight: Fight, watchers: Iterable[Combatant]) -> Squares:
    """Return the squares that any of them sees, with the walls and doors around that floor."""
    board, darkness, seen = fight.field.board, fight.field.darkness, 0
    # A room's walls are outside its squares, so a wall is seen only by the light on the floor beside it.
    lit = (~darkness | _lit_by_lights(fight)) & ~board.blocks_sight if darkness else -1
    for one in watchers:
        if one.at and board.places[one.at]:
            at = grid.point(one.at)
            line = board.sight_from(at, one.size)
            seen |= line & lit | (board.sight_from(at, one.size, max(one.darkvision, 1)) if line & darkness else 0)
    return board.with_walls(seen)


def light_of(one: Combatant) -> int:
    return max(one.light, *(item.light for item in one.items)) if one.items else one.light


def _lit_by_lights(fight: Fight) -> Squares:
    """The light of someone hidden would give them away, so it does not count."""
    board, lit = fight.field.board, 0
    for who in fight.present:
        one = fight.combatants[who]
        if (one.light or one.items) and one.at and board.places[one.at] and one.state != "out" and not one.hidden:
            lit |= board.sight_from(grid.point(one.at), one.size, reach) if (reach := light_of(one)) else 0
    return lit


def is_in_the_partys_sight(fight: Fight, squares: Iterable[str]) -> bool:
    seen = Perception(fight, fight.party_side).squares if fight.field.fog else -1
    return any(fight.field.board.places[at] & seen for at in squares)


def side_of_a_seat(fight: Fight, own: Collection[int]) -> str:
    """A player sees what their first combatant's side does, and a spectator what the party does."""
    first = min(own, default=len(fight.combatants))
    return fight.combatants[first].side if first < len(fight.combatants) else fight.party_side


def is_secret(fight: Fight, who: int, own: Collection[int] = ()) -> bool:
    """Return whether the player of the `own` combatants must not learn of this one. With none, it is a spectator."""
    if who in own:
        return False
    if fight.combatants[who].hidden or who in fight.never_seen:
        return True
    return fight.field.fog and not Perception(fight, side_of_a_seat(fight, own)).sees(who)
