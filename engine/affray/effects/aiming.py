"""Finds or asks whom an effect affects (E7, E8)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo
from affray.base.text import count_of, join_words
from affray.battlefield import areas, grid
from affray.battlefield.areas import Area
from affray.battlefield.grid import Point
from affray.effects.ifs import may_affect
from affray.effects.meaning import is_helpful, needs_a_target, read_targets
from affray.fight.context import RunningEffect
from affray.fight.effect import Effect
from affray.fight.places import is_within, known_map, on_the_map, out_of_reach, position, require_reach
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds, Option
from affray.language.scope import effect_scope
from affray.language.words import Words
from affray.ruleset.targets import best_target, opponents, patients, target_options

Someone = Fighter[Any]
EACH = "each: hit"
"""What odds are called when they are the average for one of several targets."""
_WIDEST = limits.SIZE - 1
OddsAgainst = Callable[[Sequence[Someone]], Odds]


def reach_of(effect: Effect) -> int:
    return 1 if effect.range is None else effect.range


def in_order(play: Play[Any], fighters: Sequence[Someone]) -> list[Someone]:
    ids = {one.id for one in fighters}
    return [play.fighters[who] for who in play.fight.present if who in ids]


def named_targets(play: Play[Any], effect: Effect, bearer: Someone | None) -> list[Someone]:
    """Return those whom the effect's `targets` names. A `range` limits them only if the file gives one."""
    running = RunningEffect(effect.name, bearer, {"self": [bearer]} if bearer else {}, False, effect.renumberings)
    with play.within(effect=running, unseen=frozenset(), by_a_player=False):
        try:
            found = read_targets(effect.targets, effect_scope(play)).all(play)
        except NothingToDo:
            return []
    found = [one for one in found if one.state in ("up", "down") and (not bearer or may_affect(effect, bearer, one))]
    return found if effect.area else within_range(effect, bearer, found)


def within_range(effect: Effect, bearer: Someone | None, fighters: Sequence[Someone]) -> list[Someone]:
    if bearer is None or effect.range is None:
        return list(fighters)
    return [one for one in fighters if is_within(bearer, one, effect.range)]


def catches_its_user(effect: Effect) -> bool:
    return bool(effect.area and effect.area.is_true and effect.area.shape == "burst" and effect.range)


class AreaOnMap:
    """An effect's area, for a bearer who is on the map."""

    def __init__(self, effect: Effect, area: Area, bearer: Someone, user: Point) -> None:
        play = bearer.play
        self.area, self.user, self._ground, self._known = area, user, play.fight.map, known_map(bearer)
        self.size = bearer.combatant.size
        self.reach = reach_of(effect) if area.shape == "burst" else area.size
        self.furthest = (self.reach + area.size if area.shape == "burst" else area.size) + self.size - 1
        everyone = (
            named_targets(play, effect, bearer)
            if effect.targets
            else [play.fighters[who] for who in play.fight.present]
        )
        spared = None if catches_its_user(effect) else bearer
        present = (one for one in everyone if one is not spared and one.state in ("up", "down"))
        self.placed = [(one, at) for one in present if (at := position(one)) and may_affect(effect, bearer, one)]

    def toward(self, at: Point | None) -> Point | None:
        """E8: return the aim of an effect that is set off. With None, it is a burst around its bearer."""
        return None if self.area.shape == "burst" else at or self.user

    def _shots(self, aim: Point | None) -> list[tuple[Point, Point]]:
        """P1: an area starts at the nearest of its user's squares, and a burst around them at each of those."""
        if aim is None:
            return [(at, at) for at in grid.footprint(self.user, self.size) if grid.terrain(self._ground, at)]
        return [(grid.nearest_in(self.user, self.size, aim), aim)]

    def caught(self, aim: Point | None) -> list[Someone]:
        found, size = dict[Someone, None](), self.area.size
        for user, at in self._shots(aim):
            x, y = at if self.area.shape == "burst" else user
            for one, there in self.placed:
                is_near = abs(there[0] - x) <= size + _WIDEST and abs(there[1] - y) <= size + _WIDEST
                if is_near and areas.catches(self._ground, self.area, user, at, there, one.combatant.size):
                    found[one] = None
        return list(found)

    def squares(self, aim: Point | None) -> list[Point]:
        each = (areas.squares_of(self._ground, self.area, *shot) for shot in self._shots(aim))
        return list(dict.fromkeys(at for squares in each for at in squares))

    def problem(self, aim: Point) -> str:
        return _problem(self._known, self.area, self.reach, grid.nearest_in(self.user, self.size, aim), aim)

    def aims(self) -> list[Point]:
        return possible_aims(self._known, self.area, self.reach, self.user, self.size)


