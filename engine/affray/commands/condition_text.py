"""Reads the `condition` command: whom, which conditions, what they do each turn, and for how long."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import begins, closest, fold, join_words, quote_value, quoted
from affray.base.values import BadValue
from affray.fight.effect import SPEED, Modifier
from affray.language.amounts import NUMBER_WORDS
from affray.language.condition_text import Written, read_condition
from affray.language.free_text import check_text, in_quotes
from affray.language.intent import Intent
from affray.language.name_text import read_names
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens, outside_quotes

COMMON = ("prone", "stunned", "blinded", "bleeding", "frightened", "poisoned", "blessed")
"""Completion offers these conditions."""
_FAMILIAR = (*COMMON, "dazed", "shaken", "slowed", "charmed", "grappled", "restrained", "paralyzed", "invisible")
"""These words are taken for conditions even when nobody has them, so `not dazed` is never a new condition's name."""
_USUAL_KINDS = ("fire", "cold", "acid", "poison", "lightning")

_GIVING = re.compile(r"(?:(?:is|are|add|gains?|becomes?)(?: now)? |now |\+ ?|: )(?=[^\W\d])", re.IGNORECASE)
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
    "(?:a|one) round": "for 1 round",
    **{f"{word} rounds": f"for {count} rounds" for word, count in NUMBER_WORDS.items()},
    # A round is six seconds.
    "([0-9]+) ?min(?:ute)?s?": r"for \g<1>0 rounds",
    "(?:a|one) minute": "for 10 rounds",
}
_EACH_TURN = (
    r"(?:(?:at (?:the )?(?P<{}>start|end) of (?:each|every|its|their|his|her))|each|every|per|a) (?:turn|round)"
)
_ACTS = (
    r",? (?:and |takes? )?(?:(?P<kind>KINDS) )?(?P<verb>damage|heal)s? (?P<amount>[0-9d(][^,]*?) "
    rf"{_EACH_TURN.format('edge')}\b"
    r"|,? (?:and |takes? )?(?P<amount_first>(?:[0-9]*d)?[0-9]\S*(?: [a-z]+)??)"
    rf"(?: (?P<noun>damage|healing)|(?<=[a-z]{{3}})) {_EACH_TURN.format('later_edge')}\b"
    r"|,? (?:and )?(?P<skips>(?:skip|lose|miss)(?:e?s)? (?:(?:a|its|their|his|her|each|every) )?turns?)\b"
    r"|,? (?:and )?(?:ended by|save ends,?) (?P<ends>(?!for |until ).+?)"
    r"(?:,? or else (?P<worsens>[^\W\d]+))?(?= for | until | escaped by |$)"
    r"|,? (?:and )?escaped by (?P<escape>.+?)(?= for | until | ended by |$)"
    r"|,? \(?(?P<ends_first>\w+ (?:save )?dc ?[0-9]+)(?: save)? ends(?: it)?\)?"
)
"""The parts of a `condition` command that define the condition on the spot."""
_KEYWORDS = ("and", "adv", "advantage", "dis", "disadvantage", "dc", "secret", "each", "every", "per", "speed")
_PHRASES = {
    r"\b(?:saves? ends?|ends? on|saves?)\b": "Give the check that ends it as `ended by CHECK`",
    r"\b(?:[0-9]+ ?(?:[mhstr]|mins?|hrs?|secs?|seconds?|days?|rds|rnds?)|(?:[0-9]+ ?)?(?:minutes?|hours?)"
    r"|[es]on?[tr]|eo[ec])\b": "A duration comes last, as `for 2 rounds` or `until end of NAME`",
    r"\b(?:cannot|can['’]?t|unable to) (?:act|attack|do)\b": "To take their turns away, add `skips turn`",
    r"\bspeed [0-9]": "A speed is 0, `half`, or a change with a sign, such as `speed -2`",
    r"^(?:dead|killed)$|^not\b": "This would only give them a label",
    r"^[0-9]+\b": "Put a comma between names, and a sign before a modifier",
    r"\b(?:ongoing|damage|dmg|heals?) [0-9]|[0-9]\S* (?:\w+ )?(?:damage|dmg)\b": "Type `damage 2 each turn`",
}
"""Words in a condition's name that read as something else, with advice on how to type that."""
_OTHERS_ROLLS = {
    r"\b(?:attackers?|(?:attacks )?against|enemies|grants?)\b": "The modifier applies to the bearer's own rolls, "
    "unless a kind of roll comes after it"
}
_RESISTANCE = {r"\b(?:resist|immun|vulnerab)\w* (?:to )?\w+": "To change the damage that they take, use `set`"}


