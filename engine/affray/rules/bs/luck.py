"""Luck, and the blind movement that depends on it (B14, B15)."""

from affray.rules.bs.rolls import check, luck_roll, roll_amount
from affray.rules.bs.sheet import Character, Sheet
from affray.ruleset import Play, Words, harm, rest_as_text, squares

_LUCK_DC = 4


def try_luck(play: Play[Sheet], words: Words) -> None:
    dc = words.number("the DC", -100, 1000) if words.take(["dc"]) else _LUCK_DC
    words.finish(["dc"])
    check(play.actor, "B15", [" tries their luck"], luck_roll(play.actor), dc)


def travel(way: str, play: Play[Sheet], words: Words) -> None:
    to = destination(play.actor, way, words)
    move_blind(play.actor, way, to, rest_as_text(play, words, "the note", names=to is not None))


def destination(who: Character, way: str, words: Words, within: int = 1) -> str | None:
    """Unless its power has a range, a teleport goes anywhere, and any other way as far as a run."""
    if within <= 1:
        within = squares.ANY_DISTANCE if way == "teleport" else who.combatant.speed
    return squares.pick(who, words, "B14", within, sighted=way == "sighted")


def move_blind(who: Character, way: str, to: str | None, note: str) -> None:
    """B14: `way` is teleport or tunnel."""
    outcome = check(who, "B14", [f" {way}s blind" + (f" ({note})" if note else "")], luck_roll(who), _LUCK_DC)
    if to is not None:
        _come_out(who, to, astray=not outcome.beats(_LUCK_DC))
    elif not outcome.beats(_LUCK_DC):
        who.play.tell("B14", who, " comes out somewhere nearby; the GM says where", tone="bad")
    if outcome.fumble and way == "teleport":
        amount, working = roll_amount(who, "B14", "for splinching", "2d(6-1)")
        who.play.tell("B14", who, " is splinched", working=f"{working} = {amount}", tone="grave")
        harm(who, amount)


def _come_out(who: Character, to: str, astray: bool) -> None:
    nearby = squares.free_around(who, to)[:8] if astray else []
    if nearby:
        # The faces run round the nearest free squares, so that a d8 serves however many there are.
        (face,) = who.roll("B14", f"{who.name} rolls for where they come out", 8) if nearby[1:] else (1,)
        to = nearby[(face - 1) % len(nearby)]
    who.update(at=to)
    news = f" comes out astray, at {to}" if nearby else f" comes out at {to}"
    who.play.tell("B14", who, news, tone="bad" if nearby else "")
