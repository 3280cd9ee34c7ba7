"""E7: whom a line names, such as `Kira`, `bandit*`, `foes except ogre` or `within 2 of e3`, and who they are now."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.base.text import fold, quote_value, quoted
from affray.base.units import with_unit
from affray.battlefield import grid
from affray.fight.places import footprint, on_the_map, position, squares_to
from affray.fight.play import Fighter, Play
from affray.language.place_text import squares_named

S = TypeVar("S")
BOUND = ("self", "target")
BY_CHECK = ("failed", "passed")
BY_SIDE_OF_THE_BEARER = ("enemies", "allies")
_GROUPS = ("pattern", "kind", "side", "bearer", "all")


class Part(Struct, frozen=True):
    """One name or one group."""

    by: Literal["name", "bound", "pattern", "kind", "side", "bearer", "all", "check", "squares", "distance"]
    text: str = ""
    """The name, the word, the squares or the room. For a distance with no `center`, it is the square at the center."""
    distance: int = 0
    center: Part | None = None
    in_quotes: bool = False
    """Whether a name is written in quotes even if it needs none."""

    def __str__(self) -> str:
        if self.by == "distance":
            return f"within {with_unit(self.distance, 'squares', 'range')} of {self.center or self.text}"
        if self.by == "kind":
            return f"every {quoted(self.text)}"
        if (
            self.by == "name"
            and '"' not in self.text
            and (self.in_quotes or grid.is_square(self.text) or self.text.lower() in BOUND)
        ):
            return f'"{self.text}"'
        return quoted(self.text) if self.by in ("name", "side", "squares") else self.text or self.by


class Selector(Struct, frozen=True):
    """It is false if the line names nobody."""

    parts: tuple[Part, ...] = ()
    left_out: tuple[Part, ...] = ()
    is_single: bool = False
    """Whether its command takes only one combatant there."""

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        named = ", ".join(map(str, self.parts))
        return f"{named} except {', '.join(map(str, self.left_out))}" if self.left_out else named

    def each_part(self) -> Iterator[Part]:
        for part in (*self.parts, *self.left_out):
            yield part
            yield from filter(None, [part.center])

    def with_parts(self, change: Callable[[Part], Part]) -> Selector:
        def new(part: Part) -> Part:
            return change(replace(part, center=part.center and change(part.center)))

        return replace(self, parts=tuple(map(new, self.parts)), left_out=tuple(map(new, self.left_out)))

    def renamed(self, names: Mapping[str, str]) -> Selector:
        return self.with_parts(
            lambda one: replace(one, text=names.get(one.text, one.text)) if one.by == "name" else one
        )

    def one(self, play: Play[S]) -> Fighter[S]:
        found = _members(self.parts[0], play)
        if not found:
            raise NothingToDo(f"{quote_value(self)} names nobody just now")
        if len(found) > 1:
            raise Refused(f"{quote_value(self)} names {len(found)} combatants, and only one can be named here")
        return found[0]

    def all(
        self, play: Play[S], with_fallen: bool = False, with_hidden: bool = True, with_unaware: bool = False
    ) -> list[Fighter[S]]:
        """Return each of them once.

        A group leaves out the dead and those who are out, unless `with_fallen` is true. Without `with_hidden`, a side,
        a kind, `all` and a pattern also leave out hidden foes, who may be nowhere near the fight. They leave out
        everyone in a dungeon who is not in the order, unless `with_unaware` is true.
        """
        left_out = {one.id for part in self.left_out for one in _members(part, play)}
        found: dict[int, Fighter[S]] = {}
        for part in self.parts:
            members = _members(part, play)
            if play.fight.aside and not with_unaware and part.by in _GROUPS:
                members = [one for one in members if one.id in play.fight.order]
            if not with_hidden and part.by in _GROUPS:
                members = _without_hidden_foes(play, members, part)
            if not with_fallen and part.by not in ("name", "bound", "pattern"):
                members = [one for one in members if one.state in ("up", "down")]
            found.update((one.id, one) for one in members if one.id not in left_out)
        if play.mode == "rehearsal":
            # Someone stands in for an empty group, so that the rest of the line is checked.
            return (list(found.values()) or play.everyone())[:2]
        if not found:
            is_asleep = any(one.combatant.aware is False for part in self.parts for one in _members(part, play))
            why = ", since it leaves out the unaware; give their names, or their room's" if is_asleep else ""
            raise NothingToDo(f"{quote_value(self)} names nobody just now{why}")
        return list(found.values())


NOBODY = Selector()
SELF, TARGET = (Part("bound", word) for word in BOUND)


def by_name(name: str) -> Selector:
    return Selector((Part("name", name),), is_single=True)


def _members(part: Part, play: Play[S]) -> list[Fighter[S]]:
    text, effect = part.text, play.context.effect
    if part.by == "bound":
        if effect is None or text not in effect.names:
            where = "this effect has none" if effect else "only an effect has one"
            raise Refused(f"There is no `{text}` here, since {where}; name them")
        return list(effect.names[text])
    if part.by == "name" and not (effect and play.fight.former_names):
        present, unseen = play.fight.present, play.context.unseen
        return [one for one in play.fighters if one.name == text and one.id in present and one.id not in unseen]
    everyone = play.present()
    match part.by:
        case "name":
            return [one for one in everyone if one.name_in_commands == text]
        case "pattern":
            return _fitting(play, text)
        case "kind":
            return [one for one in everyone if one.combatant.kind == text]
        case "side":
            side = fold(text)
            return [one for one in everyone if fold(one.combatant.side) == side]
        case "bearer":
            if not (bearer := play.context.effect and play.context.effect.bearer):
                raise Refused(f"An event has no `{text}`; name a side, such as `party` or `foes`")
            return [one for one in everyone if one is not bearer and one.is_ally_of(bearer) == (text == "allies")]
        case "check":
            return [one for one in everyone if one.id in play.fight.checked[BY_CHECK.index(text)]]
        case "squares":
            squares = squares_named(play, text)
            return [one for one in everyone if footprint(one) & squares]
        case "distance":
            center = _center(part, play)
            return [
                one for one in everyone if position(one) and any(squares_to(one, at) <= part.distance for at in center)
            ]
    return everyone


@lru_cache(maxsize=4096)
def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(fold(name), re.sub(r"([?\[])", r"[\1]", fold(pattern)))


def _fitting(play: Play[S], typed: str) -> list[Fighter[S]]:
    fits = [one for one in play.present() if _fits(one.name_in_commands, typed)]
    if not fits:
        refusal = NothingToDo if play.in_effect and play.mode != "rehearsal" else Refused
        raise refusal(f"Nobody's name fits {quote_value(typed)}")
    # A pattern leaves out those who are still to arrive, unless it fits nobody else.
    return [one for one in fits if not one.combatant.arrives] or fits


def _center(part: Part, play: Play[Any]) -> list[grid.Point]:
    if not play.fight.map:
        raise Refused("This fight has no map, so nobody is `within` a distance; name them instead")
    if part.center is None:
        return [on_the_map(play, part.text)]
    named = Selector((part.center,)).one(play)
    if (at := position(named)) is None and play.mode != "rehearsal":
        raise Refused(f"{named.name} is not on the map; `place NAME SQUARE` puts them there")
    return grid.footprint(at or (0, 0), named.combatant.size)


def _without_hidden_foes(play: Play[S], group: list[Fighter[S]], part: Part) -> list[Fighter[S]]:
    hidden = [one for one in group if one.combatant.hidden and not one.is_hero]
    # A pattern or a kind that fits only the hidden can mean nobody else.
    if part.by in ("pattern", "kind") and hidden == group:
        return group
    if left_out := [one for one in hidden if one.state == "up"]:
        play.tell("E7", "Hidden, and so left out: ", left_out, tone="note", secret=True)
    return [one for one in group if one not in hidden]
