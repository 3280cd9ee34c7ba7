"""The defender's choice of what a blow costs them, and which cost to suggest."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain

from msgspec.structs import replace

from affray.rules.grit.accessories import improvements, name_of, names_for, ready, variation
from affray.rules.grit.blow import batter, dent, shift, ward
from affray.rules.grit.defense import Blow, best_armor
from affray.rules.grit.items import DamageType, worse
from affray.rules.grit.judgment import after_a_blow
from affray.rules.grit.rolls import SUCCESS, stat_roll
from affray.rules.grit.sheet import Anyone, Build, Character, Stat
from affray.ruleset import Option
from affray.ruleset.odds import odds_of

Cost = Callable[[], None]

_SHIFT_KEYS: dict[Stat, str] = {"wits": "i", "deft": "e", "lure": "l"}
_TOO_WEAK_TO_SHIFT = 8


def ask_cost(defender: Character, blow: Blow, wound: Cost) -> Cost:
    sheet = defender.sheet
    felled = "kill" if defender.play.house_rule("perish") == "dead" else "knock out"
    warning = f"this will {felled} {defender.name}" if sheet.grit >= 8 else ""
    take_it = Option("wound", wound, "Wound", "w", f"GRIT d{sheet.grit} → d{worse(sheet.grit)}", warning)
    options = chain([take_it], _shifts(defender, wound), _on_the_armor(defender, blow), _warded(defender))
    suggested = cheapest_cost(defender.snapshot, blow.kind, blow.failed_defense)[1]
    return defender.choose("G11", f"The blow lands on {defender.name}", options, suggested)


@lru_cache(maxsize=8192)
def cheapest_cost(defender: Build, kind: DamageType, failed_defense: str) -> tuple[float, str]:
    """Return the share of their worth that the best answer keeps, and that answer."""
    sheet, kept = defender.sheet, after_a_blow(defender, kind)
    allowed = ["wound"]
    if not sheet.minion:
        allowed += [f"shift {stat}" for stat in _SHIFT_KEYS if sheet.die(stat) < _TOO_WEAK_TO_SHIFT]
        allowed += [word for word, bar in _armor_bars(defender, kind, failed_defense).items() if not bar]
        allowed += ["accessory"] if ready(sheet, "stat") else []
    answer = max(allowed, key=kept.__getitem__)
    return kept[answer], answer


def _armor_bars(defender: Anyone, kind: DamageType, failed_defense: str) -> dict[str, str]:
    """Return why the armor cannot take the blow in each of its two ways, or nothing where it can."""
    armor = best_armor(defender.sheet, kind)
    if armor is None:
        return dict.fromkeys(("armor", "durability"), f"{defender.name} has no armor against {kind}")
    no_dent = (
        f"{armor.piece.name} is already d10 against {kind}, and can get no worse" if armor.resistance.die == 10 else ""
    )
    return {
        "armor": "Armor takes no blow that met no defense" if failed_defense == "none" else no_dent,
        "durability": "" if failed_defense == "tank" else "Durability takes a blow only after a tank",
    }


def _shifts(defender: Character, wound: Cost) -> Iterator[Option[Cost]]:
    plain = stat_roll(defender, "grit")
    rolls = ((None, plain), *improvements(defender, plain))
    for stat, key in _SHIFT_KEYS.items():
        name, die = stat.upper(), defender.sheet.die(stat)
        barred = (
            f"{name} is d{die}, and only a stat better than d8 can take a wound" if die >= _TOO_WEAK_TO_SHIFT else ""
        )
        for slot, roll in rolls:
            cost: Cost = partial(shift, defender, stat, roll, wound)
            how = f"if {roll} rolls {SUCCESS} or less" if defender.play.narrating else ""
            detail = f"d{die} → d{worse(die)} {how}; else the wound"
            odds = partial(odds_of, defender.play, cost)
            one = Option(
                f"shift {stat}", cost, f"Shift {name}", key, detail, barred=barred, odds=odds, odds_are="works"
            )
            yield variation(defender, slot, one, cost, detail) if slot else one


def _on_the_armor(defender: Character, blow: Blow) -> Iterator[Option[Cost]]:
    armor, bars = best_armor(defender.sheet, blow.kind), _armor_bars(defender, blow.kind, blow.failed_defense)
    if armor is None:
        unharmed: Cost = partial(defender.play.tell, "G11", defender, " comes to no harm")
        yield from (Option(word, unharmed, word.title(), word[0], barred=barred) for word, barred in bars.items())
        return
    piece, was, (no_dent, no_batter) = armor.piece, armor.resistance, bars.values()
    dented = f"{piece.name}: {blow.kind} {was} → {replace(was, die=worse(was.die))}"
    battered = f"{piece.name}: durability {piece.durability} → {piece.durability - 1}"
    ruin = "this will ruin it" if piece.durability == 1 else ""
    yield Option("armor", partial(dent, defender, armor, blow.kind), "Armor", "a", dented, barred=no_dent)
    yield Option("durability", partial(batter, defender, armor), "Durability", "d", battered, ruin, barred=no_batter)


def _warded(defender: Character) -> Iterator[Option[Cost]]:
    for slot in ready(defender.sheet, "stat")[:1]:
        names = names_for(defender, slot)
        aliases = (*names, *(f"wound {name}" for name in names))
        detail = f"{name_of(defender, slot)} cancels the wound, once a scene"
        yield Option("accessory", partial(ward, defender, slot), "Accessory", "c", detail, aliases=aliases)
