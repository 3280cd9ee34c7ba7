"""F4, F5, F7: `d20`'s attack, with what distance and the target's state do to it."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from affray.rules.d20.attack import Blow, D20Attack, Swing
from affray.rules.d20.health import fail_death_saves
from affray.rules.d20.sheet import Character
from affray.rules.fifth.sheet import NONMAGICAL, Sheet, Weapon
from affray.rules.fifth.standard import DISTRACTED, DODGING, HELPLESS, UNSEEN, has, is_dodging, is_secret
from affray.ruleset import conditions, squares


def _weapon(way: Swing | Blow) -> Weapon:
    return cast(Weapon, way.weapon)


def _is_beside(attacker: Character, target: Character, way: Swing) -> bool:
    """With no map, only a melee weapon is used from within 5 ft."""
    return apart == 1 if (apart := squares.squares_apart(attacker, target)) else bool(_weapon(way).melee_reach)


class FifthAttack(D20Attack):
    def roll(self, attacker: Character, targets: Sequence[Character], way: Swing) -> Blow | None:
        for target in targets if attacker.play.narrating else ():
            for edge, cause in self._circumstances(attacker, target, way):
                is_unknown = is_secret(target, cause.rpartition(" ")[2])
                attacker.play.tell("F7", attacker, f" is given {edge}", result=cause, tone="note", secret=is_unknown)
        blow = super().roll(attacker, targets, way)
        if blow and not blow.is_critical and all(_is_an_easy_kill(attacker, one, way) for one in targets):
            return replace(blow, hurts_double=True)
        return blow

    def land(self, attacker: Character, target: Character, hit: Blow) -> int:
        failures = target.sheet.failures
        damage = super().land(attacker, target, hit)
        if hit.is_critical and target.state == "down" and target.sheet.failures > failures:
            fail_death_saves(target, 1, attacker)
        return damage

    def strike(self, attacker: Character, targets: Sequence[Character], way: Swing) -> bool:
        wanted = ((attacker, UNSEEN), *[(one, DISTRACTED) for one in targets])
        ending = [(who, conditions.find(who, name)) for who, name in wanted if who.combatant.conditions]
        has_hit = super().strike(attacker, targets, way)
        for who, held in ending:
            if held and held in who.combatant.conditions:
                conditions.end(who, held, "F2")
        return has_hit

    def kinds_of(self, attacker: Character, target: Character, way: Swing) -> tuple[str, ...]:
        """A sheet does not say which stat an attack uses, so that of a melee weapon is taken to be the better one."""
        is_of_strength = _weapon(way).melee_reach and attacker.sheet.strength >= attacker.sheet.dexterity
        return *super().kinds_of(attacker, target, way), *["str-attack"] * bool(is_of_strength)

    def distance(self, attacker: Character, target: Character, way: Swing) -> str:
        reach = _weapon(way).melee_reach
        is_near = squares.squares_apart(attacker, target) <= max(reach, attacker.combatant.reach)
        return "melee" if reach and is_near else "ranged"

    def edges(self, attacker: Character, target: Character, way: Swing) -> tuple[str, ...]:
        return (
            *super().edges(attacker, target, way),
            *(edge for edge, _ in self._circumstances(attacker, target, way)),
        )

    def _circumstances(self, attacker: Character, target: Character, way: Swing) -> list[tuple[str, str]]:
        found = []
        if target.state == "down":
            found.append(("advantage", "the target is unconscious"))
        if target.state == "down" or has(target, "prone"):
            is_beside = _is_beside(attacker, target, way)
            found.append(("advantage" if is_beside else "disadvantage", "the target is prone"))
        if is_dodging(target):
            found.append(("disadvantage", f"the target is {DODGING}"))
        if self.distance(attacker, target, way) == "ranged":
            if squares.squares_apart(attacker, target) > way.weapon.range:
                found.append(("disadvantage", "long range"))
            if any(_crowds(one, attacker) for one in attacker.play.everyone()):
                found.append(("disadvantage", "an enemy is within 5 ft"))
        return found

    def kind_against(self, target: Character, hit: Blow, kind: str) -> str:
        return kind if _weapon(hit).magical else cast(Sheet, target.sheet).as_met(f"{NONMAGICAL} {kind}")

    def in_melee(self, attacker: Character, target: Character) -> Swing:
        weapons = [one for one in attacker.sheet.armory() if cast(Weapon, one).melee_reach]
        near = (one for one in weapons if not squares.out_of_reach(attacker, target, cast(Weapon, one).melee_reach))
        return Swing(next(near, attacker.sheet.bare_hands()))

    def reach_at_leavers(self, attacker: Character, mover: Character) -> int:
        if has(attacker, "blinded") or has(mover, "invisible", UNSEEN):
            return 0
        return max(1, *(cast(Weapon, one).melee_reach for one in attacker.sheet.armory()))


def _is_an_easy_kill(attacker: Character, target: Character, way: Swing) -> bool:
    return bool(target.state == "down" or has(target, *HELPLESS)) and _is_beside(attacker, target, way)


def _crowds(other: Character, shooter: Character) -> bool:
    """A hidden enemy does not count, since the second die would give them away."""
    is_a_threat = other.state == "up" and not (other.is_ally_of(shooter) or other.combatant.hidden)
    return is_a_threat and squares.squares_apart(other, shooter) == 1 and not conditions.cannot_act(other)
