"""The GM's commands that give and clear conditions (T9)."""

import re
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import begins, closest, fold, hint, join_words, quote_value, quoted
from affray.base.values import BadValue
from affray.commands.rehearsal import require_playable
from affray.effects.lines import mentions, verb_of
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition
from affray.language.condition_text import Written, read_condition
from affray.language.durations import WORDS_FOR_THE_BEARER, timed, with_usual_duration
from affray.language.words import Words
from affray.ruleset.command import Command, names_and_groups
from affray.ruleset.leftovers import point_out
from affray.ruleset.rule_set import RuleSet, rules_of

_COMMON = ("prone", "stunned", "blinded", "bleeding", "frightened", "poisoned", "blessed")
"""Completion offers these conditions."""
_FAMILIAR = (*_COMMON, "dazed", "shaken", "slowed", "charmed", "grappled", "restrained", "paralyzed", "invisible")
"""These words are taken for conditions even when nobody has them, so `not dazed` is never a new condition's name."""

_GIVING = re.compile(r"(?:(?:is|are|add|gains?|becomes?) (?:now )?|now |\+ ?)(?=[^\W\d])", re.IGNORECASE)
_CLEARING = (r"(?:remove|no longer|no more)\b ?(.*)", r"[−–-] ?([^\W\d].*)", r"(?:clear|cleared|none|off|nothing)()")
"""These forms always ask to clear the condition that their group names, or every condition if it is empty."""
_PERHAPS_CLEARING = (
    r"(?:(?:clear|end|cure|drop|delete|cancel|stop|lose|loses|not|no|off|rm|del) |un-?|!)(.+)",
    r"(.+?)[ :=]+(?:off|ends?|ended|over|gone|done|no|false|removed?|clear(?:ed)?|cured|wears off|no (?:longer|more))",
)
"""These forms ask to clear only if their group names a known condition, so `no weapon` is a new condition."""
_SHORT_DURATIONS = {
    "eot": "until end of turn",
    "eont": "until end of next turn",
    "son?t": "until start of next turn",
    "eor": "until end of round",
    "eonr": "until end of next round",
    "([0-9]+)(?: ?(?:r|rds|rnds?|rounds?)| rd)": r"for \1 rounds",
}
_KEYWORDS = ("and", "adv", "advantage", "dis", "disadvantage", "dc", "secret")
_PHRASES = {
    r"\b(?:[0-9]+ ?(?:[mhstr]|mins?|hrs?|secs?|seconds?|days?|rds|rnds?)|(?:[0-9]+ ?)?(?:minutes?|hours?)"
    r"|[es]on?[tr]|eo[ec])\b": "A duration comes last, as `for 2 rounds` or `until end of NAME`",
    r"^[0-9]+\b": "Put a comma between names, and a sign before a modifier",
}
"""Words in a condition's name that read as something else, with advice on how to type that."""
_OTHERS_ROLLS = {
    r"\b(?:attackers?|(?:attacks )?against|enemies|grants?)\b": "The modifier applies to the bearer's own rolls, "
    "unless a kind of roll comes after it"
}
_EACH_TURN = r"(?:each|every|per|a) (?:turn|round)"
_ACTS = re.compile(
    rf",? (?:and |takes? )?(?P<verb>damage|heal)s? (?P<amount>[0-9d(][^,]*?) {_EACH_TURN}\b"
    rf"|,? (?:and |takes? )?(?P<amount_first>(?:[0-9]*d)?[0-9]\S*(?: [a-z]+)?) (?P<noun>damage|healing) {_EACH_TURN}\b"
    r"|,? (?:and )?(?P<skips>(?:skip|lose|miss)(?:e?s)? (?:(?:a|its|their|his|her|each|every) )?turns?)\b"
    r"|,? (?:and )?ended by (?P<ends>.+?)(?= for | until | [0-9]+r$|$)",
    re.IGNORECASE,
)
"""The parts of a `condition` command that define the condition on the spot."""
_RESISTANCE = {r"\b(?:resist|immun|vulnerab)\w* (?:to )?\w+": "To change the damage that they take, use `set`"}


