"""Turns the written duration of a condition into the moment in this fight when it ends (T9)."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.events import ConditionChanged
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Until
from affray.language.condition_text import Written, read_condition
from affray.language.words import Words

_THIS_TURN = ("turn", "this", "current")
WORDS_FOR_THE_BEARER = ("their", "his", "her", "its", "next", "turn")
"""After `until`, each of these means the turn of whoever has the condition."""


def with_usual_duration(written: Written, definition: Effect | None) -> Written:
    """Give the condition the duration in its definition, unless it has one of its own."""
    if written.rounds or written.whose_turn or not (definition and definition.duration):
        return written
    return replace(read_condition(f"x {definition.duration}", ()), condition=written.condition)


def define_starting_conditions(fighter: Fighter[Any]) -> None:
    """Tie the conditions that they join the fight with to the definitions of those names."""
    play = fighter.play
    for place, held in enumerate(fighter.combatant.conditions):
        if held.definition is None and conditions.definition_for(play, held) is None:
            continue
        defined = conditions.with_definition(held, play.fight.definitions)
        if not defined.until:
            usual = with_usual_duration(Written(defined), play.fight.definition_of(defined))
            defined = timed(play, usual, dict.fromkeys(WORDS_FOR_THE_BEARER, fighter))
        if defined != held:
            play.emit(ConditionChanged(fighter.id, place, defined))


def timed(play: Play[Any], written: Written, known: Mapping[str, Fighter[Any]]) -> Condition:
    """Return the condition with its end set. `known` maps words such as `target` to the combatants that they mean."""
    if written.rounds:
        return replace(written.condition, until=conditions.for_rounds(play.fight, written.rounds))
    if written.whose_turn is None:
        return written.condition
    fight, said = play.fight, written.whose_turn.lower()
    if said in ("round", "the round", "this round", "next round"):
        # The start of the next round is the end of this one.
        last_round = max(fight.round, 1)
        if said == "next round" and written.edge == "end":
            last_round += 1
        return replace(written.condition, until=Until(last_round))
    if said in _THIS_TURN and written.edge == "end" and fight.turn is not None:
        whose = play.fighters[fight.turn]
    else:
        named = "self" if said == "my" and play.in_effect else written.whose_turn
        whose = known.get(said) or Words(named).only_fighter(play)
    until = conditions.to_turn(fight, whose.id, written.edge, not_this_one=written.not_this_one or said == "next")
    return replace(written.condition, until=until)
