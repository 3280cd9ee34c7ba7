"""Dice that are written as text, such as a weapon's damage, and dice that count hits."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import TooManyDice
from affray.dice.faces import CountedHits, Faces, read_hits
from affray.dice.formula import Brackets, Formula, Operation, Pool, Term
from affray.dice.notation import read_notation
from affray.fight.blows import note_critical
from affray.fight.odds import as_one
from affray.fight.play import Fighter
from affray.fight.rolling import roll_formulas
from affray.fight.snapshot import ModifierDice


def roll_dice(who: Fighter[Any], rule: str, title: str, dice: str, twice: bool = False) -> tuple[int, str]:
    """Roll notation such as `2d6+3`. Return the total and the working. `twice` doubles the dice, and nothing else."""
    return roll_each(who, rule, title, dice, twice=twice)[0]


def roll_each(who: Fighter[Any], rule: str, title: str, *dice: str, twice: bool = False) -> Sequence[tuple[int, str]]:
    """Like `roll_dice`, for several rolls that are asked for at once."""
    formulas = [read_notation(one) for one in dice]
    if twice:
        note_critical(who)
    if all(isinstance(one.term, int) for one in formulas):
        return [(one.term, text) for one, text in zip(formulas, dice, strict=True) if isinstance(one.term, int)]
    if twice:
        formulas = [replace(one, term=_doubled(one.term)) for one in formulas]
    return as_one(who, partial(_roll, who, rule, title, tuple(formulas), dice, ", dice twice" if twice else ""))


def roll_modifiers(who: Fighter[Any], rule: str, dice: ModifierDice) -> list[tuple[int, str]]:
    """Roll what `modifier_dice` gave. Return each amount with its source, as `modifiers` does."""
    terms = []
    for modifier, name in dice:
        title = f"{who.name} rolls {modifier.dice} for {name or 'a modifier'}"
        # A wait for the dice of a secret condition would tell of it.
        with who.play.within(
            asking=replace(who.play.context.asking, secret=who.play.context.asking.secret or not name)
        ):
            (rolled,) = roll_formulas(who, rule, title, read_notation(modifier.dice))
        terms.append((modifier.amount * rolled.total, name and f"{name} {modifier.dice}"))
    return terms


def rolled_modifiers(who: Fighter[Any], rule: str, kind: str) -> list[tuple[int, str]]:
    """Return the modifiers that name this kind of roll, with any dice among them rolled."""
    if not who.in_force():
        return []
    return who.modifiers(kind, named_only=True) + roll_modifiers(who, rule, who.modifier_dice(kind, named_only=True))


def _roll(
    who: Fighter[Any], rule: str, title: str, formulas: Sequence[Formula], dice: Sequence[str], how: str
) -> tuple[tuple[int, str], ...]:
    rolls = zip(roll_formulas(who, rule, title, *formulas), formulas, dice, strict=True)
    return tuple(
        [
            (one.total, text if type(formula.term) is int else f"{text}{how} {one.working}")
            for one, formula, text in rolls
        ]
    )


def _doubled(term: Term) -> Term:
    if isinstance(term, Pool):
        if term.kept < term.count:
            return Brackets(Operation("+", term, term))
        return replace(term, count=2 * term.count, kept=2 * term.count)
    if isinstance(term, Brackets):
        return Brackets(_doubled(term.inside))
    if isinstance(term, Operation):
        return Operation(term.sign, _doubled(term.left), _doubled(term.right))
    return term


def roll_die(who: Fighter[Any], rule: str, title: str, sides: int, at_most: int | None = None) -> int:
    """Return the face. Give `at_most` if the rule only asks whether the face is that or less, and odds are quicker."""
    return who.roll(rule, title, sides, sees=tuple if at_most is None else _is_at_most(at_most))[0]


@lru_cache(maxsize=256)
def _is_at_most(face: int) -> Callable[[Faces], bool]:
    """Odds are cached by this function, so the same face must give the same one."""
    return lambda faces: faces[0] <= face


def roll_hits(who: Fighter[Any], rule: str, title: str, count: int, hits_by_face: tuple[int, ...]) -> tuple[int, str]:
    """Roll a pool whose faces are each worth some hits. Return the hits and the faces. The table may type `2 hits`."""
    if count > limits.DICE:
        raise TooManyDice(f"A roll is limited to {limits.DICE:,} dice; clear a condition")
    hits = _counter(hits_by_face)
    shorthand = partial(read_hits, count, hits_by_face)
    faces = who.roll(rule, title, *[len(hits_by_face)] * count, sees=hits, shorthand=shorthand)
    if not who.play.narrating:
        return hits(faces), ""
    return hits(faces), "counted at the table" if isinstance(faces, CountedHits) else ", ".join(map(str, faces))


@lru_cache(maxsize=64)
def _counter(hits_by_face: Sequence[int]) -> partial[int]:
    """Odds are cached by this function, so the same faces must give the same one."""
    return partial(_hits, (0, *hits_by_face))


def _hits(worth: Sequence[int], faces: Faces) -> int:
    hits = 0
    for face in faces:
        hits += worth[face]
    return hits