class Acts(Struct, frozen=True):
    """What a condition is said to do. It is false if nothing was said."""

    each_turn: tuple[tuple[str, str], ...] = ()
    """`damage` or `heal`, each with its amount."""
    edge: str = ""
    """`start` or `end`, if the line says when in the turn."""
    skips_turn: bool = False
    ends: str = ""
    worsens: str = ""
    escape: str = ""

    def __bool__(self) -> bool:
        return self != Acts()

    def __str__(self) -> str:
        when = f"at the {self.edge} of each turn" if self.edge else "each turn"
        parts = [f"{verb} {amount} {when}" for verb, amount in self.each_turn]
        parts += ["skips turn" * self.skips_turn, self.ends and f"ended by {self.ends}"]
        parts += [self.worsens and f"or else {self.worsens}", self.escape and f"escaped by {self.escape}"]
        return " ".join(filter(None, parts))


class Lift(Intent, frozen=True):
    """Words such as `prone off`, which end a condition. With no name, they end all that show in the order."""

    who: Selector
    name: str = ""

    def helps(self, low_is_good: bool) -> bool:
        return True

    def words(self) -> Iterable[object]:
        return self.who, f"remove {in_quotes(self.name, '')}" if self.name else "none"


class Give(Intent, frozen=True):
    who: Selector
    written: Written
    acts: Acts = Acts()
    more: tuple[str, ...] = ()
    """The names of further conditions, which last as long."""

    def helps(self, low_is_good: bool) -> bool:
        def is_good(one: Modifier) -> bool:
            is_a_bonus = one.word == "advantage" or (
                one.amount < 0 if low_is_good and one.rolls != SPEED else one.amount > 0
            )
            return (
                one.word == "disadvantage"
                if one.word and "attacked" in one.rolls
                else is_a_bonus and "attacked" not in one.rolls
            )

        heals = any(verb == "heal" for verb, _ in self.acts.each_turn)
        return heals or any(map(is_good, self.written.condition.modifiers))

    def inflicts(self) -> Iterable[str]:
        return self.written.condition.name, *self.more, self.acts.worsens

    def words(self) -> Iterable[object]:
        name = self.written.condition.name
        names = " and ".join((name, *self.more)) if self.more else f'"{name}"'
        return self.who, names, self.written.modifiers, self.acts, self.written.duration

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Intent:
        who, typed = read_names(words, scope), words.rest(unquote=False)
        if not typed:
            raise words.refusal("Name the condition")
        if giving := _GIVING.match(typed):
            typed = typed[giving.end() :]
        if typed.lower().endswith(" on") and _is_known(scope, typed[:-3]):
            typed = typed[:-3]
        if (to_clear := _asked_to_clear(scope, typed)) is not None:
            return Lift(who, to_clear)
        typed = re.sub(r" till? (?=.)", " until ", typed, flags=re.IGNORECASE)
        for short, duration in _SHORT_DURATIONS.items():
            typed = re.sub(rf",? \(?(?:(?:until|till?|for) )?{short}\)?$", f" {duration}", typed, flags=re.IGNORECASE)
        typed, acts = _without_acts(typed, scope)
        typed, more = (typed, ()) if acts else _without_further_names(typed, scope)
        try:
            written = read_condition(typed, scope.rules.roll_kinds, scope.rules.modifier_words)
        except BadValue as wrong:
            raise Refused(f"The condition {wrong}") from None
        if more and written.condition.modifiers:
            raise Refused("A modifier is for one condition; give each a command of its own")
        _check_modifiers(written, scope)
        if typed[0] not in '"“':
            written = written.named(_meant_name(written, bool(acts), scope))
        elif not typed.startswith(written.condition.name, 1):
            stray = written.condition.name.removeprefix(re.split('["“”]', typed)[1]).strip()
            scope.doubt(f"{quote_value(stray)} has no meaning after a name in quotes", stray, (stray, ""))
        return cls(who, written, acts, more)


