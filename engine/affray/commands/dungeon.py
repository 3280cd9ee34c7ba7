"""M2, M5, M6: the GM's commands for what is seen, who is aware, and going back to exploring."""

from collections.abc import Iterable
from typing import Any

from affray.base.errors import NothingToDo, Refused
from affray.base.text import join_words, quoted
from affray.battlefield import grid
from affray.commands.doors import disclose, rooms
from affray.commands.ending import end_fight
from affray.commands.turn import NO_TURN_FROM_AN_EFFECT
from affray.fight.awareness import alert, in_contact, show_to_the_party
from affray.fight.exploring import aware_foes, explore, make_unaware
from affray.fight.order import bring_in
from affray.fight.perception import Perception
from affray.fight.play import Fighter, Play
from affray.language.intent import Intent, Whom
from affray.language.name_text import whole_name
from affray.language.place_text import squares_named
from affray.language.scope import Scope
from affray.language.selectors import Part, Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command, names

_NO_FOG = "This fight has no fog, so everyone is aware. A map with a door in its file has fog"


def _read_reveal(words: Tokens, scope: Scope) -> Whom:
    if scope.has_map and grid.is_square(words.peek()) and not whole_name(words.copy(), scope):
        return Whom(Selector((Part("squares", words.word("which square").lower()),)))
    return Whom.read(words, scope)


def _reveal(play: Play[Any], intent: Whom) -> None:
    start = len(play.events)
    for part in intent.who.parts:
        if part.by == "squares":
            _reveal_place(play, part.text)
    try:
        named = intent.who.all(play, with_fallen=True, with_unaware=True)
    except NothingToDo:
        named = []
    hidden = [one for one in [one for one in named if not one.combatant.arrives] or named if one.combatant.hidden]
    for fighter in hidden:
        if fighter.combatant.arrives:
            fighter.update(arrives_hidden=False)
            bring_in(fighter)
        else:
            fighter.update(hidden=False)
            play.tell("T7", fighter, " is revealed")
    alert(play, hidden)
    if len(play.events) == start:
        is_a_place = all(part.by == "squares" for part in intent.who.parts)
        raise NothingToDo("Nothing there is hidden" if is_a_place or not named else "They are not hidden")


def _reveal_place(play: Play[Any], place: str) -> None:
    """A secret door is found only if its own square is named, so that a room's map can be shown without it."""
    field, squares = play.fight.field, squares_named(play, place)
    board, start = field.board, len(play.events)
    if (door := field.door_at(place) if grid.is_square(place) else None) and door.secret:
        disclose(play, door)
        play.tell("M2", f"There is a secret door at {place}", tone="good")
    elif field.fog:
        show_to_the_party(play, board.with_walls(squares))
        if len(play.events) > start:
            play.tell("M3", "More of the map is revealed", tone="note")


def _alert(play: Play[Any], intent: Whom) -> None:
    if not play.fight.field.fog and play.mode != "rehearsal":
        raise Refused(_NO_FOG)
    if not alert(play, intent.who.all(play, with_unaware=True)):
        raise NothingToDo("They are aware already")


def _calm(play: Play[Any], intent: Whom) -> None:
    calm(play, intent.who.all(play, with_unaware=True))


def calm(play: Play[Any], fighters: list[Fighter[Any]], stays_calm: bool = True) -> None:
    if play.mode == "rehearsal":
        return
    if not play.fight.field.fog:
        raise Refused(_NO_FOG)
    if other := next((one for one in fighters if one.is_hero or one.combatant.arrives), None):
        raise Refused(f"{other.name} is {'a hero' if other.is_hero else 'still to arrive'}, and cannot be unaware")
    play.tell("M5", "Calm: " if stays_calm else "Unaware: ", fighters, tone="note", secret=True)
    make_unaware(play, fighters, stays_calm)


def _explore(play: Play[Any], _: Intent) -> None:
    fight = play.fight
    if not (fight.field.fog or fight.before_camp):
        raise Refused("This is no dungeon, since its map has no fog; `end` ends the fight")
    if fight.exploring and not fight.ended:
        raise NothingToDo("The party is exploring already")
    foes = [] if fight.in_camp else aware_foes(play)
    if foes:
        are = f"{join_words((one.name for one in foes), 'and', 4)} {'are' if foes[1:] else 'is'}"
        play.require(False, f"{are} still up, and aware of the party")
    if not fight.ended:
        end_fight(play)
    break_off(play, foes)
    play.tell("M6", "The party breaks camp, and explores" if fight.in_camp else "The party explores", tone="round")


def break_off(play: Play[Any], foes: Iterable[Fighter[Any]]) -> None:
    """Go back to exploring. These foes lose track of the party, or are calm if they are still in sight of it."""
    explore(play)
    make_unaware(play, foes := list(foes), calm=False)
    near = in_contact(play.fight, Perception(play.fight, play.fight.party_side).squares) if foes else []
    make_unaware(play, [one for one in foes if one.id in near], calm=True)


def _unaware(play: Play[Any]) -> list[str]:
    return [*(quoted(one.name) for one in play.present() if one.combatant.aware is False), *rooms(play)]


COMMANDS = (
    Command(
        "reveal NAMES|PLACE",
        "Let the players see the hidden, a secret door's square, or the map of a rectangle or a room",
        _reveal,
        (lambda play: [*names(play), *rooms(play)],),
        read=_read_reveal,
        does="nothing",
    ),
    Command("alert NAMES", "Make them aware of the party, which starts a fight", _alert, (_unaware,), read=Whom.read),
    Command(
        "calm NAMES", "Take them out of the fight until they are harmed or alerted", _calm, (names,), read=Whom.read
    ),
    Command(
        "explore",
        "End the fight, or break camp, and explore the dungeon again",
        _explore,
        key="E",
        label="explore",
        offered=lambda play: play.fight.ended or not (play.fight.exploring or aware_foes(play)),
        read=Intent.read,
        not_in_effects=NO_TURN_FROM_AN_EFFECT,
        applies=lambda fight: fight.field.fog or fight.before_camp is not None,
    ),
)
