"""A d20 with its modifiers, and with advantage or disadvantage (R2, R3)."""

from collections.abc import Sequence

from affray.rules.d20.sheet import Character
from affray.ruleset import ModifierDice, Words, roll_modifiers
from affray.ruleset.wording import number, signed, terms_text

EDGES = {"adv": "advantage", "advantage": "advantage", "dis": "disadvantage", "disadvantage": "disadvantage"}
Edges = tuple[str, ...]
Terms = Sequence[tuple[int, str]]


def take_edge(words: Words) -> Edges:
    """Take `adv` or `dis`, if one comes next."""
    return (EDGES[word],) if (word := words.take(EDGES)) else ()


def roll_d20(
    who: Character, rule: str, purpose: str, terms: Terms, edges: Edges, *kinds: str, more: ModifierDice = ()
) -> tuple[int, int, str]:
    """Return the face that counts, the total and the working. Their conditions for these kinds of roll apply."""
    if who.in_force():
        terms, edges = (*terms, *who.modifiers(*kinds)), (*edges, *(word for word, _ in who.modifier_words(*kinds)))
        more += who.modifier_dice(*kinds)
    given, bonus = set(edges), sum([amount for amount, _ in terms])
    # R3: advantage and disadvantage cancel, however many there are of each.
    edge = edges[0] if len(given) == 1 else ""
    keep, sides = min if edge == "disadvantage" else max, (20, 20) if edge else (20,)
    dice = f"d20 with {edge}" if edge else "d20"
    title = f"{who.name} {purpose}: {dice}{signed(bonus)}" if who.play.narrating else ""
    face = keep(faces := who.roll(rule, title, *sides, sees=keep))
    if more:
        terms = (*terms, *roll_modifiers(who, rule, more))
        bonus = sum([amount for amount, _ in terms])
    if not who.play.narrating:
        return face, face + bonus, ""
    return face, face + bonus, f"{dice} ({', '.join(map(str, faces))}){terms_text(terms)} = {number(face + bonus)}"
