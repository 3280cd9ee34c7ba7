"""The defender's choice of what a blow costs them, and which cost to suggest."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from affray.rules.grit.accessories import improvements, name_of, names_for, ready, variation
from affray.rules.grit.blow import batter, dent, shift, ward
from affray.rules.grit.defense import Blow, best_armor
from affray.rules.grit.items import worse
from affray.rules.grit.rolls import SUCCESS, stat_roll
from affray.rules.grit.sheet import Character, Stat
from affray.ruleset import Option
from affray.ruleset.odds import odds_of

Cost = Callable[[], None]

_SHIFT_KEYS: dict[Stat, str] = {"wits": "i", "deft": "e", "lure": "l"}


def ask_cost(defender: Character, blow: Blow, wound: Cost) -> Cost:
    sheet = defender.sheet
    felled = "kill" if defender.play.house_rule("perish") == "dead" else "knock out"
    warning = f"this will {felled} {defender.name}" if sheet.grit >= 8 else ""
    take_it = Option("wound", wound, "Wound", "w", f"GRIT d{sheet.grit} → d{worse(sheet.grit)}", warning)
    certain, shifts = [*_on_the_armor(defender, blow), *_warded(defender)], list(_shifts(defender, wound))
    # The stat that is missed least has the worst die, or of equals is the one that a fight rolls least.
    spare = sorted(("lure", "wits", "deft"), key=lambda stat: -getattr(sheet, stat))
    cheapest = (option for stat in spare for option in shifts if option.answer == f"shift {stat}")
    # A way that ruins armor or uses up an accessory is kept for a wound that would fell them.
    costly = [option for option in certain if option.warning or option.answer == "accessory"]
    ways_out = (*(option for option in certain if option not in costly), *(costly if warning else ()), *cheapest)
    suggested = next((option for option in ways_out if not option.barred), take_it)
    return defender.choose("G11", f"The blow lands on {defender.name}", (take_it, *shifts, *certain), suggested.answer)


def _shifts(defender: Character, wound: Cost) -> Iterator[Option[Cost]]:
    plain = stat_roll(defender, "grit")
    rolls = ((None, plain), *improvements(defender, plain))
    for stat, key in _SHIFT_KEYS.items():
        name, die = stat.upper(), defender.sheet.die(stat)
        barred = f"{name} is d{die}, and only a stat better than d8 can take a wound" if die >= 8 else ""
        for slot, roll in rolls:
            cost: Cost = partial(shift, defender, stat, roll, wound)
            detail = f"d{die} → d{worse(die)} if {roll} rolls {SUCCESS} or less; else the wound"
            odds = partial(odds_of, defender.play, cost)
            one = Option(
                f"shift {stat}", cost, f"Shift {name}", key, detail, barred=barred, odds=odds, odds_are="works"
            )
            yield variation(defender, slot, one, cost, detail) if slot else one


def _on_the_armor(defender: Character, blow: Blow) -> list[Option[Cost]]:
    armor = best_armor(defender.sheet, blow.kind)
    if armor is None:
        unharmed: Cost = partial(defender.play.tell, "G11", defender, " comes to no harm")
        barred = f"{defender.name} has no armor against {blow.kind}"
        return [Option(word, unharmed, word.title(), word[0], barred=barred) for word in ("armor", "durability")]
    piece, was = armor.piece, armor.resistance
    no_dent = f"{piece.name} is already d10 against {blow.kind}, and can get no worse" if was.die == 10 else ""
    if blow.failed_defense == "none":
        no_dent = "Armor takes no blow that met no defense"
    no_batter = "" if blow.failed_defense == "tank" else "Durability takes a blow only after a tank"
    dented = f"{piece.name}: {blow.kind} {was} → {replace(was, die=worse(was.die))}"
    battered = f"{piece.name}: durability {piece.durability} → {piece.durability - 1}"
    ruin = "this will ruin it" if piece.durability == 1 else ""
    return [
        Option("armor", partial(dent, defender, armor, blow.kind), "Armor", "a", dented, barred=no_dent),
        Option("durability", partial(batter, defender, armor), "Durability", "d", battered, ruin, barred=no_batter),
    ]


def _warded(defender: Character) -> Iterator[Option[Cost]]:
    for slot in ready(defender.sheet, "stat")[:1]:
        names = names_for(defender, slot)
        aliases = (*names, *(f"wound {name}" for name in names))
        detail = f"{name_of(defender, slot)} cancels the wound, once a scene"
        yield Option("accessory", partial(ward, defender, slot), "Accessory", "c", detail, aliases=aliases)
