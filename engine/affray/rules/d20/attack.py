"""R2: an attack is a d20 and the weapon's bonus, against the target's armor class."""

from collections.abc import Sequence

from msgspec import Struct

from affray.rules.d20.health import damage_felt
from affray.rules.d20.rolls import EDGES, Edges, roll_d20, take_edge
from affray.rules.d20.sheet import Character, Sheet, Weapon
from affray.ruleset import (
    Attack,
    Fighter,
    ModifierDice,
    Option,
    Variation,
    Words,
    harm_in_parts,
    roll_each,
    rolled_modifiers,
    squares,
    turns,
)
from affray.ruleset.odds import estimate
from affray.ruleset.wording import number, terms_text

ROLL_KINDS = ("attack", "melee", "ranged", "attacked", "ac", "damage")


class Swing(Struct, frozen=True):
    weapon: Weapon
    edges: Edges = ()


class Blow(Struct, frozen=True):
    weapon: Weapon
    is_critical: bool
    total: int = 0
    hurts_double: bool = False
    """It is a critical if it hits."""


class D20Attack(Attack[Sheet, Swing, Blow]):
    rule = "R2"

    def roll(self, attacker: Character, targets: Sequence[Character], way: Swing) -> Blow | None:
        weapon = way.weapon
        terms, edges = [(weapon.bonus, "")], tuple([it for one in targets for it in self.edges(attacker, one, way)])
        more: ModifierDice = ()
        for target in filter(Fighter.in_force, targets):
            more += target.modifier_dice("attacked", named_only=True)
            terms += target.modifiers("attacked", named_only=True)
        kinds = self.kinds_of(attacker, targets[0], way)
        face, total, working = roll_d20(attacker, "R2", "attacks", terms, edges, *kinds, more=more)
        result = {1: "a 1 always misses", 20: "a critical hit"}.get(face, "")
        doing = (attacker, " attacks ", targets, f" with {weapon.name}")
        attacker.play.tell("R2", *doing, working=working, result=result, critical=bool(result))
        return None if face == 1 else Blow(weapon, face == 20, total)

    def distance(self, attacker: Character, target: Character, way: Swing) -> str:
        return "ranged" if way.weapon.range > 1 else "melee"

    def kinds_of(self, attacker: Character, target: Character, way: Swing) -> tuple[str, ...]:
        """Return the kinds of roll whose modifiers apply."""
        return "attack", self.distance(attacker, target, way)

    def edges(self, attacker: Character, target: Character, way: Swing) -> Edges:
        """Return each advantage or disadvantage that does not come from the attacker's conditions."""
        return (*way.edges, *[word for word, _ in target.modifier_words("attacked", named_only=True)])

    def kind_against(self, target: Character, hit: Blow, kind: str) -> str:
        """Return what a type of damage counts as, for their resistances."""
        return kind

    def defend(self, target: Character, roll: Blow) -> Blow | None:
        terms = rolled_modifiers(target, "R2", "ac")
        is_hit = roll.is_critical or roll.total >= target.sheet.ac + sum(amount for amount, _ in terms)
        if target.play.narrating:
            working = f"{number(roll.total)} against AC {target.sheet.ac}{terms_text(terms)}"
            target.play.tell("R2", target, " is hit" if is_hit else " is missed", working=working)
        return Blow(roll.weapon, roll.is_critical or roll.hurts_double) if is_hit else None

    def land(self, attacker: Character, target: Character, hit: Blow) -> int:
        if hit.weapon.damage == "0":
            return 0
        parts, twice = hit.weapon.parts, hit.is_critical
        title = f"{attacker.name} rolls damage: {hit.weapon.damage}{', with the dice twice' if twice else ''}"
        rolls = roll_each(attacker, "R2", title, *[dice for dice, _ in parts], twice=twice)
        terms, amounts = rolled_modifiers(attacker, "R2", "damage"), []
        for (rolled, working), (_, kind) in zip(rolls, parts, strict=True):
            amount = max(rolled + sum([bonus for bonus, _ in terms]), 0)
            amounts.append((amount, self.kind_against(target, hit, kind)))
            doing = f" rolls {kind} damage" if kind and parts[1:] else " rolls damage"
            attacker.play.tell("R2", attacker, doing, working=f"{working}{terms_text(terms)} = {amount}")
            # Modifiers add to the first type only.
            terms = []
        harm_in_parts(target, amounts, attacker)
        return sum([damage_felt(target.sheet, amount, kind) for amount, kind in amounts])

    def read(self, actor: Character, target: Character, words: Words) -> Swing:
        """Unless one is named, they use their first weapon that reaches."""
        weapons, edges, named = {one.name: one for one in actor.sheet.armory()}, list[str](), None
        while words:
            if edge := take_edge(words):
                edges += edge
            elif named:
                words.finish(["adv", "dis"])
            elif not words.take(["with"]) or not words:
                named = weapons[words.choice(f"`adv`, `dis` or a weapon of {actor.name}'s", weapons)]
        return Swing(named or weapons_in_reach(actor, target)[0], tuple(edges))

    def require(self, actor: Character, target: Character, way: Swing) -> None:
        actor.play.require(target.state != "dead", f"{target.name} is already dead")

    def names_of_attacks(self, attacker: Character) -> Sequence[str]:
        return [one.name for one in attacker.sheet.armory()]

    def name_of_attack(self, attacker: Character, way: Swing) -> str:
        return way.weapon.name

    def in_melee(self, attacker: Character, target: Character) -> Swing:
        return Swing(min(attacker.sheet.armory(), key=lambda one: one.range))

    def facts_of(self, attacker: Character, target: Character, way: Swing) -> tuple[str, ...]:
        own = attacker.modifier_words(*self.kinds_of(attacker, target, way))
        edges = {*self.edges(attacker, target, way), *(word for word, _ in own)}
        return self.distance(attacker, target, way), *(edges if len(edges) == 1 else ())

    def reach(self, actor: Character) -> int:
        return max(one.furthest for one in actor.sheet.armory())

    def reach_of(self, actor: Character, way: Swing) -> int:
        return way.weapon.furthest

    def variations(self, actor: Character, targets: Sequence[Character]) -> list[Variation[Sheet]]:
        return [Variation((word, EDGES[word]), f"with {EDGES[word]}", self.reach(actor)) for word in ("adv", "dis")]

    def ask(self, actor: Character, target: Character, usual: Swing) -> Swing:
        options = []
        for place, weapon in enumerate(actor.sheet.armory(), 1):
            key, warning = str(place) if place < 10 else "", squares.out_of_reach(actor, target, weapon.furthest)
            if not (warning or turns.is_in_routine(actor, weapon.name)):
                warning = "not left in the routine"
            options.append(Option(weapon.name, Swing(weapon, usual.edges), weapon.name, key, str(weapon), warning))
        title, options = f"Which weapon does {actor.name} use?", self.with_odds(actor, target, options)
        return actor.choose("R2", title, options, usual.weapon.name, lambda: self._best_weapon(actor, target).name)

    def _best_weapon(self, who: Character, target: Character) -> Weapon:
        def mean_damage(weapon: Weapon) -> float:
            return float(estimate(who.play, lambda: self.resolve(who, target, Swing(weapon))).mean)

        weapons = weapons_in_reach(who, target)
        return max(weapons, key=mean_damage) if weapons[1:] else weapons[0]


def weapons_in_reach(who: Character, target: Character) -> list[Weapon]:
    """Return the weapons that reach the target, or else the one with the longest range. A routine's come first."""
    armory = who.sheet.armory()
    in_reach = [one for one in armory if not squares.out_of_reach(who, target, one.furthest)]
    if who.combatant.routine:
        in_reach = [one for one in in_reach if turns.is_in_routine(who, one.name)] or in_reach
    return in_reach or [max(armory, key=lambda one: one.furthest)]
