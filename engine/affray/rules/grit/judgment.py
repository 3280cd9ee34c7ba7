"""What a character's stats and gear are worth in a fight, which decides the marked answers.

A character's worth is how often they hit, times how many attacks they last. Each figure here is the share of that worth
which is kept after some loss. It uses only their own sheet, so a marked answer gives away nothing about the attacker.
"""

from functools import cache, lru_cache

from affray.rules.grit.defense import best_armor, worn
from affray.rules.grit.items import HANDS, TYPES, Armor, DamageType, Weapon
from affray.rules.grit.rolls import SUCCESS, stat_roll
from affray.rules.grit.sheet import Build, Sheet, Stat

_LANDS = {-3: 0.85, -2: 0.75, -1: 0.58, 0: 0.4, 1: 0.25, 2: 0.14, 3: 0.07, 4: 0.03}
"""How often an attack of each total gets past an ordinary defender."""
_GUARD_AFTER = {"wound": 0.85, "deft": 0.93, "dent": 0.9, "chip": 0.95, "ruin": 0.75}
"""How long they last after each loss, beside before it, for the defenses that it makes worse."""
_A_POINT_OF_DURABILITY = 0.8
"""It is less than a whole life, since it takes a blow only after a tank."""
_KEPT_FOR_LATER = 0.97
"""Using up an accessory costs this much, so that it goes where it makes a difference."""


@cache
def _hits(die: int, value: int) -> float:
    return sum(_LANDS.get(max(face - value, -3), 0.01) for face in range(1, die + 1)) / die


def _threat(sheet: Sheet, weapon: Weapon, grit_lost: int = 0, deft_lost: int = 0) -> float:
    return _hits(sheet.deft + deft_lost if weapon.range > 1 else sheet.grit + grit_lost, weapon.best_value())


def _shift_works(who: Build) -> float:
    roll = stat_roll(who, "grit")
    return 1 - roll.faces_over(SUCCESS) / roll.die


def _armor_lives(piece: Armor, kind: DamageType) -> float:
    """The last point of durability counts as half, since it takes the armor with it."""
    against = piece.against(kind)
    return (10 - against.die) / 2 + max(piece.durability - 0.5, 0) * _A_POINT_OF_DURABILITY if against else 0


@lru_cache(maxsize=8192)
def spare_lives(who: Build, kind: DamageType | None = None) -> float:
    """Return how many blows they can put on something other than GRIT. With no `kind`, the attacker picks the worst."""
    sheet = who.sheet
    if sheet.minion:
        return 0
    kinds = [kind] if kind else TYPES[:3]
    armor = min(sum(_armor_lives(piece, one) for _, piece in sheet.armors()) for one in kinds)
    shifts = sum(max(8 - die, 0) // 2 for die in (sheet.wits, sheet.deft, sheet.lure)) * _shift_works(who)
    return armor + shifts + sum(one.kind == "stat" and not one.used for _, one in sheet.accessories())


@lru_cache(maxsize=8192)
def after_a_blow(who: Build, kind: DamageType) -> dict[str, float]:
    """Return the share that is kept by each answer to a blow that has landed, whether or not it is allowed."""
    sheet, works, armor = who.sheet, _shift_works(who), best_armor(who.sheet, kind)
    lives, threat = (10 - sheet.grit) / 2 + spare_lives(who, kind), _threat(sheet, sheet.weapon)

    def without(lost: float) -> float:
        return (lives - lost) / lives if lives else 0

    wounded = without(1) * _threat(sheet, sheet.weapon, grit_lost=2) / threat * _GUARD_AFTER["wound"]
    wound = 0 if sheet.grit >= 8 else wounded
    nimble = _threat(sheet, sheet.weapon, deft_lost=2) / threat * _GUARD_AFTER["deft"]
    # LURE is missed least in a fight, and WITS only for first aid.
    shifts: dict[Stat, float] = {"lure": 1, "wits": 0.995, "deft": nimble}
    is_last = armor and armor.piece.durability == 1
    ruined = without(_armor_lives(armor.piece, kind)) * _GUARD_AFTER["ruin"] if armor else 0
    return {
        "wound": wound,
        **{f"shift {stat}": works * without(works) * left + (1 - works) * wound for stat, left in shifts.items()},
        "armor": without(1) * _GUARD_AFTER["dent"],
        "durability": ruined if is_last else without(_A_POINT_OF_DURABILITY),
        "accessory": without(1) * _KEPT_FOR_LATER,
    }


@lru_cache(maxsize=8192)
def after_a_failed_parry(who: Build) -> float:
    sheet = who.sheet
    now, then = sheet.weapon, worn(sheet.weapon)
    if now == HANDS:
        return 1
    is_worse = then.best_value() < now.best_value()
    return _threat(sheet, then) / _threat(sheet, now) * (_GUARD_AFTER["chip"] if is_worse else 0.995)


def after_using(who: Build, slot: str, kind: DamageType) -> float:
    """An accessory for any stat could have canceled a wound."""
    is_a_ward = getattr(who.sheet, slot).kind == "stat" and not who.sheet.minion
    return after_a_blow(who, kind)["accessory"] if is_a_ward else _KEPT_FOR_LATER
