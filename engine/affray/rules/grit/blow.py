"""A blow that lands, and the defender's choice of what it costs them (G11, G12)."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from affray.fight.odds import trying
from affray.fight.questions import Option
from affray.rules.grit.accessories import improvements, names_for, ready, variation
from affray.rules.grit.defense import Blow, Protection, best_armor
from affray.rules.grit.rolls import SUCCESS, Character, Roll, pass_or_fail, spend, stat_roll
from affray.rules.grit.sheet import TYPES, Slot, Stat, worse
from affray.rules.grit.wounds import wound

Cost = Option[Callable[[], None]]

_SHIFT_KEYS: dict[Stat, str] = {"wits": "i", "deft": "e", "lure": "l"}


def take_blow(defender: Character, blow: Blow, failed_defense: str) -> None:
    sheet = defender.sheet
    if sheet.minion:
        wound(defender)
        return
    felled = "kill" if defender.play.house_rule("perish") == "dead" else "knock out"
    warning = f"this will {felled} {defender.name}" if sheet.grit >= 8 else ""
    detail = f"GRIT d{sheet.grit} → d{worse(sheet.grit)}"
    take_it: Cost = Option("wound", partial(wound, defender), "Wound", "w", detail, warning)
    certain = [*_on_the_armor(defender, blow, failed_defense), *_warded(defender)]
    shifts = list(_shifts(defender))
    # The stat that is missed least: the worst die, and of equals the one that a fight rolls least.
    spare = sorted(("lure", "wits", "deft"), key=lambda stat: -getattr(sheet, stat))
    cheapest = (option for stat in spare for option in shifts if option.answer == f"shift {stat}")
    # What is ruined or used up is kept for a wound that would fell them.
    dear = [option for option in certain if option.warning or option.answer == "accessory"]
    soaks = (option for option in certain if option not in dear)
    ways_out = (*soaks, *(dear if warning else ()), *cheapest)
    suggested = next((option for option in ways_out if not option.barred), take_it)
    title = f"The blow lands on {defender.name}"
    defender.choose("G11", title, (take_it, *shifts, *certain), suggested.answer)()


def _shift(defender: Character, stat: Stat, roll: Roll) -> None:
    """G12: on a success the other stat takes the wound."""
    total, working = pass_or_fail(defender, "G12", "shifts the wound", roll, SUCCESS)
    shifted, tell = total <= SUCCESS, defender.play.tell
    working, result = f"{working} against {SUCCESS}", "succeeds" if shifted else "fails"
    tell("G12", defender, " shifts the wound", working=working, result=result, tone="good" if shifted else "bad")
    defender.play.score(shifted)
    if not shifted:
        wound(defender)
        return
    die = defender.sheet.die(stat)
    defender.change(**{stat: worse(die)})
    tell("G12", defender, " is shaken", working=f"{stat.upper()} d{die} → d{worse(die)}", tone="bad")


def _dent(defender: Character, armor: Protection | None, blow: Blow) -> None:
    """G11: that type's die is a class worse for good. Forced past d10, it is x."""
    if armor is None:
        defender.play.tell("G11", defender, " comes to no harm")
        return
    was = armor.resistance
    now = replace(was, die=worse(was.die)) if was.die < 10 else None
    defender.change(**{armor.slot: replace(armor.piece, **{blow.kind: now})})
    working = f"{blow.kind} {was} → {now or 'x'}"
    defender.play.tell("G11", defender, f"'s {armor.piece.name} takes the blow", working=working, tone="bad")


def _batter(defender: Character, armor: Protection | None) -> None:
    """G11: one durability. At 0 the armor protects against nothing."""
    if armor is None:
        defender.play.tell("G11", defender, " comes to no harm")
        return
    was = armor.piece
    now = replace(was, durability=was.durability - 1)
    defender.change(**{armor.slot: now if now.durability else replace(now, **dict.fromkeys(TYPES))})
    fate = "takes the blow" if now.durability else "takes the blow and is ruined"
    working = f"durability {was.durability} → {now.durability}"
    defender.play.tell("G11", defender, f"'s {was.name} {fate}", working=working, tone="bad")


def _ward(defender: Character, slot: Slot) -> None:
    """G18: an accessory for any stat cancels one worsening, even a fatal one."""
    spend(defender, slot)
    defender.play.tell("G18", defender, " is spared the wound", tone="good")


def _shifts(defender: Character) -> Iterator[Cost]:
    sheet = defender.sheet
    roll = stat_roll(defender, "grit")

    def detail(stat: Stat, roll: Roll) -> str:
        die = sheet.die(stat)
        return f"d{die} → d{worse(die)} if {roll} rolls {SUCCESS} or less; else the wound"

    for stat, key in _SHIFT_KEYS.items():
        name, die = stat.upper(), sheet.die(stat)
        barred = f"{name} is d{die}, and only a stat better than d8 can take a wound" if die >= 8 else ""
        shift = partial(_shift, defender, stat)
        option: Cost = Option(
            f"shift {stat}",
            partial(shift, roll),
            f"Shift {name}",
            key,
            detail(stat, roll),
            barred=barred,
            odds=trying(_shift, defender, stat, roll),
            odds_are="works",
        )
        yield option
        for slot, accessory, improved in improvements(defender, roll):
            helped: Cost = variation(option, slot, accessory, partial(shift, improved), detail(stat, improved))
            yield replace(helped, odds=trying(_shift, defender, stat, improved))


def _on_the_armor(defender: Character, blow: Blow, failed_defense: str) -> Iterator[Cost]:
    armor = best_armor(defender.sheet, blow.kind)
    no_dent = no_batter = dent = batter = ""
    if armor is None:
        no_dent = no_batter = f"{defender.name} has no armor against {blow.kind}"
    else:
        piece, was = armor.piece, armor.resistance
        dent = f"{piece.name}: {blow.kind} {was} → {replace(was, die=worse(was.die))}"
        batter = f"{piece.name}: durability {piece.durability} → {piece.durability - 1}"
        if failed_defense == "none":
            no_dent = "Armor takes no blow that met no defense"
        elif was.die == 10:
            no_dent = f"{piece.name} is already d10 against {blow.kind}, and can get no worse"
        if failed_defense != "tank":
            no_batter = "Durability takes a blow only after a tank"
    ruin = "this will ruin it" if armor and armor.piece.durability == 1 else ""
    yield Option("armor", partial(_dent, defender, armor, blow), "Armor", "a", dent, barred=no_dent)
    yield Option("durability", partial(_batter, defender, armor), "Durability", "d", batter, ruin, barred=no_batter)


def _warded(defender: Character) -> Iterator[Cost]:
    for slot, accessory in ready(defender.sheet, "stat")[:1]:
        names = names_for(slot, accessory)
        aliases = (*names, *(f"wound {name}" for name in names))
        detail = f"{accessory.name} cancels the wound, once a scene"
        yield Option("accessory", partial(_ward, defender, slot), "Accessory", "c", detail, aliases=aliases)
