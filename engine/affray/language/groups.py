"""E7: the words that name a group, such as `foes`, `all`, `e3-h4`, `within 2 of Kira` and `failed`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import fold
from affray.battlefield import areas, grid
from affray.fight.places import on_the_map, position
from affray.fight.play import Fighter, Play

if TYPE_CHECKING:
    from affray.language.words import Words

_EVERYONE = ("all", "everyone", "everybody")
_BY_CHECK = ("failed", "passed")


def group_words(play: Play[Any]) -> list[str]:
    """Return the groups to offer in a completion."""
    sides = dict.fromkeys(one.combatant.side for one in play.everyone())
    return [*sides, "all", *(word for word, ids in zip(_BY_CHECK, play.fight.checked, strict=True) if ids)]


def take_group(words: Words, play: Play[Any], with_fallen: bool, with_hidden: bool = True) -> list[Fighter[Any]] | None:
    """Take a group and return its members, of whom there may be none. Return None if no group comes next."""
    members = _members(words, play, with_hidden)
    if members is None:
        return None
    return members if with_fallen else [one for one in members if one.state in ("up", "down")]


def is_hidden_foe(one: Fighter[Any]) -> bool:
    return one.combatant.hidden and not one.is_hero


def without_hidden_foes(play: Play[Any], group: list[Fighter[Any]]) -> list[Fighter[Any]]:
    if left_out := [one for one in group if is_hidden_foe(one) and one.state == "up"]:
        play.tell("E7", "Hidden, and so left out: ", left_out, tone="note", secret=True)
    return [one for one in group if not is_hidden_foe(one)]


def _members(words: Words, play: Play[Any], with_hidden: bool) -> list[Fighter[Any]] | None:
    def at_large(group: list[Fighter[Any]]) -> list[Fighter[Any]]:
        """A group that is named by its place or by a check keeps its hidden members."""
        return group if with_hidden else without_hidden_foes(play, group)

    everyone, ahead = play.everyone(), words.copy()
    ahead.take(("the", "all", "all the", "all of the"))
    sides = dict.fromkeys((*(one.combatant.side for one in everyone), "party", "foes"))
    if side := ahead.take(sides):
        words.catch_up(ahead)
        return at_large([one for one in everyone if fold(one.combatant.side) == fold(side)])
    if result := words.take(_BY_CHECK):
        return [one for one in everyone if one.id in play.fight.checked[_BY_CHECK.index(result)]]
    if play.running and play.running.bearer and (word := words.take(("enemies", "allies"))):
        bearer = play.running.bearer
        return at_large([one for one in everyone if one is not bearer and one.is_ally_of(bearer) == (word == "allies")])
    is_everyone = words.take(_EVERYONE)
    placed = [(one, at) for one in everyone if (at := position(one))]
    if words.take(["within"]):
        distance = words.number("how many squares", 0, limits.MAP_SIDE)
        words.take(("square", "squares"))
        words.take(("of",))
        center = _center(words, play)
        return [one for one, at in placed if grid.distance(center, at) <= distance]
    if areas.is_rectangle(squares := words.peek().lower().replace("–", "-")):
        for corner in words.word("which squares").replace("–", "-").split("-"):
            on_the_map(play, corner)
        return [one for one, at in placed if areas.in_rectangle(squares, at)]
    return at_large(everyone) if is_everyone else None


def _center(words: Words, play: Play[Any]) -> grid.Point:
    if not play.fight.map:
        raise Refused("This fight has no map, so nobody is `within` a distance; name them instead")
    if grid.is_square(words.peek()) and not words.copy().whole_name(play):
        return on_the_map(play, words.word("which square"))
    named = words.fighter(play)
    if (at := position(named)) is None and not play.is_rehearsal:
        raise Refused(f"{named.name} is not on the map; `place NAME SQUARE` puts them there")
    return at or (0, 0)
