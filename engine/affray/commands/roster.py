"""The GM's commands for who is in the fight, and in what order."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

from affray.base.errors import Refused
from affray.base.text import closest, fold, is_plural_of, join_words, quote_value, quoted
from affray.commands.set_values import read_value, set_shared
from affray.commands.turn import NO_TURN_FROM_AN_EFFECT
from affray.fight.conditions import fix_covered_turns, hand_on, reschedule, resume_held_turn
from affray.fight.events import Aside, Ordered, Waiting
from affray.fight.order import move_in_order, roll_again
from affray.fight.play import Fighter, Play
from affray.fight.turns import cut_in, pass_turn
from affray.language.free_text import in_quotes
from affray.language.intent import Instead, Intent, Whom
from affray.language.name_text import read_name, read_names, read_only_name, whole_name
from affray.language.scope import Scope
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, is_quoted
from affray.ruleset.command import Command, names
from affray.ruleset.targets import plain_options

_PLACES = ("first", "last", "before", "after")
_BEFORE_A_SIDE = "(?:(?:to|is|are|now|on|with|for|as|back|over|joins?|becomes?|switch(?:es)?|changes?|fights?|=|->) )*"
_WORDS_FOR_THE_USUAL_SIDES = {
    **dict.fromkeys(("ally", "allies", "friend", "friendly", "heroes", "players", "pcs", "us", "our"), "party"),
    **dict.fromkeys(("enemy", "enemies", "hostile", "monsters", "them", "their"), "foes"),
}


class Order(Intent, frozen=True):
    mover: Selector
    where: str
    other: Selector = NOBODY

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        mover, where = read_name(words, scope), words.choice("a place", _PLACES)
        return cls(mover, where, read_name(words, scope) if where in ("before", "after") else NOBODY)


class Switched(Intent, frozen=True):
    """Names, and then perhaps one word."""

    who: Selector = NOBODY
    word: str = ""

    @classmethod
    def read_initiative(cls, words: Tokens, scope: Scope) -> Self:
        found = cls(read_names(words, scope, needs_commas=False), words.take(["each"]) or "")
        words.finish(["each"])
        return found

    @classmethod
    def read_auto(cls, words: Tokens, scope: Scope) -> Self:
        # `auto on` applies to everyone but the heroes. Its `on` is not the start of a name such as Onyx.
        has_names = words.peek_rest().lower() not in ("", "on", "off") or whole_name(words.copy(), scope)
        found = cls(
            read_names(words, scope, needs_commas=False) if has_names else NOBODY, words.take(("on", "off")) or ""
        )
        words.finish(("on", "off"))
        return found


class Renamed(Intent, frozen=True):
    """Gives a combatant, or their side, a name."""

    who: Selector
    name: str

    def words(self) -> Iterable[object]:
        return self.who, in_quotes(self.name)

    @classmethod
    def read_name(cls, words: Tokens, scope: Scope) -> Self:
        who = read_name(words, scope)
        # Only a lower-case `to` or `as` is skipped, since `To` with a capital letter starts the new name.
        if words.peek() in ("to", "as", "=", "->"):
            words.skip()
        return cls(who, read_value(words, scope, "name") or words.word("the new name"))

    @classmethod
    def read_side(cls, words: Tokens, scope: Scope) -> Self:
        who, typed = read_names(words, scope), words.rest(unquote=False)
        if known := _known_side(scope, typed):
            return cls(who, known)
        typed = re.sub(f"^{_BEFORE_A_SIDE}", "", typed, flags=re.IGNORECASE)
        if not typed:
            raise words.refusal("Say which side")
        for word in () if is_quoted(typed) else typed.lower().split():
            if near := _WORDS_FOR_THE_USUAL_SIDES.get(word) or closest(word, scope.sides, 0.8):
                doubt = f"{quote_value(typed)} would be a new side, besides {join_words(scope.sides, 'and')}"
                scope.doubt(f"{doubt}. To start one of that name, put it in quotes", typed, (typed, quoted(near)))
        return cls(who, read_value(words.with_text(typed), scope, "side"))


def _read_removal(words: Tokens, scope: Scope) -> Intent:
    who = read_names(words, scope, needs_commas=False)
    if fold(words.peek_rest()) in map(fold, (*scope.defined, *scope.held)):
        return Instead(f"clear {who} {words.rest(unquote=False)}")
    return Whom(who)


def _read_one_if_any(words: Tokens, scope: Scope) -> Whom:
    return Whom(read_only_name(words, scope)) if words else Whom()


def _remove(play: Play[Any], intent: Whom) -> None:
    leaving = intent.who.all(play)
    for fighter in leaving:
        play.tell("T2", fighter, " is removed from the fight")
    gone = {fighter.id for fighter in leaving}
    # T9: a condition that was to end at a removed combatant's turn ends where that turn would have been.
    reschedule(play, lambda _, until: hand_on(play.fight.order, gone, until))
    play.emit(Ordered(tuple(who for who in play.fight.order if who not in gone)))
    if gone & set(play.fight.aside):
        play.emit(Aside(tuple(who for who in play.fight.aside if who not in gone)))
    if play.fight.turn in gone and not play.in_effect:
        pass_turn(play)


def _order(play: Play[Any], intent: Order) -> None:
    mover, where = intent.mover.one(play), intent.where
    others = [one for one in play.everyone() if one.id != mover.id]
    if intent.other:
        other = intent.other.one(play)
        if other.id == mover.id:
            raise Refused(f"Name someone else for {mover.name} to go {where}")
        play.tell("T2", mover, f" now goes {where} ", other, needs_all_seen=True)
        move_in_order(mover, other.id, after=where == "after")
    else:
        play.tell("T2", mover, f" now goes {where}")
        if others:
            neighbor = others[-1] if where == "last" else others[0]
            move_in_order(mover, neighbor.id, after=where == "last")


def _initiative(play: Play[Any], intent: Switched) -> None:
    group = intent.who.all(play)
    play.require(play.house_rule("initiative") == "rules", "This fight keeps a listed order; `order` moves someone")
    roll_again(play, group, bool(intent.word))
    for fighter in group:
        play.tell("T5", fighter, " takes a new place in the order")


def _hold(play: Play[Any], _: Intent) -> None:
    if play.context.actor is not None:
        raise Refused("Only whoever has the turn can hold it")
    who = play.actor
    play.require(play.fight.step == "move", f"{who.name} has begun their turn")
    fix_covered_turns(play, [who.id])
    who.update(holding=True)
    play.tell("T2", who, " holds their turn")
    pass_turn(play)


def _step_in(play: Play[Any], intent: Whom) -> None:
    if not intent.who and not _holding(play):
        raise Refused("Nobody is holding a turn; `hold` saves a turn for later")
    who = intent.who.one(play) if intent.who else _ask_who_steps_in(play)
    if not who.combatant.holding or who.state != "up":
        raise Refused(f"{who.name} is not holding a turn; `NAME: COMMAND` acts out of turn")
    current = play.fight.turn
    at_once = current is None or play.fight.step == "move"
    play.tell("T2", who, " steps in" if at_once else " steps in, and goes next")
    resume_held_turn(who)
    if current is not None:
        move_in_order(who, current, after=not at_once)
    if at_once:
        cut_in(who)
    else:
        who.update(holding=False)
        play.emit(Waiting(who.id))


def _holding(play: Play[Any]) -> list[Fighter[Any]]:
    return [one for one in play.everyone() if one.combatant.holding and one.state == "up"]


def _ask_who_steps_in(play: Play[Any]) -> Fighter[Any]:
    holding = _holding(play)
    return holding[0].choose("T2", "Who steps in?", plain_options(holding))


def _rename(play: Play[Any], intent: Renamed) -> None:
    set_shared(intent.who.one(play), "name", intent.name)


def _side(play: Play[Any], intent: Renamed) -> None:
    for fighter in intent.who.all(play):
        set_shared(fighter, "side", intent.name)


def _known_side(scope: Scope, typed: str) -> str | None:
    """Return the side that the text names, ignoring small words and plurals: `is on the party's side`, or `foe`."""
    if is_quoted(typed):
        return None
    sides, wanted = scope.sides, _bare_side(typed)
    exact = (side for side in sides if fold(side) == fold(typed))
    same = (side for side in sides if fold(_bare_side(side)) == fold(wanted))
    plural = (
        side for side in sides if is_plural_of(_bare_side(side), wanted) or is_plural_of(wanted, _bare_side(side))
    )
    return next(chain(exact, same, plural), None)


def _bare_side(typed: str) -> str:
    return re.sub(rf"^{_BEFORE_A_SIDE}(?:the |an? )?|(?:['’]s?)? (?:side|team|now)$", "", typed, flags=re.IGNORECASE)


def _auto(play: Play[Any], intent: Switched) -> None:
    foes = [one for one in play.present() if not one.combatant.hero]
    fighters = intent.who.all(play, with_unaware=True) if intent.who else foes
    if not fighters:
        raise Refused("Everyone here is a hero; name those whom the app should answer for")
    on = intent.word == "on" if intent.word else not all(one.combatant.auto for one in fighters)
    for fighter in fighters:
        fighter.update(auto=on)
    who = join_words((one.name for one in fighters), "and", 4)
    play.tell("T7", f"The app {'now answers' if on else 'no longer answers'} for {who}", tone="note", secret=True)


def _hide(play: Play[Any], intent: Whom) -> None:
    for fighter in intent.who.all(play):
        fighter.update(hidden=True)
        play.tell("T7", fighter, " is hidden from the players", secret=True)


COMMANDS = (
    Command(
        "hold",
        "Save the turn, to step in later",
        _hold,
        acted=True,
        key="h",
        label="hold",
        offered=lambda _: False,
        read=Intent.read,
        not_in_effects=NO_TURN_FROM_AN_EFFECT,
    ),
    Command(
        "stepin [NAME]",
        "Take a held turn now, or next if the current turn has begun",
        _step_in,
        (lambda play: [quoted(one.name) for one in _holding(play)],),
        key="H",
        label="step in",
        own=True,
        offered=lambda play: bool(_holding(play)),
        read=_read_one_if_any,
        not_in_effects=NO_TURN_FROM_AN_EFFECT,
    ),
    Command(
        "initiative NAMES [each]",
        "Roll their place in the order again: once for them all, or for `each`",
        _initiative,
        (names, ("each",)),
        read=Switched.read_initiative,
    ),
    Command("rename NAME NEW", "Give them another name", _rename, (names, ()), read=Renamed.read_name),
    Command(
        "side NAMES SIDE",
        "Have them change sides",
        _side,
        (names, lambda play: sorted({quoted(one.side) for one in play.fight.combatants})),
        read=Renamed.read_side,
    ),
    Command(
        "auto [NAMES] [on|off]",
        "Have the app roll and defend for them; with no names, for everyone but the heroes",
        _auto,
        (names, ("on", "off")),
        key="A",
        label="auto",
        read=Switched.read_auto,
        offered=lambda _: False,
    ),
    Command("remove NAMES", "Take them out of the order", _remove, (names,), read=_read_removal),
    Command(
        "order NAME first|last|before NAME|after NAME",
        "Move them in the order",
        _order,
        (names, _PLACES, names),
        read=Order.read,
    ),
    Command("hide NAMES", "Keep them out of the players' view", _hide, (names,), read=Whom.read, does="nothing"),
)