def _condition(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    if not words:
        raise words.refusal("Name the condition")
    typed = words.rest(unquote=False)
    if giving := _GIVING.match(typed):
        typed = typed[giving.end() :]
    if typed.lower().endswith(" on") and _is_known(play, typed[:-3]):
        typed = typed[:-3]
    to_clear = _asked_to_clear(play, typed)
    if to_clear is None:
        _give(play, fighters, typed)
        return
    try:
        _clear_from(fighters, to_clear)
    except Refused as refusal:
        if play.in_effect:
            raise
        # `condition` accepts any name, so a script must not stop here.
        play.tell("T9", "No condition is cleared", tone="note", secret=True)
        play.warn(
            f"{refusal}. {quote_value(typed)} is taken as `clear`; to give a condition that name, put it in quotes"
        )


def _give(play: Play[Any], fighters: list[Fighter[Any]], typed: str) -> None:
    typed, written, acts = _read(typed, rules_of(play))
    written = _with_definition(play, fighters[0], written, acts)
    if play.narrating:
        _warn_of_slips(play, typed, written.condition)
    for fighter in fighters:
        known = dict.fromkeys(WORDS_FOR_THE_BEARER, fighter)
        if play.running and fighter in play.running.names.get("target", ()):
            known["target"] = fighter
        conditions.give(fighter, replace(timed(play, written, known), secret=play.in_secret), if_idle="only a label")


@lru_cache(maxsize=256)
def _read(typed: str, rules: RuleSet[Any]) -> tuple[str, Written, Effect | None]:
    """Return the text without what it defines, the condition that this text gives, and the definition."""
    for short, duration in _SHORT_DURATIONS.items():
        typed = re.sub(rf" \(?(?:(?:until|till?|for) )?{short}\)?$", f" {duration}", typed, flags=re.IGNORECASE)
    typed, acts = _without_acts(typed)
    try:
        return typed, read_condition(typed, rules.roll_kinds, rules.modifier_words), acts
    except BadValue as wrong:
        raise Refused(f"The condition {wrong}") from None


def _warn_of_slips(play: Play[Any], typed: str, condition: Condition) -> None:
    rules, name, modifiers = rules_of(play), condition.name, condition.modifiers
    # Of a name that starts in quotes, only the part after the closing quote can need a warning.
    unquoted = re.sub('^["“].*?["”]', "", typed[: len(name) + 2]) if typed[0] in '"“' else name
    kinds = "|".join(map(re.escape, (*rules.roll_kinds, "bonus", "penalty")))
    phrases = {**_PHRASES, rf"\b(?:{kinds}) [0-9]+\b|\b[0-9]+ (?:to )?(?:{kinds})\b": "A modifier needs a sign"}
    if modifiers and not all(one.rolls for one in modifiers):
        phrases |= _OTHERS_ROLLS
    if rules.health_rules and rules.health_rules.kinds(play):
        phrases |= _RESISTANCE
    keywords = [word for word in _KEYWORDS if word not in rules.modifier_words or not modifiers]
    # A name of one word leaves no room for another combatant before it.
    point_out(play, unquoted, "the condition's name", keywords=keywords, phrases=phrases, follows_names=" " in name)
    for one in modifiers:
        if one.word and (kinds := join_words((kind for kind in one.rolls if kind in rules.kinds_without_words), "or")):
            play.warn(f"`{one.word}` has no effect on {kinds}; give a number there, such as `+2`")


def _without_acts(typed: str) -> tuple[str, Effect | None]:
    """Take out parts such as `damage 1 each turn` and `skips turn`, and return what they define."""
    quoted_name = re.match('["“].*?["”]|', typed)
    start, acts = quoted_name.end() if quoted_name else 0, Effect("", "turn start", on_the_spot=True)
    parts = list(_ACTS.finditer(typed, start))
    for part in parts:
        if part["skips"]:
            acts = replace(acts, skips_turn=True)
        elif part["ends"]:
            acts = replace(acts, ends=part["ends"])
        else:
            verb = (part["verb"] or part["noun"]).lower().removesuffix("ing")
            acts = replace(acts, do=(*acts.do, f"{verb} self {part['amount'] or part['amount_first']}"))
    return typed[:start] + _ACTS.sub("", typed[start:]), acts if parts else None


def _with_definition(play: Play[Any], bearer: Fighter[Any], written: Written, acts: Effect | None) -> Written:
    """Tie the condition to what it does, and give it the defined duration if it has none of its own."""
    name, definitions = written.condition.name, play.fight.definitions
    if acts:
        if (place := conditions.definition_named(name, definitions)) is not None and not play.has_earlier_rules:
            acts = _added_to(definitions[place], acts)
        acts = replace(acts, name=name, secret=acts.secret or play.in_secret)
        if len(acts.do) > limits.EFFECT_LINES or any(
            len(one) > limits.EFFECT_LINE_LENGTH for one in (*acts.do, acts.ends)
        ):
            raise Refused("That is too much for one condition to do; shorten it")
        require_playable(play, [acts], bearer)
        condition = replace(written.condition, definition=conditions.define(play, acts))
        return with_usual_duration(replace(written, condition=condition), acts)
    place = conditions.definition_for(play, written.condition)
    if place is None:
        known = (one.name for one in (*definitions, *play.fight.common_conditions))
        near = closest(name, (other for other in known if fold(other) != fold(name)), cutoff=0.8)
        if near and fold(name) not in map(fold, _FAMILIAR):
            play.warn(f"{quote_value(name)} is not defined, so it is only a label; did you mean `{near}`?")
        return written
    return with_usual_duration(written, play.fight.definitions[place])


def _added_to(defined: Effect, acts: Effect) -> Effect:
    """E11: each typed part is added to the definition, or replaces the part of its own kind."""
    if acts.do and defined.when not in ("turn start", "turn end"):
        raise Refused(f"{quote_value(defined.name)} acts on `{defined.when}`, and not each turn; give another name")
    typed = {verb_of(line) for line in acts.do}
    kept = (line for line in defined.do if verb_of(line) not in typed or not mentions(line, "self"))
    skips_turn, ends = defined.skips_turn or acts.skips_turn, acts.ends or defined.ends
    return replace(defined, do=(*kept, *acts.do), skips_turn=skips_turn, ends=ends, on_the_spot=True)


def _asked_to_clear(play: Play[Any], typed: str) -> str | None:
    """Return the name in `remove prone` or `prone off`, an empty name for all conditions, or None for other text."""
    for form in (*_CLEARING, *_PERHAPS_CLEARING):
        if found := re.fullmatch(form, typed, re.IGNORECASE):
            if found[1].lower() in ("all", "everything", "conditions", "all conditions"):
                return ""
            if form in _CLEARING or _is_known(play, found[1]):
                return found[1].strip('"“”')
    return None


def _is_known(play: Play[Any], typed: str) -> bool:
    """Return whether the text is a familiar condition, or is the name or first word of one that someone has."""
    held = [one.name for fighter in play.everyone() for one in fighter.combatant.conditions]
    return any(fold(typed) in (fold(name), fold(name.partition(" ")[0])) for name in (*_FAMILIAR, *held))


def _clear(play: Play[Any], words: Words) -> None:
    _clear_from(words.fighters(play), words.rest())


def _clear_from(fighters: list[Fighter[Any]], typed: str) -> None:
    """End the condition that `typed` names. If it is empty, end every condition that shows in the order."""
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
    return [*(quoted(one.name) for one in defined), *_conditions_in_play(play), *_COMMON]


_CONDITION = Command(
    "condition NAMES NAME [+N [ROLLS]] [damage|heal N each turn] [skips turn] [for N rounds | until start|end of NAME]",
    "Give them a condition, which may modify rolls, act each turn, and end by itself",
    _condition,
    (names_and_groups, _conditions_to_offer, _later_words),
    key="s",
    label="condition",
    prompts="target",
)
COMMANDS = (
    _CONDITION,
    replace(_CONDITION, usage="status NAMES NAME ...", summary="Another word for `condition`", key=""),
    Command(
        "clear NAMES [NAME]", "End that condition, or all of them", _clear, (names_and_groups, _conditions_in_play)
    ),
)
