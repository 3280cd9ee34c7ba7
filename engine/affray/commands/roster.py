"""The GM's commands for who is in the fight, and in what order."""

import re
from itertools import chain
from typing import Any

from affray.base.errors import NothingToDo, Refused
from affray.base.text import closest, fold, is_plural_of, join_words, quote_value, quoted
from affray.commands.set_values import set_shared, value_as_text
from affray.fight.conditions import fix_covered_turns, hand_on, reschedule, resume_held_turn
from affray.fight.events import Ordered, Waiting
from affray.fight.order import bring_in, move_in_order, roll_again
from affray.fight.play import Fighter, Play
from affray.fight.turns import cut_in, pass_turn
from affray.language.words import QUOTED, Words
from affray.ruleset.command import Command, names
from affray.ruleset.targets import plain_options

_PLACES = ("first", "last", "before", "after")
_BEFORE_A_SIDE = "(?:(?:to|is|are|now|on|with|for|as|back|over|joins?|becomes?|switch(?:es)?|changes?|fights?|=|->) )*"
_WORDS_FOR_THE_USUAL_SIDES = ("ally", "allies", "friend", "friendly", "heroes", "players", "pcs", "enemy", "enemies")


def _remove(play: Play[Any], words: Words) -> None:
    leaving = words.fighters(play)
    words.finish()
    for fighter in leaving:
        play.tell("T2", fighter, " is removed from the fight")
    gone = {fighter.id for fighter in leaving}
    # T9: a condition that was to end at a removed combatant's turn ends where that turn would have been.
    reschedule(play, lambda _, until: hand_on(play.fight.order, gone, until))
    play.emit(Ordered(tuple(who for who in play.fight.order if who not in gone)))
    if play.fight.turn in gone and not play.in_effect:
        pass_turn(play)


def _order(play: Play[Any], words: Words) -> None:
    mover = words.fighter(play)
    where = words.choice("a place", _PLACES)
    others = [one for one in play.everyone() if one.id != mover.id]
    if where in ("before", "after"):
        other = words.fighter(play)
        if other.id == mover.id:
            raise Refused(f"Name someone else for {mover.name} to go {where}")
        play.tell("T2", mover, f" now goes {where} ", other, needs_all_seen=True)
        move_in_order(mover, other.id, after=where == "after")
    else:
        play.tell("T2", mover, f" now goes {where}")
        if others:
            neighbor = others[-1] if where == "last" else others[0]
            move_in_order(mover, neighbor.id, after=where == "last")
    words.finish()


def _initiative(play: Play[Any], words: Words) -> None:
    group = words.fighters(play)
    each = bool(words.take(["each"]))
    words.finish(["each"])
    play.require(play.house_rule("initiative") == "rules", "This fight keeps a listed order; `order` moves someone")
    roll_again(play, group, each)
    for fighter in group:
        play.tell("T5", fighter, " takes a new place in the order")


def _hold(play: Play[Any], words: Words) -> None:
    words.finish()
    if play.out_of_turn is not None:
        raise Refused("Only whoever has the turn can hold it")
    who = play.actor
    play.require(play.fight.step == "move", f"{who.name} has begun their turn")
    fix_covered_turns(play, [who.id])
    who.update(holding=True)
    play.tell("T2", who, " holds their turn")
    pass_turn(play)


def _step_in(play: Play[Any], words: Words) -> None:
    if not words and not _holding(play):
        raise Refused("Nobody is holding a turn; `hold` saves a turn for later")
    who = words.only_fighter(play) if words else _ask_who_steps_in(play)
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


def _rename(play: Play[Any], words: Words) -> None:
    who = words.fighter(play)
    # Only a lower-case `to` or `as` is skipped, since `To` with a capital letter starts the new name.
    if words.peek() in ("to", "as"):
        words.word("the new name")
    set_shared(who, "name", value_as_text(play, words, "name") or words.word("the new name"))


