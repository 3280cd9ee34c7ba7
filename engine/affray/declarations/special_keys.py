"""The keys that make a special a reaction, a rider, a standing modifier or a zone, with their mistakes."""

import re
from collections.abc import Mapping
from typing import Any

from affray.base import values
from affray.base.text import closest, join_words, quote_value
from affray.base.values import BadValue, Reader, one_of, written_as
from affray.fight.effect import MOMENTS, SIZES, Effect
from affray.language.condition_text import FOR_THE_FIGHT, Written, read_condition
from affray.language.durations import WORDS_FOR_THE_BEARER
from affray.ruleset.readers import lower_names

_FACTS = ("advantage", "disadvantage", "melee", "critical", "save")
"""These, like `by KIND`, `against WORD` and `harm over N`, ask about what has set the special off."""
_IFS: tuple[str, ...] = (
    "ally beside target",
    "target is CONDITION",
    "self is hurt",
    "moved N",
    "first in turn",
    "own turn",
    *_FACTS,
)
_IFS += ("by KIND", "against WORD", "harm over N")
_IF_FORMS = {
    r"(?:an? )?ally (?:is )?(?:beside|next to|adjacent to) (?:the )?target": "ally beside target",
    rf"(?:the )?(target|self) is ((?:not )?)(?:an? )?((?!at most).+|at most (?:{'|'.join(SIZES)}))": r"\1 is \2\3",
    r"(?:has )?moved (?:at least )?([0-9].*)": r"moved \1",
    rf"(?:with |has |an? )?({'|'.join(_FACTS)})": r"\1",
    r"first in (?:the |a )?turn|once (?:a|per|each) turn": "first in turn",
    r"own turn|(?:by|against) .+|harm over [0-9]{1,5}": r"\g<0>",
}


@written_as(values.name)
def _if(raw: object) -> str:
    typed = re.sub(rf"({'|'.join(SIZES)}) or smaller", r"at most \1", values.word(values.name(raw)))
    return " or ".join(map(_clause, typed.split(" or ")))


def _clause(typed: str) -> str:
    if typed.startswith("not "):
        return f"not {_clause(typed.removeprefix('not '))}"
    for form, clause in _IF_FORMS.items():
        if found := re.fullmatch(form, typed):
            text = found.expand(clause)
            return f"moved {values.distance(1, 100)(found[1])}" if text.startswith("moved ") else text
    near = closest(typed, _IFS)
    fix = f"did you mean `{near}`?" if near else "use " + join_words(f"`{one}`" for one in _IFS)
    raise BadValue(f"has {quote_value(typed)}, which is not on the list; {fix}")


@written_as(values.list_of(_if))
def _ifs(raw: object) -> tuple[str, ...]:
    return values.list_of(_if)(re.split(", ?| and ", raw) if isinstance(raw, str) else raw)


@written_as(values.text)
def _cost(raw: object) -> dict[str, Any]:
    found = re.fullmatch(r"(?:([0-9]{1,4}) ?)?([^\W\d].*)", values.word(raw))
    if not found or found[1] == "0":
        raise BadValue(f'is {quote_value(raw)}; give a number and a pool, as in "1 slot"')
    return {"cost": int(found[1] or 1), "pool": values.name(found[2])}


def is_only_a_duration(written: Written) -> bool:
    """The condition was read from `x` and a key's text. A file's duration can name nobody's turn but the bearer's."""
    is_general = (written.whose_turn or "").lower() in (*WORDS_FOR_THE_BEARER, "round", "next round")
    return written.condition.name == "x" and not written.condition.modifiers and bool(written.rounds or is_general)


@written_as(values.text)
def _lasts(raw: object) -> str:
    text = f"for {raw} rounds" if type(raw) is int else values.word(raw)
    if re.fullmatch("(?:for )?(?:the )?(?:whole )?fight|true|until (?:it is )?(?:cleared|released|ended)", text):
        return FOR_THE_FIGHT
    written = read_condition(f"x {re.sub('(?<= of )self$', 'their turn', text)}", ())
    if not is_only_a_duration(written):
        raise BadValue(f'is {quote_value(raw)}; write "for 3 rounds", "until start of their turn" or "{FOR_THE_FIGHT}"')
    return written.duration


OFFERS = one_of("ask", "always", "never")
FILTER_KEYS: dict[str, Reader[Any]] = {"if": _ifs, "with": values.name, "kinds": lower_names, "stopped_by": lower_names}
SPECIAL_KEYS: dict[str, Reader[Any]] = {
    "cost": _cost,
    "offer": OFFERS,
    "sustained": values.yes_or_no,
    "shares": values.name,
    "immune_after": one_of("passing", "once"),
    "lasts": _lasts,
    "ground": one_of("difficult"),
    "blocks_sight": values.yes_or_no,
}