def _without_acts(typed: str, scope: Scope) -> tuple[str, Acts]:
    """Take out parts such as `damage 1 each turn` and `skips turn`."""
    name = re.match('["“].*?["”]|', typed)
    assert name
    kinds = "|".join(map(re.escape, scope.kinds_of_harm or _USUAL_KINDS))
    pattern, acts, kept = re.compile(_ACTS.replace("KINDS", kinds), re.IGNORECASE), Acts(), ""
    for part in pattern.finditer(typed, name.end()):
        if part["skips"]:
            acts = replace(acts, skips_turn=True)
        elif ends := part["ends"] or part["ends_first"]:
            acts = replace(acts, ends=ends, worsens=part["worsens"] or "")
        elif part["escape"]:
            acts = replace(acts, escape=part["escape"])
        else:
            verb = (part["verb"] or part["noun"] or "damage").lower().removesuffix("ing")
            amount = f"{part['amount'] or part['amount_first']} {part['kind'] or ''}".strip()
            edge = (part["edge"] or part["later_edge"] or "").lower()
            if acts.each_turn and edge != acts.edge:
                raise NotUnderstood("A condition acts once in a turn; give each moment a condition of its own", part[0])
            acts = replace(acts, each_turn=(*acts.each_turn, (verb, amount)), edge=edge)
            # The kind is also the end of the name in `on fire` and `witch's fire`.
            if part["kind"] and re.search(r"\bon$|['’]s$", typed[: part.start()], re.IGNORECASE):
                kept = f" {part['kind']}"
    rest = pattern.sub(lambda part: kept if part["kind"] else "", typed[name.end() :])
    return name[0] + rest, acts


def _without_further_names(typed: str, scope: Scope) -> tuple[str, tuple[str, ...]]:
    """Split `prone and stunned for 1 round` into `prone for 1 round` and the other name."""
    known = "|".join(re.escape(name) for name in (*scope.defined, *_FAMILIAR) if " " not in name)
    listed = re.match(rf"(?:{known})(?:(?:,? (?:and|&|\+) |, ?)(?:{known}))+\b", typed, re.IGNORECASE)
    if listed is None:
        return typed, ()
    first, *more = re.split(r",? (?:and|&|\+) |, ?", listed[0], flags=re.IGNORECASE)
    return first + typed[listed.end() :], tuple(more)


def _meant_name(written: Written, is_defined_here: bool, scope: Scope) -> str:
    """Return the name of a condition that was typed without quotes. Refuse one that would be a label by mistake."""
    rules, name, modifiers = scope.rules, written.condition.name, written.condition.modifiers
    if not scope.is_strict or fold(name) in map(fold, (*scope.defined, *scope.held)):
        return name
    kinds = "|".join(map(re.escape, (*rules.roll_kinds, "bonus", "penalty")))
    phrases = {**_PHRASES, rf"\b(?:{kinds}) [0-9]+\b|\b[0-9]+ (?:to )?(?:{kinds})\b": "A modifier needs a sign"}
    if modifiers and not all(one.rolls for one in modifiers):
        phrases |= _OTHERS_ROLLS
    if scope.kinds_of_harm:
        phrases |= _RESISTANCE
    keywords = [word for word in _KEYWORDS if word not in rules.modifier_words or not modifiers]
    # A name of one word leaves no room for another combatant before it.
    check_text(scope, name, "the condition's name", keywords=keywords, phrases=phrases, follows_names=" " in name)
    said = [fold(word) for word in re.findall(r"\w+", outside_quotes(name))]
    near = next((one for one in scope.defined if fold(one) in said), None)
    if not (near or is_defined_here or modifiers or fold(name) in _FAMILIAR):
        begun = (one for one in scope.defined if len(name) > 3 and begins(one, name))
        near = closest(name, scope.defined, cutoff=0.8) or next(begun, None)
    if near:
        doubt = f"{quote_value(name)} is not defined, so it would be only a label; did you mean `{near}`?"
        scope.doubt(f"{doubt} A label can go in quotes", name, (name, quoted(near)))
    return name


def _check_modifiers(written: Written, scope: Scope) -> None:
    for one in written.condition.modifiers:
        if one.word and (kinds := join_words(kind for kind in one.rolls if kind in scope.rules.kinds_without_words)):
            scope.doubt(f"`{one.word}` has no effect on {kinds}; give a number there, such as `+2`", one.word[:3])


def _asked_to_clear(scope: Scope, typed: str) -> str | None:
    """Return the name in `remove prone` or `prone off`, an empty name for all conditions, or None for other text."""
    for form in (*_CLEARING, *_PERHAPS_CLEARING):
        if found := re.fullmatch(form, typed, re.IGNORECASE):
            if found[1].lower() in ("all", "everything", "conditions", "all conditions"):
                return ""
            if form in _CLEARING or _is_known(scope, found[1]):
                return found[1].strip('"“”')
    return None


def _is_known(scope: Scope, typed: str) -> bool:
    """Return whether the text is a familiar condition, or the name or first word of one in the fight."""
    known = (*_FAMILIAR, *scope.defined, *scope.held)
    return any(fold(typed) in (fold(name), fold(name.partition(" ")[0])) for name in known)
