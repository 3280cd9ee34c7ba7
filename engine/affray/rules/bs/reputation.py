"""Karma, Paragon and Renegade, Fate, and alignment with a pantheon (B15, B16)."""

from msgspec.structs import replace

from affray.rules.bs.sheet import Alignment, Character, Sheet
from affray.ruleset import Play, Refused, Words, pick_actor
from affray.ruleset.wording import number, shortened

_MOST = 1000


def shift_secret(field: str, sign: int, play: Play[Sheet], words: Words) -> None:
    by = sign * words.last_number("by how much", -100, 100)
    moved = words.fighters(play)
    words.finish()
    for who in moved:
        was = getattr(who.sheet, field)
        who.change(**{field: _bounded(was + by)})
        working = f"{number(was)} → {number(getattr(who.sheet, field))}"
        play.tell("B15", who, f"'s {field} shifts", working=working, tone="note", secret=True)


def spend_fate(play: Play[Sheet], words: Words) -> None:
    if words.take(["?"]):
        words.finish()
        who = _ask_who_spends(play)
    else:
        who = words.only_fighter(play) if words else play.actor
    sheet = who.sheet
    play.require(sheet.fate > 0, f"{who.name} has no Fate")
    if sheet.overcharge >= 100:
        raise Refused("A roll takes at most 100 overcharges")
    who.change(fate=max(sheet.fate - 1, 0), overcharge=sheet.overcharge + 1)
    working = f"{sheet.fate} → {who.sheet.fate}"
    play.tell("B16", who, " spends Fate to overcharge their next roll", working=working, tone="good")


def offer_fate(play: Play[Sheet]) -> str:
    """The key names whose Fate it would spend, since that may be for a defense in someone else's turn."""
    able = _with_fate(play)
    if len(able) == 1 and able[0].id != play.fight.turn:
        return f"{shortened(able[0].name, 16)}'s Fate"
    return "Fate" if able else ""


def _with_fate(play: Play[Sheet]) -> list[Character]:
    able = (one for one in play.everyone() if one.sheet.fate and one.state == "up")
    return sorted(able, key=lambda one: one.id != play.fight.turn)


def _ask_who_spends(play: Play[Sheet]) -> Character:
    able = _with_fate(play)
    if not able:
        raise Refused("Nobody who is up has any Fate")
    return pick_actor(able, "B16", "Who spends Fate?")


def align(play: Play[Sheet], words: Words) -> None:
    who = words.fighter(play)
    known = who.sheet.alignment
    pantheon = words.take(known) or words.name("which pantheon", one_word=True).lower()
    now = known.get(pantheon, Alignment())
    if kind := words.take(("boon", "restriction")):
        note = words.name(f"what the {kind} is")
        now, working = replace(now, **{f"{kind}s": (*getattr(now, f"{kind}s"), note)}), f"{kind}: {note}"
    else:
        level = _bounded(now.level + words.number("by how many levels", -100, 100))
        words.finish()
        now, working = replace(now, level=level), f"level {number(now.level)} → {number(level)}"
    who.change(alignment={**known, pantheon: now})
    play.tell("B16", who, f"'s standing with {pantheon} changes", working=working, tone="note")


def _bounded(value: int) -> int:
    return min(max(value, -_MOST), _MOST)