def _side(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    side = _known_side(play, words.peek_rest()) or _new_side(play, words)
    for fighter in fighters:
        set_shared(fighter, "side", side)


def _sides(play: Play[Any]) -> list[str]:
    return list(dict.fromkeys((*(one.side for one in play.fight.combatants), "party", "foes")))


def _known_side(play: Play[Any], typed: str) -> str | None:
    """Return the side that the text names, ignoring small words and plurals: `is on the party's side`, or `foe`."""
    if re.fullmatch(QUOTED, typed):
        return None
    sides, wanted = _sides(play), _bare_side(typed)
    exact = (side for side in sides if fold(side) == fold(typed))
    same = (side for side in sides if fold(_bare_side(side)) == fold(wanted))
    plural = (
        side for side in sides if is_plural_of(_bare_side(side), wanted) or is_plural_of(wanted, _bare_side(side))
    )
    return next(chain(exact, same, plural), None)


def _bare_side(typed: str) -> str:
    return re.sub(rf"^{_BEFORE_A_SIDE}(?:the |an? )?|(?:['’]s?)? (?:side|team|now)$", "", typed, flags=re.IGNORECASE)


def _new_side(play: Play[Any], words: Words) -> str:
    """Take the name of a new side, and warn if it looks like a mistake for a side that exists."""
    typed = re.sub(f"^{_BEFORE_A_SIDE}", "", words.peek_rest(), flags=re.IGNORECASE)
    if not typed:
        raise words.refusal("Say which side")
    sides = _sides(play)
    looks_known = any(word in _WORDS_FOR_THE_USUAL_SIDES or closest(word, sides, 0.8) for word in typed.lower().split())
    if looks_known and not re.fullmatch(QUOTED, typed):
        play.warn(
            f"{quote_value(typed)} makes a new side, besides {join_words(sides, 'and')}. Text in quotes gets no warning"
        )
    return value_as_text(play, Words(typed), "side") or words.word("which side")


def _auto(play: Play[Any], words: Words) -> None:
    # `auto on` applies to everyone but the heroes. Its `on` is not the start of a name such as Onyx.
    has_names = words.peek_rest().lower() not in ("", "on", "off") or words.copy().whole_name(play)
    fighters = words.fighters(play) if has_names else [one for one in play.everyone() if not one.combatant.hero]
    said = words.take(("on", "off"))
    words.finish(("on", "off"))
    if not fighters:
        raise Refused("Everyone here is a hero; name those whom the app should answer for")
    on = said == "on" if said else not all(one.combatant.auto for one in fighters)
    for fighter in fighters:
        fighter.update(auto=on)
    who = join_words((one.name for one in fighters), "and", 4)
    play.tell("T7", f"The app {'now answers' if on else 'no longer answers'} for {who}", tone="note", secret=True)


def _hide(play: Play[Any], words: Words) -> None:
    for fighter in words.fighters(play):
        fighter.update(hidden=True)
        play.tell("T7", fighter, " is hidden from the players", secret=True)
    words.finish()


def _reveal(play: Play[Any], words: Words) -> None:
    named = words.fighters(play, with_fallen=True)
    hidden = [one for one in [one for one in named if not one.combatant.arrives] or named if one.combatant.hidden]
    words.finish()
    if not hidden:
        raise NothingToDo("They are not hidden")
    for fighter in hidden:
        if fighter.combatant.arrives:
            fighter.update(arrives_hidden=False)
            bring_in(fighter)
        else:
            fighter.update(hidden=False)
            play.tell("T7", fighter, " is revealed")


COMMANDS = (
    Command(
        "hold", "Save the turn, to step in later", _hold, acted=True, key="h", label="hold", offered=lambda _: False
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
    ),
    Command(
        "initiative NAMES [each]",
        "Roll their place in the order again: once for them all, or for `each`",
        _initiative,
        (names, ("each",)),
    ),
    Command("rename NAME NEW", "Give them another name", _rename, (names, ())),
    Command(
        "side NAMES SIDE",
        "Have them change sides",
        _side,
        (names, lambda play: sorted({quoted(one.side) for one in play.fight.combatants})),
    ),
    Command(
        "auto [NAMES] [on|off]",
        "Have the app roll and defend for them; with no names, for everyone but the heroes",
        _auto,
        (names, ("on", "off")),
        key="A",
        label="auto",
        offered=lambda _: False,
    ),
    Command("remove NAMES", "Take them out of the order", _remove, (names,)),
    Command("order NAME first|last|before NAME|after NAME", "Move them in the order", _order, (names, _PLACES, names)),
    Command("hide NAMES", "Keep them out of the players' view", _hide, (names,)),
    Command("reveal NAMES", "Let the players see them", _reveal, (names,)),
)
