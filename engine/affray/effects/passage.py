"""What can interrupt one move: zones, and enemies who react as the mover comes or leaves (P6, X1 to X3)."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.effects import aiming, interruptions, zones
from affray.effects.reactions import Reactions, Reply, has_a_reaction
from affray.fight.awareness import look_around
from affray.fight.context import Moment
from affray.fight.effect import Effect
from affray.fight.perception import seen_by
from affray.fight.places import is_above, out_of_range, position
from affray.fight.play import Fighter
from affray.fight.speed import speed_of

Someone = Fighter[Any]
DISENGAGED = "disengaged"
_When = Literal["enemy leaves", "enemy comes"]


class _Watcher(NamedTuple):
    who: Someone
    when: _When
    reach: int
    effect: Effect | None = None
    """With none, it is an opportunity attack as the mover leaves, or a readied action as they come."""


def passage_for(
    mover: Someone, is_own_move: bool, reactions: Reactions, catch_up: Callable[[], object]
) -> "Passage | None":
    """Return None if nothing could interrupt the move."""
    fight = mover.play.fight
    may_react = is_own_move and (fight.has_effects or mover.play.shared_rule("opportunity_attacks"))
    watchers = _watchers_of(mover, reactions) if may_react and not mover.combatant.hidden else []
    waits_at_a_door = may_react and fight.has_effects and any(one.readied for one in fight.combatants)
    if not (watchers or fight.zones or waits_at_a_door):
        return None
    return Passage(mover, is_own_move, watchers, reactions, catch_up)


def _watchers_of(mover: Someone, reactions: Reactions) -> list[_Watcher]:
    play, side, found = mover.play, mover.combatant.side, list[_Watcher]()
    is_careful = mover.has_mark(DISENGAGED)
    strikes = play.shared_rule("opportunity_attacks") and not (is_careful or play.fight.ended)
    has_specials = not play.fight.features.isdisjoint(("enemy leaves", "enemy comes"))
    for who in play.fight.order:
        one, enemy = play.fight.combatants[who], play.fighters[who]
        if not (strikes or has_specials or one.readied) or one.side == side or not position(enemy):
            continue
        may_strike = strikes and interruptions.may_strike_at_leavers(enemy)
        if may_strike and (reach := interruptions.reach_at_leavers(enemy, mover)):
            found.append(_Watcher(enemy, "enemy leaves", reach))
        if one.readied and one.readied.when == interruptions.ENEMY_COMES and has_a_reaction(enemy):
            found.append(_Watcher(enemy, "enemy comes", interruptions.reach_of_readied(enemy)))
        for effect in one.effects:
            whens: tuple[_When, ...] = ("enemy comes",) if is_careful else ("enemy comes", "enemy leaves")
            if (when := next((it for it in whens if it == effect.when), None)) and reactions.is_able(enemy, effect):
                reach = effect.area.size if effect.area else aiming.reach_of(effect)
                found.append(_Watcher(enemy, when, reach, effect))
    return found


class Passage:
    def __init__(
        self,
        mover: Someone,
        is_own_move: bool,
        watchers: Sequence[_Watcher],
        reactions: Reactions,
        catch_up: Callable[[], object],
    ) -> None:
        """`catch_up` plays whatever the action has set off so far."""
        self._mover, self._is_own_move, self._watchers = mover, is_own_move, list(watchers)
        self._reactions, self._catch_up, self._play = reactions, catch_up, mover.play
        self._zones = [(zone, zones.squares_of(mover.play, zone)) for zone in mover.play.fight.zones]
        self._seen: dict[_Watcher, bool] = {}
        self.has_paused = False

    def leave(self, here: Point, there: Point, /) -> bool:
        """Play what comes before a step. Return whether the move goes on."""
        self._seen = {one: self._has_in_reach(one, here) for one in self._watchers}
        left = [one for one, saw in self._seen.items() if one.when == "enemy leaves" and saw]
        return self._offer(here, [one for one in left if not self._has_in_reach(one, there)])

    def enter(self, there: Point, has_opened_a_door: bool, /) -> bool:
        """Play what comes after a step. Return whether the move goes on."""
        mover, fight = self._mover, self._play.fight
        here = fight.field.board.footprint(grid.square(there), mover.combatant.size)
        is_in_a_zone = any(here & squares and zones.would_act_on(zone, mover) for zone, squares in self._zones)
        if is_in_a_zone or (has_opened_a_door and any(one.readied for one in fight.combatants)):
            self._pause_at(there)
            if not self._may_go_on(there):
                return False
        waiting = [one for one, saw in self._seen.items() if one.when == "enemy comes" and not saw]
        return self._offer(there, [one for one in waiting if self._has_in_reach(one, there)])

    def _offer(self, at: Point, due: Sequence[_Watcher]) -> bool:
        mover = self._mover
        for who in dict.fromkeys(one.who for one in due):
            self._pause_at(at)
            theirs = [one for one in due if one.who is who]
            moment = Moment(theirs[0].when)
            replies = self._reactions.replies(moment, who, mover, [one.effect for one in theirs if one.effect])
            if any(one.effect is None for one in theirs) and (built_in := self._built_in(who, theirs[0].when)):
                replies.insert(0, built_in)
            self._reactions.ask(moment, who, mover, replies)
            self._catch_up()
            # Whoever has passed is not asked again in the same move.
            self._watchers = [one for one in self._watchers if one not in theirs]
            if not self._may_go_on(at):
                return False
        return True

    def _built_in(self, who: Someone, when: _When) -> Reply | None:
        if when == "enemy leaves":
            return interruptions.opportunity_attack(who, self._mover) if has_a_reaction(who) else None
        return interruptions.readied_action(who, self._mover) if who.combatant.readied and has_a_reaction(who) else None

    def _pause_at(self, at: Point) -> None:
        self.has_paused = True
        if position(self._mover) != at:
            self._mover.update(at=grid.square(at))
            look_around(self._play)
        self._catch_up()

    def _may_go_on(self, at: Point) -> bool:
        mover = self._mover
        is_there = position(mover) == at and mover.id in self._play.fight.present
        return is_there and (not self._is_own_move or (mover.state == "up" and speed_of(mover) > 0))

    def _has_in_reach(self, watcher: _Watcher, at: Point) -> bool:
        fight, one, size = self._play.fight, watcher.who.combatant, self._mover.combatant.size
        is_melee, square = watcher.reach == 1, grid.square(at)
        if out_of_range(fight.map, one.at, one.size, square, size, one.reach if is_melee else watcher.reach):
            return False
        if is_melee and is_above(self._mover, watcher.who):
            return False
        return not fight.field.fog or bool(seen_by(fight, [one]) & fight.field.board.footprint(square, size))

    def foresee(self, path: Sequence[Point], /) -> list[tuple[str, str]]:
        """Return what a move along the path would meet. A hero foresees only what their player may know."""
        mover, board, facts = self._mover, self._play.fight.field.board, []
        squares = [position(mover) or path[0], *path]
        for one in self._watchers:
            is_known = not (one.who.is_secret or (one.effect and one.effect.secret)) and (
                one.who.is_hero or (one.effect is None and one.when == "enemy leaves")
            )
            reached = [*map(partial(self._has_in_reach, one), squares)] if is_known or not self._is_open else []
            if (one.when == "enemy leaves", one.when == "enemy comes") in pairwise(reached):
                what = one.effect.name if one.effect else "attack" if one.when == "enemy leaves" else "readied action"
                facts.append(("draws", f"{one.who.name}'s {what}"))
        crossed = 0
        for at in path:
            crossed |= board.footprint(grid.square(at), mover.combatant.size)
        return facts + [("crosses", zone.effect.name) for zone, inside in zones.known_to(mover) if inside & crossed]

    @property
    def _is_open(self) -> bool:
        return self._mover.is_hero or self._play.by_a_player
