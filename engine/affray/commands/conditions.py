"""The GM's commands that give and clear conditions (T9)."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import begins, fold, hint, join_words, quote_value, quoted
from affray.commands.condition_text import COMMON, Acts, Give, Lift
from affray.commands.rehearsal import require_playable
from affray.effects.meaning import read_effect_line
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.play import Fighter, Play
from affray.language.condition_text import Written
from affray.language.durations import WORDS_FOR_THE_BEARER, timed, with_usual_duration
from affray.language.free_text import in_quotes
from affray.language.intent import Intent
from affray.language.name_text import read_names
from affray.language.scope import Scope
from affray.language.selectors import SELF, Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command, names_and_groups


class Clear(Intent, frozen=True):
    who: Selector
    name: str = ""
    """If it is empty, every condition that shows in the order ends."""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        who = read_names(words, scope)
        words.keyword(":", "of")
        is_all = words.peek_rest().lower() in ("all", "everything", "conditions", "all conditions")
        name = words.rest()
        return cls(who, "" if is_all else name)

    def helps(self, low_is_good: bool) -> bool:
        return True

    def words(self) -> Iterable[object]:
        return self.who, in_quotes(self.name, "")


def _condition(play: Play[Any], intent: Give | Lift) -> None:
    if isinstance(intent, Give):
        _give(play, intent)
        return
    try:
        _clear(play, Clear(intent.who, intent.name))
    except NothingToDo as refusal:
        # A script may tidy up with `condition * none`, whether or not there is anything to clear.
        if play.in_effect:
            raise
        play.tell("T9", "No condition is cleared", tone="note", secret=True)
        play.warn(str(refusal))


def _give(play: Play[Any], intent: Give) -> None:
    fighters = intent.who.all(play)
    require_a_check(play, intent.acts.escape, fighters[0])
    for name in (intent.written.condition.name, *intent.more):
        written = _with_definition(play, fighters[0], intent.written.named(name), replace(intent.acts, escape=""))
        gifts = []
        for fighter in fighters:
            known = dict.fromkeys(WORDS_FOR_THE_BEARER, fighter)
            if play.context.effect and fighter in play.context.effect.names.get("target", ()):
                known["target"] = fighter
            condition = replace(timed(play, written, known), secret=play.context.secret, escape=intent.acts.escape)
            gifts.append((fighter, condition))
        conditions.give_each(gifts, if_idle="only a label")


def require_a_check(play: Play[Any], escape: str, bearer: Fighter[Any]) -> None:
    if escape not in ("", "action"):
        require_playable(play, [Effect("Escape", "use", ends=escape)], bearer)


def _with_definition(play: Play[Any], bearer: Fighter[Any], written: Written, acts: Acts) -> Written:
    """Tie the condition to what it does, and give it the defined duration if it has none of its own."""
    if not acts:
        place = conditions.definition_for(play, written.condition)
        return written if place is None else with_usual_duration(written, play.fight.definitions[place])
    # A common condition is only a fallback, so whoever says what theirs does each turn is defining their own.
    name, common = written.condition.name, () if acts.each_turn else play.fight.common_conditions
    definitions = (*play.fight.definitions, *common)
    place = None if play.context.has_earlier_rules else conditions.definition_named(name, definitions)
    defined = _added_to(play, Effect(name, "turn start") if place is None else definitions[place], acts)
    defined = replace(defined, name=name, secret=defined.secret or play.context.secret, on_the_spot=True)
    if acts.ends and play.context.effect and play.context.effect.is_magical:
        defined = replace(defined, magical=True)
    texts = (*defined.do, defined.ends)
    if len(defined.do) > limits.EFFECT_LINES or any(len(one) > limits.EFFECT_LINE_LENGTH for one in texts):
        raise Refused("That is too much for one condition to do; shorten it")
    require_playable(play, [defined], bearer)
    condition = replace(written.condition, definition=conditions.define(play, defined))
    return with_usual_duration(replace(written, condition=condition), defined)


def _added_to(play: Play[Any], defined: Effect, acts: Acts) -> Effect:
    """E11: each typed part is added to the definition, or replaces the part of its own kind."""
    if acts.each_turn and defined.when not in ("turn start", "turn end"):
        raise Refused(f"{quote_value(defined.name)} acts on `{defined.when}`, and not each turn; give another name")
    replaced = {"harm" if verb == "damage" else verb for verb, _ in acts.each_turn}
    lines = [(text, read_effect_line(text, play)) for text in defined.do]
    kept = (text for text, line in lines if not (line.command.does in replaced and line.names(SELF)))
    return replace(
        defined,
        when="turn end" if acts.edge == "end" else "turn start" if acts.edge else defined.when,
        do=(*kept, *(f"{verb} self {amount}" for verb, amount in acts.each_turn)),
        skips_turn=defined.skips_turn or acts.skips_turn,
        ends=acts.ends or defined.ends,
        worsens=acts.worsens or defined.worsens,
    )


def _clear(play: Play[Any], intent: Clear) -> None:
    fighters, typed = intent.who.all(play), intent.name
    held = [(fighter, one) for fighter in fighters for one in fighter.combatant.conditions]
    known = list(dict.fromkeys(one.name for _, one in held))
    if not known:
        raise NothingToDo(f"{join_words((one.name for one in fighters), 'and', 4)}: there is no condition to clear")
    if typed:
        fits = [name for name in known if fold(name) == fold(typed)] or [name for name in known if begins(name, typed)]
        if len({fold(name) for name in fits}) != 1:
            raise NothingToDo(f"{quote_value(typed)} is not one of their conditions; {hint(typed, known)}")
    else:
        # A condition that is part of someone's nature, such as being mortal, ends only when it is named.
        fits = [one.name for _, one in held if not one.quiet]
        if not fits:
            raise NothingToDo(f"Name the condition to clear: {join_words(known)}")
    for fighter, condition in held:
        if condition.name in fits:
            conditions.end(fighter, condition)


def _later_words(play: Play[Any]) -> list[str]:
    return [
        "for",
        "until",
        "damage",
        "heal",
        "each",
        "skips",
        "turn",
        *play.rules.modifier_words,
        *play.rules.roll_kinds,
    ]


def _conditions_in_play(play: Play[Any]) -> list[str]:
    return [quoted(one.name) for fighter in play.everyone() for one in fighter.combatant.conditions]


def _conditions_to_offer(play: Play[Any]) -> list[str]:
    """Those that do something come first."""
    defined = (*play.fight.definitions, *play.fight.common_conditions)
    return [*(quoted(one.name) for one in defined), *_conditions_in_play(play), *COMMON]


_CONDITION = Command(
    "condition NAMES NAME [+N [ROLLS]] [damage|heal N each turn] [skips turn] [for N rounds | until start|end of NAME]",
    "Give them a condition, which may modify rolls, act each turn, and end by itself",
    _condition,
    (names_and_groups, _conditions_to_offer, _later_words),
    key="s",
    label="condition",
    prompts="target",
    read=Give.read,
    does="change",
    secrecy="allowed",
)
COMMANDS = (
    _CONDITION,
    replace(_CONDITION, usage="status NAMES NAME ...", summary="Another word for `condition`", key=""),
    Command(
        "clear NAMES [NAME]",
        "End that condition, or all of them",
        _clear,
        (names_and_groups, _conditions_in_play),
        read=Clear.read,
        does="change",
    ),
)
