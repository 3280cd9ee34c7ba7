"""The order, attacks, stances and first aid (B8 to B12)."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.bs.gear import strip, unusable
from affray.rules.bs.rolls import (
    Outcome,
    Roll,
    ability_roll,
    beats,
    challenge,
    make,
    resists,
    roll_amount,
    skill_bonus,
    with_feats,
)
from affray.rules.bs.sheet import UNARMED, Character, Sheet, Weapon
from affray.ruleset import (
    Attack,
    FirstAid,
    Health,
    Option,
    Play,
    Variation,
    Words,
    conditions,
    harm,
    heal,
    roll_modifiers,
    rolled_modifiers,
)
from affray.ruleset.wording import number, terms_text

STANCES = {"dodge": "dodging", "parry": "parrying", "tank": "tanking"}
_FIRST_AID_DC = 2


class HitPoints(Health[Sheet]):
    """B11: HP stops at 0, and only an attack kills."""

    harm_rule = fall_rule = heal_rule = "B11"


def initiative(who: Character) -> tuple[int, ...]:
    """B8: the aggressor goes first, then the highest Perception roll, and last those whose roll failed outright."""
    if who.sheet.aggressor:
        who.play.tell("B8", who, " is the aggressor")
        return 0, 0
    outcome = make(who, "B8", "rolls initiative", ability_roll(who, "perception", "initiative"))
    result = "goes last" if outcome.total is None else ""
    who.play.tell("B8", who, " rolls initiative", working=outcome.working, result=result)
    return (2, 0) if outcome.total is None else (1, -outcome.total)


def break_tie(who: Character) -> int:
    (face,) = who.roll("B8", f"{who.name} rolls off a tie: the higher d6 goes first", 6)
    who.play.tell("B8", who, " rolls off a tie", working=f"d6 ({face})", secret=True)
    return -face


class Blow(Struct, frozen=True):
    damage: str
    distance: str
    outcome: Outcome


class BSAttack(Attack[Sheet, Weapon, Blow]):
    """B9: a contest against the defender's Strength, and then the weapon's damage."""

    rule, helpless_rule = "B9", "B11"
    kinds_after_a_hit = ("damage", "soak")

    def resolve(self, actor: Character, target: Character, way: Weapon) -> None:
        if way.loaded:
            actor.change(weapon=replace(way, loaded=way.loaded - 1))
        self.strike(actor, [target], way)

    def roll(self, attacker: Character, targets: Sequence[Character], way: Weapon) -> Blow | None:
        distance = "ranged" if way.range > 1 else "melee"
        roll = ability_roll(attacker, way.ability, "attack", distance, bonus=skill_bonus(attacker, way.skill))
        outcome = challenge(attacker, "B9", (" attacks ", targets, f" with {way.name}"), roll)
        return Blow(way.damage, distance, outcome) if outcome else None

    def defend(self, target: Character, roll: Blow) -> Blow | None:
        if resists(target, "B9", defense(target, roll.distance), roll.outcome):
            return None
        return replace(roll, outcome=Outcome(0, "", critical=roll.outcome.critical))

    def land(self, attacker: Character, target: Character, hit: Blow) -> int:
        return deal_damage(attacker, target, hit.damage, hit.outcome)

    def read(self, actor: Character, target: Character, words: Words) -> Weapon:
        weapon = UNARMED if words.take(["unarmed"]) else actor.sheet.weapon or UNARMED
        words.finish(["unarmed"])
        problem = unusable(actor.sheet, weapon)
        actor.play.require(not problem, f"{problem}, or attack `unarmed`")
        return weapon

    def names_of_attacks(self, attacker: Character) -> Sequence[str]:
        return [*super().names_of_attacks(attacker), "unarmed"]

    def name_of_attack(self, attacker: Character, way: Weapon) -> str:
        return "unarmed" if way == UNARMED else way.name

    def reach(self, actor: Character) -> int:
        return usable_weapon(actor).range

    def reach_of(self, actor: Character, way: Weapon) -> int:
        return way.range

    def usual(self, actor: Character, target: Character, word: str) -> Weapon:
        return UNARMED if word else usable_weapon(actor)

    def title(self, actor: Character) -> str:
        problem = unusable(actor.sheet, actor.sheet.weapon or UNARMED)
        return f"{problem}, or attack unarmed" if problem else super().title(actor)

    def caution(self, actor: Character) -> str:
        return "unarmed" if unusable(actor.sheet, actor.sheet.weapon or UNARMED) else ""

    def variations(self, actor: Character, targets: Sequence[Character]) -> list[Variation[Sheet]]:
        return [Variation(("unarmed",), "unarmed")] if targets[1:] and usable_weapon(actor) != UNARMED else []


def usable_weapon(who: Character) -> Weapon:
    weapon = who.sheet.weapon
    return weapon if weapon and not unusable(who.sheet, weapon) else UNARMED


def defense(defender: Character, distance: str) -> Roll:
    """B10: Strength, with the bonus of a dodge, or of a parry against melee."""
    house_rule, bonus = defender.play.house_rule, []
    if conditions.find(defender, "dodging"):
        bonus.append((house_rule("dodge_bonus"), "dodge"))
    if conditions.find(defender, "parrying") and distance == "melee" and not _cannot_parry(defender):
        bonus.append((house_rule("parry_bonus"), "parry"))
    return ability_roll(defender, "strength", "defense", bonus=bonus)


def soaks_of(target: Character) -> list[tuple[int, str]]:
    armor = target.sheet.armor
    soaks = [(armor.soak, armor.name)] if armor else []
    soaks += [(target.play.house_rule("tank_soak"), "tank")] if conditions.find(target, "tanking") else []
    return soaks + target.modifiers("soak", named_only=True)


def deal_damage(attacker: Character, target: Character, dice: str, hit: Outcome) -> int:
    play = attacker.play
    rolled, working = roll_amount(attacker, "B9", "damage", dice)
    bonuses = rolled_modifiers(attacker, "B9", "damage")
    rolled += sum(amount for amount, _ in bonuses)
    play.tell("B9", attacker, " rolls damage", working=f"{working}{terms_text(bonuses)} = {number(rolled)}")
    soaks = soaks_of(target) + roll_modifiers(target, "B9", target.modifier_dice("soak", named_only=True))
    dealt: int = max(rolled - sum(amount for amount, _ in soaks), 0)
    if soaked := terms_text((-amount, source) for amount, source in soaks):
        play.tell("B9", target, " soaks", working=f"{number(rolled)}{soaked} leaves {dealt}")
    harm(target, dealt, attacker)
    if hit.critical and target.state == "down" and play.house_rule("crit_strips"):
        strip(target)
    return dealt


def take_stance(play: Play[Sheet], words: Words) -> None:
    """B10: a stance lasts to the start of their next turn, or until they fall."""
    who, rule = play.actor, play.house_rule
    no_weapon = _cannot_parry(who)
    if words:
        stance = words.choice("a defense", STANCES)
        words.finish()
        play.require(stance != "parry" or not no_weapon, no_weapon)
    else:
        against_melee = f"+{rule('parry_bonus')} to defense rolls against melee"
        options = (
            Option("dodge", "dodge", "Dodge", "d", f"+{rule('dodge_bonus')} to defense rolls"),
            Option("parry", "parry", "Parry", "p", against_melee, barred=no_weapon),
            Option("tank", "tank", "Tank", "t", f"{rule('tank_soak')} less damage from each hit"),
        )
        stance = who.choose("B10", f"How does {who.name} defend?", options)
    for other in STANCES.values():
        if other != STANCES[stance] and (held := conditions.find(who, other)):
            conditions.end(who, held, "B10")
    condition = conditions.read(f"{STANCES[stance]} until start of user", who, who)
    conditions.give(who, replace(condition, while_up=True), "B10")


def _cannot_parry(who: Character) -> str:
    """Return why they cannot, or nothing if they can. A weapon needs no shots for a parry."""
    weapon = who.sheet.weapon
    if weapon is None or weapon.sheathed:
        return f"{who.name} has no weapon in hand to parry with"
    return unusable(who.sheet, replace(weapon, shots=0))


class BSAid(FirstAid[Sheet, None]):
    rule = "B11"

    def read(self, actor: Character, target: Character, words: Words) -> None:
        """First aid is done in only one way."""

    def resolve(self, actor: Character, target: Character, way: None) -> None:
        """B11: a Perception check, with any rank in `first aid`, heals 1d(6-1)."""
        roll = ability_roll(actor, "perception", "aid", bonus=skill_bonus(actor, "first aid"))
        roll = with_feats(actor, roll, "perception", "first aid")
        helped = beats(actor, "B11", (" tends ", target), roll, _FIRST_AID_DC)
        actor.play.score(helped, deal_healing(actor, target, "1d(6-1)", "B11") if helped else 0, "healing")


def deal_healing(healer: Character, patient: Character, dice: str, rule: str) -> int:
    amount, working = roll_amount(healer, rule, "healing", dice)
    healer.play.tell(rule, healer, " rolls healing", working=f"{working} = {number(amount)}")
    heal(patient, max(amount, 0), healer)
    return max(amount, 0)
