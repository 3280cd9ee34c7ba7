"""Describes an effect in a few words, for a sheet, a menu or the list of what is coming."""

import re
from collections.abc import Sequence

from affray.base.text import SECRETLY, in_brief, join_words, signed
from affray.fight.effect import SPEED, Effect, Modifier

_HARM = re.compile(r"\{harm(?: ?\+ ?([0-9]{1,3}))?\}")
_FOR_THE_GM_ALONE = ("remind", "note", "secret")
_WHEN = {
    "turn start": "each turn",
    "turn end": "at each turn's end",
    "hit": "on a hit",
    "hurt": "when hurt",
    "falls": "on falling",
    "half": "at half health",
    "would be hit": "when about to be hit",
    "would be hurt": "when about to be hurt",
    "would fail": "when about to fail a check",
    "enemy leaves": "when an enemy leaves",
    "enemy comes": "when an enemy comes",
    "after a turn": "after another's turn",
    "turn starts nearby": "when another's turn starts nearby",
}


def with_harm(text: str, harm: int = 1, kind: str = "") -> str:
    """Fill in `{harm}`, a sum such as `{harm+5}`, and `{kind}`."""
    if "{" not in text:
        return text
    return _HARM.sub(lambda found: str(max(harm + int(found[1] or 0), 1)), text).replace("{kind}", kind).strip()


def status_of(effect: Effect) -> str:
    """Return how many uses are left, and whether the effect waits for a recharge."""
    facts = [f"{effect.cost} {effect.pool}"] if effect.cost else []
    if effect.uses is not None:
        facts.append(f"{max(effect.uses - effect.used, 0)} of {effect.uses} left")
    if effect.recharge is not None:
        needed = "6" if effect.recharge == 6 else f"{effect.recharge}+"
        facts.append(f"recharge {needed}" if effect.is_charged else f"spent, recharges on {needed}")
    return ", ".join(facts)


def what_they_change(modifiers: Sequence[Modifier], low_is_good: bool = False) -> str:
    """Describe them, as in `+2 to attack`. Where low rolls are good, add whether that is better or worse."""

    def describe(modifier: Modifier) -> str:
        kinds = ("attacks against them" if one == "attacked" else one for one in modifier.rolls)
        rolls, amount = join_words(kinds, "and") or "rolls", signed(modifier.amount).replace(" ", "")
        if modifier.rolls == SPEED:
            return f"speed {modifier.word or amount}"
        if modifier.word:
            return f"{modifier.word} on {rolls}"
        text = f"{amount[0] + modifier.dice if modifier.dice else amount} to {rolls}"
        return f"{text} ({'worse' if modifier.amount > 0 else 'better'})" if low_is_good else text

    return ", ".join(map(describe, modifiers))


def what_it_does(effect: Effect, for_gm: bool = True, with_when: bool = True) -> str:
    facts = []
    if effect.when == "always":
        facts += [f"aura {effect.area.size}" if effect.area else "", effect.targets, what_they_change(effect.modifiers)]
    elif effect.lines or effect.has_test or effect.lasts or effect.when == "would be hit":
        facts += [_WHEN.get(effect.when, "") if with_when else "", str(effect.area or ""), effect.targets]
        facts.append(what_they_change(effect.modifiers) if effect.when == "would be hit" else "")
    facts += [
        effect.only_with and f"with {effect.only_with}",
        join_words(effect.kinds) and f"by {join_words(effect.kinds)}",
    ]
    if effect.only_if:
        facts.append(f"if {join_words(effect.only_if, 'and')}")
    if effect.step != "combat" and (with_when or effect.step == "free"):
        facts.append("free" if effect.step == "free" else f"as {effect.step}")
    if effect.range is not None:
        facts.append(f"range {effect.range}")
    if effect.weapon is not None:
        facts.append(f"attacks with {in_brief(effect.weapon)}" if effect.weapon else "attacks")
    if effect.resist:
        facts.append(f"resisted by {effect.resist}")
    facts.append(_lines_text(effect.do, for_gm))
    if otherwise := _lines_text(effect.otherwise, for_gm):
        facts.append(f"or if resisted {otherwise}" if effect.resist else f"or else {otherwise}")
    if last := _lines_text(effect.last, for_gm):
        facts.append(f"then {last}")
    if effect.lasts:
        ground = ("difficult ground" if effect.ground else "", "blocks sight" if effect.blocks_sight else "")
        facts += [*ground, f"lasts {effect.lasts}"]
    if effect.sustained:
        facts.append("sustained")
    if effect.stopped_by:
        facts.append(f"stopped by {join_words(effect.stopped_by)}")
    if effect.offer in ("always", "never"):
        facts.append(f"{effect.offer} used")
    if effect.skips_turn:
        facts.append("skips turns")
    if effect.forbids:
        facts.append(f"forbids {join_words(effect.forbids, 'and')}")
    if effect.ends:
        facts.append(f"{effect.ends} ends it" + f", or else {effect.worsens}" * bool(effect.worsens))
    if effect.immune_after:
        facts.append(f"immune after {effect.immune_after}")
    return ", ".join(filter(None, facts))


def when_text(event: Effect) -> str:
    """Return an event's `when`, as a file would give it."""
    if event.when == "round":
        return f"round {event.round}"
    if event.when == "falls":
        return f"{event.watched} falls"
    if event.when == "half fall":
        return f"half of {event.watched} fall"
    if event.when == "enter":
        return f"{event.watched} enters {event.squares}" if event.watched else f"enter {event.squares}"
    return f"{event.squares} opens" if event.when == "opens" else event.when


def _lines_text(lines: tuple[str, ...], for_gm: bool) -> str:
    shown = []
    for line in lines:
        verb, _, rest = line.partition(" ")
        if not for_gm and (verb.lower() in _FOR_THE_GM_ALONE or SECRETLY.search(rest)):
            continue
        # `damage target 2` reads better as `damage 2`, and `condition target prone` as `prone`.
        whom, _, what = rest.partition(" ")
        if whom == "target" and verb == "condition":
            shown.append(what)
        elif whom in ("self", "target") and what:
            shown.append(f"{verb} {what}")
        else:
            shown.append(line)
    return join_words(shown, "and")
