"""The order, attacks, defensive actions and first aid (B8 to B12)."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from affray.base.text import number, terms_text
from affray.fight import conditions
from affray.fight.odds import odds_of, trying
from affray.fight.places import require_reach
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.fight.state import Condition
from affray.rules.bs import health
from affray.rules.bs.gear import strip, unusable
from affray.rules.bs.rolls import (
    Outcome,
    Roll,
    ability_roll,
    beats,
    contest,
    make,
    roll_amount,
    skill_bonus,
    with_feats,
)
from affray.rules.bs.sheet import UNARMED, Character, Sheet, Weapon
from affray.ruleset.health import heal_if_alive
from affray.ruleset.targets import (
    best_target,
    finish_off,
    opponents,
    pick_target,
    require_attackable,
    target_options,
    with_a_way_out,
)
from affray.ruleset.words import Words

STANCES = {"dodge": "dodging", "parry": "parrying", "tank": "tanking"}
_FIRST_AID_DC = 2


def initiative(who: Character) -> tuple[int, ...]:
    """B8: the aggressor, then the highest Perception roll, then those whose roll failed outright."""
    if who.sheet.aggressor:
        who.play.tell("B8", who, " is the aggressor")
        return 0, 0
    outcome = make(who, "B8", "rolls initiative", ability_roll(who, "perception", "initiative"))
    who.play.tell("B8", who, " rolls initiative", working=outcome.working, result="goes last" * (outcome.total is None))
    return (2, 0) if outcome.total is None else (1, -outcome.total)


def break_tie(who: Character) -> int:
    (face,) = who.roll("B8", f"{who.name} rolls off a tie: the higher d6 goes first", 6)
    who.play.tell("B8", who, " rolls off a tie", working=f"d6 ({face})", secret=True)
    return -face


def attack(play: Play[Sheet], words: Words) -> None:
    attacker = play.actor
    target, unarmed = (words.fighter(play), bool(words.take(["unarmed"]))) if words else _ask_target(attacker)
    words.finish(["unarmed"])
    require_attackable(attacker, target)
    weapon = UNARMED if unarmed else attacker.sheet.weapon or UNARMED
    problem = unusable(attacker.sheet, weapon)
    play.require(not problem, f"{problem}, or attack `unarmed`")
    require_reach(attacker, target, weapon.range)
    strike(attacker, target, weapon)


def strike(attacker: Character, target: Character, weapon: Weapon) -> None:
    """B9: a contest against the defender's Strength, then the weapon's damage."""
    if weapon.loaded:
        attacker.change(weapon=replace(weapon, loaded=weapon.loaded - 1))
    if target.state in ("down", "dead"):
        finish_off(attacker, target, "B11")
        return
    reach = "ranged" if weapon.range > 1 else "melee"
    roll = ability_roll(attacker, weapon.ability, "attack", reach, bonus=skill_bonus(attacker, weapon.skill))
    doing = (" attacks ", target, f" with {weapon.name}")
    if hit := contest(attacker, "B9", doing, roll, target, defense(target, reach)):
        deal_damage(attacker, target, weapon.damage, hit)


def defense(defender: Character, reach: str) -> Roll:
    """B10: Strength, and the bonus of a dodge, or of a parry against melee."""
    house_rule, bonus = defender.play.house_rule, []
    if conditions.find(defender, "dodging"):
        bonus.append((house_rule("dodge_bonus"), "dodge"))
    if conditions.find(defender, "parrying") and reach == "melee" and not _cannot_parry(defender):
        bonus.append((house_rule("parry_bonus"), "parry"))
    return ability_roll(defender, "strength", "defense", bonus=bonus)


def deal_damage(attacker: Character, target: Character, dice: str, hit: Outcome) -> None:
    play, armor = attacker.play, target.sheet.armor
    rolled, working = roll_amount(attacker, "B9", "damage", dice)
    bonuses = attacker.modifiers("damage", named_only=True)
    rolled += sum(amount for amount, _ in bonuses)
    play.tell("B9", attacker, " rolls damage", working=f"{working}{terms_text(bonuses)} = {number(rolled)}")
    soaks = [(armor.soak, armor.name)] if armor else []
    soaks += [(play.house_rule("tank_soak"), "tank")] if conditions.find(target, "tanking") else []
    soaks += target.modifiers("soak", named_only=True)
    dealt = max(rolled - sum(amount for amount, _ in soaks), 0)
    if soaked := terms_text((-amount, source) for amount, source in soaks):
        play.tell("B9", target, " soaks", working=f"{number(rolled)}{soaked} leaves {dealt}")
    play.score(True, dealt, "damage")
    health.damage(target, dealt)
    if hit.critical and target.state == "down" and play.house_rule("crit_strips"):
        strip(target)


def defend(play: Play[Sheet], words: Words) -> None:
    """B10: it lasts to the start of their next turn, or until they fall."""
    who = play.actor
    no_weapon = _cannot_parry(who)
    if words:
        stance = words.choice("a defense", STANCES)
        words.finish()
        play.require(stance != "parry" or not no_weapon, no_weapon)
    else:
        stance = who.choose("B10", f"How does {who.name} defend?", _stances(play, no_weapon))
    for other in STANCES.values():
        if other != STANCES[stance] and (held := conditions.find(who, other)):
            conditions.end(who, held, "B10")
    until = conditions.to_turn(play.fight, who.id, "start")
    conditions.give(who, Condition(STANCES[stance], until=until, while_up=True), "B10")


def _stances(play: Play[Sheet], no_weapon: str) -> Sequence[Option[str]]:
    rule = play.house_rule
    return (
        Option("dodge", "dodge", "Dodge", "d", f"+{rule('dodge_bonus')} to defense rolls"),
        Option(
            "parry", "parry", "Parry", "p", f"+{rule('parry_bonus')} to defense rolls against melee", barred=no_weapon
        ),
        Option("tank", "tank", "Tank", "t", f"{rule('tank_soak')} less damage from each hit"),
    )


def aid(play: Play[Sheet], words: Words) -> None:
    medic = play.actor
    patient = pick_target(medic, words, "B11", "tend", helping=True, odds=lambda one: trying(tend, medic, one)())
    words.finish()
    tend(medic, patient)


def aid_roll(medic: Character) -> Roll:
    """B11: Perception, with any rank in `first aid`."""
    roll = ability_roll(medic, "perception", "aid", bonus=skill_bonus(medic, "first aid"))
    return with_feats(medic, roll, "perception", "first aid")


def tend(medic: Character, patient: Character) -> None:
    helped = beats(medic, "B11", (" tends ", patient), aid_roll(medic), _FIRST_AID_DC)
    medic.play.score(helped, deal_healing(medic, patient, "1d(6-1)", "B11") if helped else 0, "healing")


def deal_healing(healer: Character, patient: Character, dice: str, rule: str) -> int:
    amount, working = roll_amount(healer, rule, "healing", dice)
    healer.play.tell(rule, healer, " rolls healing", working=f"{working} = {number(amount)}")
    heal_if_alive(patient, max(amount, 0))
    return max(amount, 0)


def _cannot_parry(who: Character) -> str:
    """Why not, or nothing if they can. A weapon needs no shots for it."""
    weapon = who.sheet.weapon
    if weapon is None or weapon.sheathed:
        return f"{who.name} has no weapon in hand to parry with"
    return unusable(who.sheet, replace(weapon, shots=0))


def _ask_target(attacker: Character) -> tuple[Character, bool]:
    """Whom, and whether unarmed. With a weapon that cannot be used, unarmed is all that is offered."""
    weapon = attacker.sheet.weapon
    problem = unusable(attacker.sheet, weapon) if weapon else ""
    reach = weapon.range if weapon and not problem else 1
    others = opponents(attacker, reach)
    title = f"Whom does {attacker.name} attack?"

    def odds(aim: tuple[Character, bool]) -> Odds:
        target, unarmed = aim
        return odds_of(attacker.play, partial(strike, attacker, target, UNARMED if unarmed else weapon or UNARMED))

    options = target_options(attacker, ((one, (one, bool(problem))) for one in others), reach=reach, odds=odds)
    if problem:
        title = f"{problem}, or attack unarmed"
        options = with_a_way_out([replace(one, warning=one.warning or "unarmed" * one.is_target) for one in options])
    elif weapon and len(others) > 1:
        options += target_options(
            attacker, ((one, (one, True)) for one in others), reach=1, word="unarmed", group="unarmed", odds=odds
        )
    return attacker.choose("B9", title, options, best=partial(best_target, attacker, options))
