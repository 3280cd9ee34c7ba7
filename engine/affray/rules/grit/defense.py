"""Dodge, parry and tank (G5 to G10). A defense is a series of rolls, and the first that holds ends the attack."""

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.grit.items import HANDS, Armor, DamageType, Resistance, Weapon, worse
from affray.rules.grit.rolls import Roll, make, stat_roll
from affray.rules.grit.sheet import Anyone, Character, Sheet, Slot, Stat
from affray.ruleset import Tone
from affray.ruleset.wording import number


class Blow(Struct, frozen=True):
    kind: DamageType
    total: int = 0
    at_weapon: bool = False
    failed_defense: str = ""


class Protection(Struct, frozen=True):
    slot: Slot
    piece: Armor
    resistance: Resistance


class Attempt(Struct, frozen=True):
    rule: str
    verb: str
    roll: Roll
    risks_weapon: bool = False


class Plan(Struct, frozen=True):
    defense: str
    attempts: tuple[Attempt, ...]


def dodge(defender: Anyone, kind: DamageType) -> Plan:
    """G6: DEFT, made worse by bulky gear."""
    sheet = defender.sheet
    bulk = sheet.weapon.dodge_penalty + sum(piece.dodge_penalty for _, piece in sheet.armors())
    roll = stat_roll(defender, "deft", "defense", "dodge", gear=(bulk, "gear"))
    return Plan("dodge", (Attempt("G6", "dodges", roll), *_caught_off_guard(defender, kind)))


def parry(defender: Anyone, kind: DamageType, stat: Stat) -> Plan:
    """G7: GRIT or DEFT, less the weapon's highest value."""
    weapon = defender.sheet.weapon
    roll = stat_roll(defender, stat, "defense", "parry", gear=(-weapon.best_value(), weapon.name))
    return Plan("parry", (Attempt("G7", "parries", roll, risks_weapon=True), *_caught_off_guard(defender, kind)))


def tank(defender: Anyone, kind: DamageType) -> Plan:
    """G9: the armor's die; then GRIT, less the armor's class value. G10: with no armor, GRIT alone."""
    armor = best_armor(defender.sheet, kind)
    if armor is None:
        return Plan("tank", (Attempt("G10", "tanks", stat_roll(defender, "grit", "defense", "tank")),))
    class_value = {4: 4, 6: 3, 8: 2, 10: 1}[armor.resistance.die]
    on_the_armor = replace(armor_roll(defender, armor), kinds=("defense", "tank"))
    endure = stat_roll(defender, "grit", "defense", "tank", gear=(-class_value, armor.piece.name))
    return Plan("tank", (Attempt("G9", "tanks", on_the_armor), Attempt("G9", "endures", endure)))


def _caught_off_guard(defender: Anyone, kind: DamageType) -> tuple[Attempt, ...]:
    """G8: after a failed dodge or parry, the armor rolls one class worse."""
    armor = best_armor(defender.sheet, kind)
    if armor is None:
        return ()
    return (Attempt("G8", "relies on armor", replace(armor_roll(defender, armor), die=worse(armor.resistance.die))),)


def armor_roll(defender: Anyone, armor: Protection) -> Roll:
    """Armor is not dazed when its wearer is: only a condition that names `armor` changes this roll."""
    terms = ((-armor.resistance.upgrades, "upgrade"), *defender.modifiers("armor", named_only=True))
    return Roll(armor.piece.name, armor.resistance.die, terms, more=defender.modifier_dice("armor", named_only=True))


def best_armor(sheet: Sheet, kind: DamageType) -> Protection | None:
    """G17: of two armors, the one with the better die protects."""
    worn = [Protection(slot, piece, die) for slot, piece in sheet.armors() if (die := piece.against(kind))]
    return min(worn, key=lambda one: (one.resistance.die, -one.resistance.upgrades), default=None)


def holds(defender: Character, blow: Blow, plan: Plan) -> bool:
    limit = highest_that_holds(defender, blow.total)
    for attempt in plan.attempts:
        total, working = make(defender, attempt.rule, attempt.verb, attempt.roll, limit)
        held = total <= limit
        if defender.play.narrating:
            working = f"{working} against {number(blow.total)}"
            tone: Tone = "good" if held else "bad"
            result = "holds" if held else "fails on a tie" if total == blow.total else "fails"
            defender.play.tell(attempt.rule, defender, f" {attempt.verb}", working=working, result=result, tone=tone)
        if held:
            return True
        if attempt.risks_weapon and not is_immune(defender, blow):
            _wear_weapon(defender)
    return False


def is_immune(defender: Character, blow: Blow) -> bool:
    """E9: someone who is immune to its type loses nothing by a blow, unless it is aimed at their weapon."""
    return blow.kind in defender.combatant.immune and not (blow.at_weapon or defender.play.context.has_earlier_rules)


def highest_that_holds(defender: Anyone, attack: int) -> int:
    """G5: a defense holds at or under the attack's total, unless the attacker wins ties."""
    return attack if defender.house_rule("ties") == "defender" else attack - 1


def worn(weapon: Weapon) -> Weapon:
    """G7: a failed parry costs a point of the weapon's highest value, or of durability once that is 0."""
    if value := weapon.value(kind := weapon.best_type()):
        return replace(weapon, **{kind: value - 1})
    return replace(weapon, durability=weapon.durability - 1) if weapon.durability > 1 and weapon != HANDS else HANDS


def _wear_weapon(defender: Character) -> None:
    was, tell = defender.sheet.weapon, defender.play.tell
    if was == HANDS:
        return
    now, kind = worn(was), was.best_type()
    defender.change(weapon=now)
    if was.value(kind):
        working = f"{kind} {was.value(kind)} → {now.value(kind)}"
        tell("G7", defender, f"'s {was.name} is chipped", working=working, tone="bad")
    elif was.durability > 1:
        working = f"durability {was.durability} → {now.durability}"
        tell("G7", defender, f"'s {was.name} is cracked", working=working, tone="bad")
    else:
        tell("G7", defender, f"'s {was.name} breaks", tone="grave")
