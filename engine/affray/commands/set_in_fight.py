"""The GM's changes to the fight as a whole (T7): `set round`, `set turn`, `set step` and `rule`."""

from typing import Any, Self

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import quote_value
from affray.base.values import (
    Mistakes,
    Reader,
    one_of,
    read_table,
    whole_number,
)
from affray.commands.rehearsal import require_playable
from affray.fight.conditions import fix_covered_turns, reschedule, resume_held_turn
from affray.fight.effect import Effect
from affray.fight.events import HouseRuleSet, Passed, RoundBegan, Stepped, Walked
from affray.fight.order import require_place
from affray.fight.play import Play
from affray.fight.state import STEPS, Until
from affray.fight.turns import begin_turn, cut_in, end_turn, require_turns
from affray.language.intent import Intent
from affray.language.scope import Scope
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command
from affray.ruleset.common import house_rules_of
from affray.ruleset.rule_set import rules_of


class SetInFight(Intent, frozen=True):
    key: str
    value: str = ""
    who: Selector = NOBODY


def set_in_fight(play: Play[Any], intent: SetInFight) -> None:
    key = intent.key
    if play.in_effect:
        raise Refused(f"An effect cannot set the {key}")
    if key == "turn":
        chosen = intent.who.one(play)
        require_turns(play.fight)
        require_place(chosen)
        play.tell("T7", "The GM gives the turn to ", chosen, tone="note")
        fix_covered_turns(play, [chosen.id])
        if chosen.combatant.holding:
            resume_held_turn(chosen)
        if play.fight.step == "move":
            cut_in(chosen)
        else:
            end_turn(play)
            begin_turn(chosen)
    elif key == "step":
        play.emit(Stepped(one_of(*STEPS)(intent.value)))
        if play.fight.step == "move" and play.fight.walked:
            play.emit(Walked(-play.fight.walked))
        play.tell("T7", f"The GM sets the step to {play.fight.step}", tone="note")
    else:
        passed = tuple(who for who in play.fight.order if play.fight.has_passed(who))
        play.emit(RoundBegan(read_typed("round", whole_number(1, 1_000_000), intent.value)))
        play.emit(Passed(passed))
        reschedule(play, lambda _, until: _later(until, play.fight.round - play.context.before.round))
        play.tell("T7", f"The GM sets the round to {play.fight.round}", tone="note")


def _later(until: Until, rounds: int) -> Until:
    last_turn = None if until.last_turn is None else until.last_turn + rounds
    return replace(until, round=until.round + rounds, last_turn=last_turn)


def change_text(key: str, old: object, new: object) -> str:
    def brief(value: object) -> str:
        if isinstance(value, dict) and "name" in value:
            value = value["name"]
        return "none" if value in (None, "") else quote_value(value).strip("`")

    return f"{key} {brief(old)} → {brief(new)}"


def read_typed(key: str, reader: Reader[Any], typed: object) -> Any:
    try:
        return read_table({key: typed}, {key: reader})[key]
    except Mistakes as mistakes:
        raise Refused(str(mistakes)) from None


class Rule(Intent, frozen=True):
    key: str
    value: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        known = house_rules_of(scope.rules)
        key = words.choice("a house rule", known)
        words.take(["="])
        value = words.word(f"its value ({known[key].summary})")
        # A check has several words.
        return cls(key, f"{value} {words.rest()}".strip() if key == "search" else value)


def _rule(play: Play[Any], intent: Rule) -> None:
    key = intent.key
    value = read_typed(key, house_rules_of(rules_of(play))[key].read, intent.value)
    working = change_text(key, play.fight.house_rules[key], value)
    if key == "search" and isinstance(value, str) and value:
        require_playable(play, [Effect("search", "trigger", ends=value)], None)
    play.emit(HouseRuleSet(key, value))
    play.tell("T7", "A house rule changes, from now on", working=working, tone="note")


COMMANDS = (
    Command(
        "rule KEY VALUE",
        "Change a house rule from now on",
        _rule,
        (lambda play: house_rules_of(rules_of(play)), ()),
        read=Rule.read,
    ),
)