def possible_aims(ground: grid.Map, area: Area, reach: int, user: Point, size: int) -> list[Point]:
    near = ((grid.nearest_in(user, size, at), at) for at in areas.squares_within(ground, user, reach + size - 1))
    return [
        at for start, at in near if grid.distance(start, at) <= reach and not _problem(ground, area, reach, start, at)
    ]


def _problem(ground: grid.Map, area: Area, reach: int, user: Point, aim: Point) -> str:
    """Return why the area cannot be aimed at this square, or nothing."""
    if area.shape != "burst":
        return f"A {area.shape} must point away from its user" if aim == user else ""
    if grid.distance(user, aim) > reach:
        return f"{grid.square(aim)} is {count_of(grid.distance(user, aim), 'square')} away, and the range is {reach}"
    if grid.terrain(ground, aim) == grid.UNKNOWN:
        return f"{grid.square(aim)} has not been seen"
    ground = grid.without_haze(ground)
    is_open = ground[aim[1]][aim[0]] not in grid.BLOCKS_SIGHT and grid.clear_line(ground, user, aim)
    return "" if is_open else f"{grid.square(aim)} is in or behind a wall"


def area_on_map(effect: Effect, bearer: Someone) -> AreaOnMap | None:
    user = position(bearer)
    return AreaOnMap(effect, effect.area, bearer, user) if effect.area and user else None


def aim_special(
    effect: Effect, user: Someone, words: Words, odds: OddsAgainst
) -> tuple[list[Someone], list[Point] | None]:
    """Take or ask for the targets of a special that is being used. Return them, and the squares of its zone, if any."""
    play, squares = user.play, None
    if (on_map := area_on_map(effect, user)) and on_map.reach == 0 and on_map.size > 1:
        # A burst around someone large starts from all of their squares, so there is nothing to aim.
        words.rest()
        targets, squares = on_map.caught(None), on_map.squares(None) if effect.lasts else None
    elif on_map:
        targets, aim = _read_aim(on_map, user, words) if words else _ask_aim(effect, on_map, user, odds)
        squares = on_map.squares(aim) if effect.lasts else None
    elif effect.area:
        targets = words.fighters(play) if words else ask_who_is_caught(effect, user)
        targets = [one for one in targets if one is not user or catches_its_user(effect)]
    elif words and (effect.targets or needs_a_target(effect, user)):
        targets = _read_targets(effect, user, words)
    elif effect.targets:
        targets = named_targets(play, effect, user)
    elif needs_a_target(effect, user):
        targets = [ask_target(effect, user, odds)]
    else:
        # With nobody else to resist it, the user does.
        targets = [user] if effect.resist else []
    words.finish()
    return in_order(play, [one for one in targets if not effect.area or may_affect(effect, user, one)]), squares


def _read_targets(effect: Effect, user: Someone, words: Words) -> list[Someone]:
    play, targets = user.play, words.fighters(user.play)
    if play.by_a_player and not effect.targets:
        play.require(len(targets) == 1, f"{effect.name} has one target")
    allowed = named_targets(play, effect, user) if effect.targets else targets
    for target in targets:
        play.require(target.state != "out", f"{target.name} is out of the fight")
        play.require(target in allowed, f"{target.name} is not among the targets of {effect.name}")
        play.require(may_affect(effect, user, target), f"{target.name} is no target for {effect.name}{_needs(effect)}")
        if not effect.targets:
            require_reach(user, target, reach_of(effect))
    return targets


def _needs(effect: Effect) -> str:
    return f", which works only if {join_words(effect.only_if, 'and')}" if effect.only_if else " any more"


def _read_aim(on_map: AreaOnMap, user: Someone, words: Words) -> tuple[list[Someone], Point]:
    """Take a square, or a combatant whose square is meant. The GM may instead name several who are caught."""
    play = user.play
    words.take(("at", "on", "toward", "towards"))
    ahead = words.copy()
    if ahead.take(["square"]) and grid.is_square(ahead.peek()):
        # This form is for a square that has a combatant's name, such as `g2`.
        words.catch_up(ahead)
        aim = on_the_map(play, words.word("where"))
    elif grid.is_square(words.peek()) and not words.copy().whole_name(play):
        aim = on_the_map(play, words.word("where"))
    else:
        first, *others = words.fighters(play)
        if others or (at := position(first)) is None:
            play.require(not play.by_a_player, "On a map, an area is aimed at one square")
            return [one for one in (first, *others) if one is not user], position(first) or on_map.user
        aim = grid.nearest_in(at, first.combatant.size, on_map.user)
    problem = on_map.problem(aim)
    play.require(not problem, problem)
    return on_map.caught(aim), aim