def as_fields(given: dict[str, Any]) -> dict[str, Any]:
    """Return the values under the names of an `Effect`'s fields, with the defaults that depend on `when`."""
    names = {"if": "only_if", "with": "only_with", "finally": "last"}
    fields: dict[str, Any] = {names.get(key, key): value for key, value in given.items()} | given.get("cost", {})
    if fields["when"] in MOMENTS:
        fields.setdefault("step", "reaction")
    if fields["when"] == "half":
        fields.setdefault("uses", 1)
    if fields.get("sustained") and (fields.get("ground") or fields.get("blocks_sight")):
        fields.setdefault("lasts", FOR_THE_FIGHT)
    return fields


def written(effect: Effect) -> dict[str, Any]:
    return {
        "if": list(effect.only_if),
        "with": effect.only_with,
        "kinds": list(effect.kinds),
        "stopped_by": list(effect.stopped_by),
        "cost": f"{effect.cost} {effect.pool}" if effect.cost else "",
        "offer": effect.offer,
        "sustained": effect.sustained or None,
        "shares": effect.shares,
        "immune_after": effect.immune_after,
        "lasts": effect.lasts,
        "ground": effect.ground,
        "blocks_sight": effect.blocks_sight or None,
    }


def mistakes(effect: Effect, given: Mapping[str, Any], has_advantage: bool) -> list[tuple[bool, str, str]]:
    """Return each way in which these keys could be wrong together: whether they are, the key, and the message."""
    when, is_always = effect.when, effect.when == "always"
    acts = [key for key in ("do", "else", "weapon", "resist", "cost", "uses", "recharge", "lasts") if given.get(key)]
    clauses = [one.removeprefix("not ") for clause in effect.only_if for one in clause.split(" or ")]
    facts = [one for one in clauses if one in _FACTS or one.startswith(("by ", "against ", "harm "))]
    has_no_target = when in ("turn start", "turn end") and not effect.picks_its_targets
    return [
        (is_always and not effect.modifiers, "", 'a special that acts `always` needs `modifiers`, such as "+1 attack"'),
        (
            is_always and bool(acts),
            "".join(acts[:1]),
            "a special that acts `always` only gives `modifiers`; remove this",
        ),
        (is_always and bool(effect.targets) and not effect.area, "targets", "an aura needs an `area`, such as burst 2"),
        (when == "use" and effect.step == "reaction", "step", f"a reaction needs a `when`: {join_words(MOMENTS)}"),
        (
            "step" in given and when != "use" and (is_always or effect.step not in ("free", "reaction")),
            "step",
            "only a special that is used takes a step of the turn; write `reaction` or `free`, or remove it",
        ),
        (when == "falls" and effect.step == "reaction", "step", "someone who falls has no reaction; remove it"),
        (bool(effect.offer) and not effect.is_offered, "offer", "only a reaction is offered; remove it"),
        (bool(effect.only_with) and when != "hit", "with", '`with` narrows `when = "hit"`; add that, or remove it'),
        (
            bool(effect.kinds) and when not in ("hurt", "would be hurt"),
            "kinds",
            "`kinds` narrows `hurt` or `would be hurt`; give one as `when`, or remove it",
        ),
        (
            bool(effect.stopped_by) and (when == "use" or is_always),
            "stopped_by",
            "only an effect that is set off can be stopped; give a `when`, or remove it",
        ),
        (
            has_no_target and any("target" in one for one in clauses),
            "if",
            f"at `{when}` there is no target for `if` to ask about",
        ),
        (
            bool(facts) and not (is_always or when.startswith("would") or when in ("hit", "hurt", "half", "falls")),
            "if",
            f"`{''.join(facts[:1])}` asks about a roll or a blow, and at `{when}` there is none",
        ),
        (not has_advantage and any("advantage" in one for one in facts), "if", "these rules have no advantage"),
        (bool(effect.shares) and not (effect.uses or effect.recharge), "shares", "give the `uses` or `recharge` too"),
        (bool(effect.immune_after) and not effect.resist, "immune_after", "`immune_after` needs a `resist`"),
        (bool(effect.lasts) and not effect.area, "lasts", "only an `area` leaves a zone; add one, such as burst 1"),
        (bool(effect.ground) and not effect.lasts, "ground", "`ground` belongs to a zone; say how long it `lasts`"),
        (effect.blocks_sight and not effect.lasts, "blocks_sight", "only a zone blocks sight; say how long it `lasts`"),
    ]
