"""What a `bs` sheet offers the autopilot."""

from collections.abc import Iterator

from affray.rules.bs.combat import STANCES, usable_weapon
from affray.rules.bs.sheet import MORTAL_SOUL, Character, Sheet
from affray.ruleset import Deed, Tactics, conditions
from affray.ruleset.wording import quoted


class BSTactics(Tactics[Sheet]):
    def deeds(self, me: Character) -> Iterator[Deed]:
        sheet, weapon = me.sheet, usable_weapon(me)
        words = "" if sheet.weapon in (None, weapon) else "unarmed"
        yield Deed("attack", words, reach=weapon.range)
        yield Deed("aid", aim="fallen")
        yield from (Deed("defend", stance, "self") for stance in STANCES)
        if sheet.weapon and sheet.weapon.sheathed:
            yield Deed("draw", aim="self", step="prep")
        elif sheet.weapon and sheet.weapon.shots and not sheet.weapon.loaded:
            yield Deed("reload", aim="self", step="prep")
        if sheet.fate:
            yield Deed("fate", aim="self", step="free", uses="Fate", is_scarce=True)
        for name, power in () if conditions.find(me, MORTAL_SOUL) else sheet.powers.items():
            if sheet.gauges.get(name, 0) < power.cost or power.move:
                continue
            verb = f"use {quoted(name)}"
            # A status is weighed for both sides, unless its modifiers all point one way.
            modifiers = conditions.read(power.status, me, me).modifiers if power.status else ()
            is_bonus = {one.amount > 0 for one in modifiers}
            if power.damage or (power.status and is_bonus != {True}):
                yield Deed(verb, "", "enemy", power.range, power.step, power.status, name)
            if (power.heal or (power.status and is_bonus != {False})) and not power.damage:
                yield Deed(verb, "", "ally", power.range, power.step, power.status, name)

    def offers(self, who: Character) -> dict[str, int]:
        feats = {one.name: 1 for one in who.sheet.feats if one.permits}
        return {"Fate": who.sheet.fate, **dict.fromkeys(who.sheet.powers, 1), **feats}

    def remarks(self, who: Character) -> Iterator[str]:
        if who.sheet.fate:
            yield "Fate goes into attacks while the fight is in doubt."
