"""P3: `push`, `pull` and `fall`."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import count_of
from affray.base.units import Unit, with_unit
from affray.base.values import BadValue, distance
from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.effects.dispatcher import dispatcher_of
from affray.fight.effect import Effect
from affray.fight.places import is_over_a_chasm, on_the_map, position, squares_to, step_aside
from affray.fight.play import Fighter, Play
from affray.language.intent import Intent, Whom
from affray.language.name_text import read_names, read_only_name, whole_name
from affray.language.scope import Scope
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, outside_quotes
from affray.ruleset.command import Command, names, names_and_groups
from affray.ruleset.common import USUAL_FALL
from affray.ruleset.pushing import past_the_unseen, path_of_a_push
from affray.ruleset.relocate import relocate

Someone = Fighter[Any]
_DISTANCE = re.compile(
    r"(?: +(?:back|away|closer|by))* +([0-9.]+ ?(?:squares?|ft|feet|m)?)(?: +(?:back|away|closer))?"
    r"(?= +(?:from|to|towards?) |$)",
    re.IGNORECASE,
)


def read_distance(typed: str, words: Tokens, scope: Scope, most: int = limits.MAP_SIDE) -> int:
    unit: Unit = "ft" if scope.rules.distances_in_feet else "squares"
    try:
        return distance(1, most)(with_unit(typed.lower(), unit, "range"))
    except BadValue as wrong:
        raise words.refusal(f"The distance {wrong}") from None


def distance_text(squares: int) -> object:
    return with_unit(squares, "squares", "range")


class Push(Intent, frozen=True):
    """With no source and no square, it comes from whoever acts."""

    who: Selector
    squares: int
    source: Selector = NOBODY
    square: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        # A name can end in a number, so the distance is found first.
        text = words.rest(unquote=False)
        if not (found := _DISTANCE.search(outside_quotes(text))):
            raise words.refusal("Say who, then how many squares")
        named, words = words.with_text(text[: found.start()]), words.with_text(text[found.end() :])
        who = read_names(named, scope)
        named.finish()
        squares = read_distance(found[1], words, scope)
        if not words.keyword("from", "to", "toward", "towards"):
            return cls(who, squares)
        if grid.is_square(words.peek()) and not whole_name(words.copy(), scope):
            square = words.word("which square").lower()
            words.finish()
            return cls(who, squares, square=square)
        return cls(who, squares, read_only_name(words, scope))

    def words(self) -> Iterable[object]:
        return (
            self.who,
            distance_text(self.squares),
            (self.source or self.square) and f"from {self.source or self.square}",
        )


def _push(direction: int, play: Play[Any], intent: Push) -> None:
    moved, verb = intent.who.all(play), "pushed" if direction > 0 else "pulled"
    if not (intent.square or intent.source or play.context.actor is not None or (play.turn and not play.in_effect)):
        raise Refused("Say where it comes from, as in `from c3`, or put `NAME:` before it")
    actor = None if intent.square else intent.source.one(play) if intent.source else play.actor
    source = position(actor) if actor else on_the_map(play, intent.square)
    if moved == [actor] and play.mode != "rehearsal":
        raise Refused(f"{moved[0].name} cannot be {verb} by themselves; add `from NAME` or `from SQUARE`")
    # Those in front go first, and make room for the rest.
    for who in sorted(moved, key=lambda one: -direction * squares_to(one, source or (0, 0))):
        if who is actor:
            continue
        if source and position(who):
            size = actor.combatant.size if actor else 1
            send_along(who, path_of_a_push(who, source, size, direction * intent.squares), verb)
        else:
            play.tell("P3", who, f" is {verb} {count_of(intent.squares, 'square')}")


def send_along(who: Someone, path: Sequence[Point], verb: str) -> None:
    play, start = who.play, who.combatant.at
    if not path:
        play.tell("P3", who, f" has no room to be {verb}")
        return
    with past_the_unseen(who):
        relocate(who, path, None)
        step_aside(play)
    play.tell("P3", who, f" is {verb} to {who.combatant.at}", working=f"from {start}")
    if is_over_a_chasm(who):
        fall(who)


def fall(who: Someone) -> None:
    play = who.play
    play.tell("P3", who, " falls into the chasm", tone="grave")
    effect, dispatcher = Effect("Fall", "use", (play.shared_rule("fall") or USUAL_FALL,)), dispatcher_of(play)
    score = play.scored
    dispatcher.act(effect.name, None, partial(dispatcher.resolve, effect, None, [who]))
    play.scored = score


def _over_a_chasm(play: Play[Any]) -> list[Someone]:
    has_a_chasm = play.fight.map and play.fight.field.board.chasms
    return list(filter(is_over_a_chasm, play.present())) if has_a_chasm else []


def _fall(play: Play[Any], intent: Whom) -> None:
    falling = intent.who.all(play) if intent.who else _over_a_chasm(play)
    if not falling:
        raise NothingToDo("Nobody is over a chasm; name whoever falls")
    for who in falling:
        fall(who)


_LATER_WORDS = ("1", "2", "from")
COMMANDS = (
    Command(
        "push NAMES N [from NAME|SQUARE]",
        "Move them straight away from whoever acts, as far as there is room",
        partial(_push, 1),
        (names_and_groups, _LATER_WORDS),
        acted=True,
        needs_doer=False,
        needs_up=False,
        gm_only=True,
        read=Push.read,
        does="move",
    ),
    Command(
        "pull NAMES N [to NAME|SQUARE]",
        "Move them straight toward whoever acts, as far as there is room",
        partial(_push, -1),
        (names_and_groups, _LATER_WORDS),
        acted=True,
        needs_doer=False,
        needs_up=False,
        gm_only=True,
        read=Push.read,
        does="move",
    ),
    Command(
        "fall [NAMES]",
        "Let them fall, by the house rule `fall`. With no names, it is whoever is over a chasm",
        _fall,
        (names,),
        key="_",
        label="let fall",
        offered=lambda play: bool(_over_a_chasm(play)),
        read=Whom.read_if_any,
        does="kill",
    ),
)
