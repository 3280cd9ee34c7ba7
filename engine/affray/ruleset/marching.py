"""The intents of exploring, which both the commands and the autopilot make, and who takes part in a march."""

from collections.abc import Iterable
from typing import Any, Self

from affray.base.text import quoted
from affray.battlefield import grid
from affray.fight.conditions import stopping_condition
from affray.fight.places import position
from affray.fight.play import Fighter, Play
from affray.fight.speed import speed_of
from affray.language.intent import Intent
from affray.language.place_text import read_place
from affray.language.scope import Scope
from affray.language.tokens import Tokens

Someone = Fighter[Any]


class AtDoor(Intent, frozen=True):
    """With no square, it is the door beside them."""

    square: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        skip_the_word_door(words)
        square = words.word("which door").lower() if grid.is_square(words.peek()) else ""
        words.keyword("door", "lock")
        return cls(square)


def skip_the_word_door(words: Tokens) -> None:
    if words.keyword("door", "the door", "doors", "the doors", "lock", "the lock"):
        words.keyword("at", "on", "of", "to")


class March(Intent, frozen=True):
    """With no place, the party takes the nearest way that it has not yet explored."""

    place: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        words.keyword("on", "onward", "onwards")
        has_a_goal = words.keyword("to", "into", "toward", "towards")
        return cls(read_place(words, scope) if words or has_a_goal else "")

    def words(self) -> Iterable[object]:
        return [self.place and quoted(self.place)]


def marchers(play: Play[Any]) -> list[Someone]:
    """Return those of the party who can march. Whoever is named goes first."""
    party = (one for one in play.everyone() if one.combatant.side == play.fight.party_side and one.state == "up")
    able = [one for one in party if position(one) and speed_of(one) and not stopping_condition(one)]
    return sorted(able, key=lambda one: one.id != play.context.actor)