def _ask_aim(effect: Effect, on_map: AreaOnMap, user: Someone, odds: OddsAgainst) -> tuple[list[Someone], Point]:
    play, options = user.play, []
    helps, worth = is_helpful(effect, user), {}
    for aim in on_map.aims():
        caught, name = on_map.caught(aim), grid.square(aim)
        seen = [one for one in caught if one.id not in play.context.unseen]
        allies = [one for one in seen if one.is_ally_of(user)]
        enemies = [one for one in seen if one not in allies]
        wanted, unwanted = (allies, enemies) if helps else (enemies, allies)
        # Of equal squares, the best is the one in the middle of those whom it catches.
        spread = sum(grid.distance(aim, position(one) or aim) for one in wanted)
        known = [one for one in wanted if one.state == "up" and not one.combatant.hidden and user.sees(one)]
        worth[name] = len(known) - 2 * len(unwanted), -spread
        detail = f"catches {_names(wanted) or ('no ally' if helps else 'no enemy')}"
        warning = f"{'enemy' if helps else 'ally'}: {_names(unwanted)}" if unwanted else ""
        chance = partial(odds, wanted) if wanted else None
        option = Option(name, (caught, aim), name, "", detail, warning, zone="aim", odds=chance, odds_are_secret=True)
        options.append(replace(option, odds_are=EACH) if wanted[1:] else option)
    title, best = f"Where does {user.name} aim {effect.name}?", max(worth, key=worth.__getitem__, default="")
    return user.choose("E8", title, options, best, area=effect.area)


def _names(fighters: Sequence[Someone]) -> str:
    return join_words((one.name for one in fighters), "and", 8)


def ask_who_is_caught(effect: Effect, bearer: Someone) -> list[Someone]:
    """E8: with no map, they are marked one by one."""
    play, caught = bearer.play, list[Someone]()
    helping = is_helpful(effect, bearer)
    allowed = named_targets(play, effect, bearer) if effect.targets else play.everyone()
    others = [one for one in _candidates(bearer, helping, 1) if one is not bearer and one in allowed]
    others = [one for one in others if may_affect(effect, bearer, one)]
    choices: list[Option[Someone | None]] = target_options(bearer, ((one, one) for one in others), helping=helping)
    choices = [option for option in choices if option.is_target]
    while left := [option for option in choices if option.value not in caught]:
        done: Option[Someone | None] = Option("done", None, "Done", detail=_names(caught) or "it catches nobody")
        title = f"Who {'else ' if caught else ''}is caught" + ("?" if effect.secret else f" by {effect.name}?")
        suggested = "done" if caught or left[0].warning else left[0].answer
        chosen = bearer.choose("E8", title, [done, *left] if suggested == "done" else [*left, done], suggested)
        if chosen is None:
            break
        caught.append(chosen)
    return caught


def ask_target(effect: Effect, bearer: Someone, odds: OddsAgainst) -> Someone:
    helping, reach = is_helpful(effect, bearer), reach_of(effect)
    targets = [one for one in _candidates(bearer, helping, reach) if may_affect(effect, bearer, one)]
    if bearer.play.in_effect:
        # An effect that is set off cannot be canceled, so it offers only those whom it can reach.
        targets = [one for one in targets if not out_of_reach(bearer, one, reach)]
    if not targets:
        raise NothingToDo(f"There is nobody for {bearer.name} to use that on{_needs(effect) if effect.only_if else ''}")
    aims = ((one, [one]) for one in targets)
    options = target_options(bearer, aims, helping=helping, reach=reach, odds=odds)
    if bearer.play.in_effect:
        options = [option for option in options if option.is_target]
    best = None if helping else partial(best_target, bearer, options)
    (target,) = bearer.choose("E4", f"Whom does {bearer.name} use {effect.name} on?", options, best=best)
    require_reach(bearer, target, reach)
    return target


def _candidates(bearer: Someone, helping: bool, reach: int) -> list[Someone]:
    """A hero's player may be the one who answers, so a hero is never offered someone hidden."""
    found = patients(bearer, reach) if helping else opponents(bearer, reach)
    is_open = bearer.is_hero and bearer.play.in_effect
    known = [one for one in found if not (is_open and (one.combatant.hidden or not bearer.sees(one)))]
    return [one for one in known if one.state != "out"]
