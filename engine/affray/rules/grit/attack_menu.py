"""The attacker's questions: whom and with which type, with the chance that each lands."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial

from affray.rules.grit.accessories import improvements, variation
from affray.rules.grit.attack import Aim, GritAttack, attack_roll
from affray.rules.grit.defense import best_armor, highest_that_holds
from affray.rules.grit.defense_menu import least_chance_to_fail
from affray.rules.grit.items import HANDS, TYPES, DamageType, Weapon
from affray.rules.grit.rolls import Roll
from affray.rules.grit.sheet import Build, Character, Sheet
from affray.ruleset import Option, Play, Variation
from affray.ruleset.odds import Odds, as_one, odds_of


def fair_types(weapon: Weapon) -> list[DamageType]:
    """Return the weapon's types without the loopholes: Energy 0, which ignores stock armor, and cuts by bare hands."""
    if weapon == HANDS:
        return ["blunt"]
    return [kind for kind in weapon.types() if kind != "energy" or weapon.energy] or weapon.types()


@lru_cache(maxsize=8192)
def _chance_to_land(target: Build, kind: DamageType, roll: Roll, at_weapon: bool) -> Fraction:
    """The defender is taken to meet each total with the safest defense."""
    if kind in target.combatant.immune and not at_weapon:
        return Fraction()
    limits = (highest_that_holds(target, face + roll.modifier) for face in range(1, roll.die + 1))
    return Fraction(sum(least_chance_to_fail(target, kind, at_weapon, limit) for limit in limits), roll.die)


def likeliest(attacker: Character, target: Character) -> tuple[Fraction, DamageType]:
    """Return the best chance to hit, and its type. Of equal chances, the type with the highest value wins."""
    weapon = attacker.sheet.weapon
    kinds = sorted(fair_types(weapon), key=lambda kind: -(weapon.value(kind) or 0)) or [weapon.best_type()]
    rated = ((_chance_to_land(target.snapshot, kind, attack_roll(attacker, kind), False), kind) for kind in kinds)
    return max(rated, key=lambda pair: pair[0])


def _is_armed(who: Character) -> bool:
    return who.state == "up" and who.sheet.weapon != HANDS


class GuidedAttack(GritAttack):
    def usual(self, actor: Character, target: Character, word: str) -> Aim:
        return super().usual(actor, target, word or likeliest(actor, target)[1])

    def variations(self, actor: Character, targets: Sequence[Character]) -> list[Variation[Sheet]]:
        # In a duel this would add a question to every attack, so there `sunder` has a key instead.
        return [Variation(("weapon",), "aim at a weapon", self.reach(actor), _is_armed)] if targets[1:] else []

    def ask(self, actor: Character, target: Character, usual: Aim) -> Aim:
        weapon, options = actor.sheet.weapon, list[Option[Aim]]()
        for kind in TYPES:
            roll, armor = attack_roll(actor, kind), best_armor(target.sheet, kind)
            against = f"against {armor.piece.name} {armor.resistance}" if armor else "against no armor"
            barred = "" if kind in weapon.types() else f"{weapon.name} is x for {kind}"
            aim, warning = Aim((kind,), usual.at_weapon), "" if kind in fair_types(weapon) else "a loophole"
            options.append(
                plain := Option(kind, aim, kind.title(), kind[0], f"{roll}, {against}", warning, barred=barred)
            )
            for slot, improved in improvements(actor, roll):
                helped = Aim((kind,), usual.at_weapon, slot)
                options.append(variation(actor, slot, plain, helped, f"{improved}, {against}"))
        options, title = self.with_odds(actor, target, options), f"{actor.name} attacks with {weapon.name}"
        if weapon.multi and len(weapon.types()) > 1:
            aim, detail = Aim(tuple(weapon.types()), usual.at_weapon), f"one exchange each: {', '.join(weapon.types())}"
            odds = partial(self.odds, actor, target, aim)
            options.append(Option("all", aim, "All", "a", detail, odds=odds, odds_are_secret=True))
            return actor.choose("G4", title, options, "all")
        return actor.choose("G4", title, options, weapon.best_type(), lambda: usual.kinds[0])

    def odds(self, actor: Character, target: Character, way: Aim) -> Odds:
        """These are the odds that any blow lands, since what a blow costs is the defender's choice."""

        def lands(kind: DamageType) -> bool:
            return bool(self.defend(target, self.roll(actor, [target], Aim((kind,), way.at_weapon))))

        if self.is_helpless(target, way):
            return super().odds(actor, target, way)
        if len(way.kinds) == 1:
            roll = attack_roll(actor, way.kinds[0], way.accessory)
            return Odds(_chance_to_land(target.snapshot, way.kinds[0], roll, way.at_weapon))
        # A failed parry wears the weapon for the exchanges after it, so these are played out.
        play = actor.play
        return odds_of(play, lambda: play.score(any(as_one(target, partial(lands, kind)) for kind in way.kinds)))


class Sunder(GuidedAttack):
    """G19: asks how to attack a weapon, even when the target is named."""

    rule = "G19"
    always_asks = True

    def title(self, actor: Character) -> str:
        return f"Whose weapon does {actor.name} attack?"

    def targets(self, actor: Character) -> list[Character]:
        return [one for one in super().targets(actor) if _is_armed(one)]

    def usual(self, actor: Character, target: Character, word: str) -> Aim:
        return super().usual(actor, target, "weapon")

    def variations(self, actor: Character, targets: Sequence[Character]) -> list[Variation[Sheet]]:
        return []

    def is_offered(self, play: Play[Sheet]) -> bool:
        return sum(one.state in ("up", "down") for one in play.everyone()) == 2 and bool(self.targets(play.actor))
