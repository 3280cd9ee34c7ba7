"""An attack: the attacker's roll, then the defense, then the blow if it lands (G4, G5, G13, G19)."""

from collections.abc import Sequence
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.grit.accessories import accessory_words, improved_by, improvements
from affray.rules.grit.blow_menu import ask_cost
from affray.rules.grit.defense import Blow, holds, is_immune
from affray.rules.grit.defense_menu import ask_defense
from affray.rules.grit.items import HANDS, TYPES, DamageType
from affray.rules.grit.rolls import Roll, make, stat_roll
from affray.rules.grit.sheet import Build, Character, Sheet
from affray.ruleset import Attack, Refused, Words, harm

_VERBS = {"blunt": "swings at", "pierce": "stabs at", "slash": "slashes at", "energy": "blasts at"}


class Aim(Struct, frozen=True):
    kinds: tuple[DamageType, ...]
    """Only a `multi` weapon has several."""
    at_weapon: bool = False
    accessory: str | None = None


def attack_roll(attacker: Character, kind: DamageType, accessory: str | None = None) -> Roll:
    """G4: GRIT, or DEFT at range, less the weapon's value."""
    return improved_by(attacker, accessory, _plain_roll(attacker.snapshot, kind))


@lru_cache(maxsize=8192)
def _plain_roll(attacker: Build, kind: DamageType) -> Roll:
    weapon = attacker.sheet.weapon
    gear = -(weapon.value(kind) or 0), weapon.name
    return stat_roll(attacker, "deft" if weapon.range > 1 else "grit", "attack", kind, gear=gear)


class GritAttack(Attack[Sheet, Aim, Blow]):
    rule, helpless_rule = "G4", "G13"
    cover_modifier = 1

    def read(self, actor: Character, target: Character, words: Words) -> Aim:
        aim = Aim(())
        while words:
            if kind := words.take(TYPES):
                if kind in aim.kinds:
                    raise Refused("Name each type once")
                aim = replace(aim, kinds=(*aim.kinds, kind))
            elif words.take(["weapon"]):
                aim = replace(aim, at_weapon=True)
            elif aim.accessory is None and (word := words.take(accessory_words(actor))):
                aim = replace(aim, accessory=word)
            else:
                words.finish([*TYPES, "weapon", *accessory_words(actor)])
        return aim if aim.kinds else replace(aim, kinds=(actor.sheet.weapon.best_type(),))

    def reach(self, actor: Character) -> int:
        return actor.sheet.weapon.range

    def require(self, actor: Character, target: Character, way: Aim) -> None:
        require, weapon = actor.play.require, actor.sheet.weapon
        for kind in way.kinds:
            if weapon.value(kind) is None:
                require(False, f"{weapon.name} is x for {kind}; it does {', '.join(weapon.types())}")
        if way.kinds[1:]:
            require(weapon.multi, f"{weapon.name} is not marked `multi`, so it takes one type")
        if way.at_weapon:
            require(target.sheet.weapon != HANDS, f"{target.name} holds no weapon")
            require(target.state not in ("down", "dead"), f"{target.name} is {target.state} and cannot parry")

    def is_helpless(self, target: Character, way: Aim) -> bool:
        return target.state in ("down", "dead") and not way.at_weapon

    def resolve(self, actor: Character, target: Character, way: Aim) -> None:
        """Each type is an exchange of its own. An accessory goes on the first that it can help."""
        if not way.kinds[1:]:
            actor.play.score(self.strike(actor, [target], way))
            return
        helped = (kind for kind in way.kinds if any(improvements(actor, attack_roll(actor, kind))))
        first_helped, landed = way.accessory and next(helped, way.kinds[0]), False
        for kind in way.kinds:
            aim = Aim((kind,), way.at_weapon, way.accessory if kind == first_helped else None)
            landed |= self.strike(actor, [target], aim)
            actor.play.score(landed)
            # The later types were aimed at someone standing, so they must not kill.
            if target.state in ("down", "dead"):
                break

    def roll(self, attacker: Character, targets: Sequence[Character], way: Aim) -> Blow:
        (kind,) = way.kinds
        total, working = make(attacker, "G4", "attacks", attack_roll(attacker, kind, way.accessory))
        if attacker.play.narrating:
            verb = _VERBS[kind] if attacker.sheet.weapon.range == 1 or kind == "energy" else "shoots at"
            rule, at = ("G19", "'s weapon") if way.at_weapon else ("G4", "")
            attacker.play.tell(rule, attacker, f" {verb} ", targets, at, working=working)
        return Blow(kind, total, way.at_weapon)

    def defend(self, target: Character, roll: Blow) -> Blow | None:
        plan = ask_defense(target, roll)
        if not plan.attempts:
            target.play.tell("G5", target, " makes no defense")
        if holds(target, roll, plan):
            return None
        return Blow(roll.kind, at_weapon=roll.at_weapon, failed_defense=plan.defense)

    def land(self, attacker: Character, target: Character, hit: Blow) -> None:
        """G11: a minion takes the wound, and anyone else chooses. G19: the failed parry has already worn a weapon."""
        if not hit.at_weapon:
            wound = partial(harm, target, 1, attacker, hit.kind)
            cost = wound if target.sheet.minion or is_immune(target, hit) else ask_cost(target, hit, wound)
            cost()
