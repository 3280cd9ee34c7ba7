"""An attack: the attacker's roll, then the defense, then the blow if it lands (G4, G13, G19)."""

from msgspec import Struct

from affray.commands.targets import finish_off, opponents, require_attackable, target_options
from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.places import require_reach
from affray.fight.play import Play
from affray.fight.questions import Option
from affray.rules.grit.accessories import accessory_words, improved_by, improvements, variation
from affray.rules.grit.blow import take_blow
from affray.rules.grit.defending import defend, guard_weapon
from affray.rules.grit.defense import Blow, best_armor
from affray.rules.grit.rolls import Character, Roll, make, stat_roll
from affray.rules.grit.sheet import HANDS, TYPES, DamageType, Sheet, Stat

_VERBS = {"blunt": "swings at", "pierce": "stabs at", "slash": "slashes at", "energy": "blasts at"}


class Strike(Struct, frozen=True):
    kind: DamageType
    roll: Roll


def attack(play: Play[Sheet], words: Words) -> None:
    attacker = play.actor
    guided = not words
    target, at_weapon = _ask_target(attacker) if guided else (words.fighter(play), False)
    kinds: list[DamageType] = []
    accessory = None
    while words:
        if kind := words.take(TYPES):
            kinds.append(kind)
        elif words.take(["weapon"]):
            at_weapon = True
        elif word := words.take(accessory_words(attacker.sheet)):
            accessory = word
        else:
            words.finish([*TYPES, "weapon", *accessory_words(attacker.sheet)])
    _check_allowed(attacker, target, kinds, at_weapon)

    if target.state in ("down", "dead") and not at_weapon:
        finish_off(attacker, target, "G13")
        return
    strikes = _ask_strikes(attacker, target) if guided else _named_strikes(attacker, kinds, accessory)
    for strike in strikes:
        _exchange(attacker, target, strike, at_weapon)
        # The later types of a `multi` weapon were aimed at someone standing; they are no killing blow.
        if target.state in ("down", "dead"):
            break


def _exchange(attacker: Character, target: Character, strike: Strike, at_weapon: bool) -> None:
    verb = _VERBS[strike.kind] if attacker.sheet.weapon.range == 1 or strike.kind == "energy" else "shoots at"
    total, working = make(attacker, "G4", "attacks", strike.roll)
    aim = "'s weapon" if at_weapon else ""
    attacker.play.tell("G19" if at_weapon else "G4", attacker, f" {verb} ", target, aim, working=working)
    blow = Blow(strike.kind, total)
    if at_weapon:
        guard_weapon(target, blow)
    elif failed := defend(target, blow):
        take_blow(target, blow, failed)


def _strike(attacker: Character, kind: DamageType) -> Strike:
    """G4: GRIT, or DEFT at range, less the weapon's value."""
    weapon = attacker.sheet.weapon
    value = weapon.value(kind) or 0
    stat: Stat = "deft" if weapon.range > 1 else "grit"
    return Strike(kind, stat_roll(attacker, stat, "attack", kind, gear=(-value, weapon.name)))


def _check_allowed(attacker: Character, target: Character, kinds: list[DamageType], at_weapon: bool) -> None:
    play, weapon = attacker.play, attacker.sheet.weapon
    if len(set(kinds)) < len(kinds):
        raise Refused("Name each type once")
    require_attackable(attacker, target)
    require_reach(attacker, target, weapon.range)
    for kind in kinds:
        play.require(weapon.value(kind) is not None, f"{weapon.name} is x for {kind}; it does {_listed(attacker)}")
    play.require(len(kinds) < 2 or weapon.multi, f"{weapon.name} is not marked `multi`, so it takes one type")
    if at_weapon:
        play.require(target.sheet.weapon != HANDS, f"{target.name} holds no weapon")
        play.require(target.state not in ("down", "dead"), f"{target.name} is {target.state} and cannot parry")


def _listed(attacker: Character) -> str:
    return ", ".join(attacker.sheet.weapon.types())


def _named_strikes(attacker: Character, kinds: list[DamageType], accessory: str | None) -> list[Strike]:
    sheet = attacker.sheet
    strikes = [_strike(attacker, kind) for kind in kinds or [sheet.weapon.best_type()]]
    helped = next((place for place, strike in enumerate(strikes) if any(improvements(sheet, strike.roll))), 0)
    strikes[helped] = Strike(strikes[helped].kind, improved_by(attacker, accessory, strikes[helped].roll))
    return strikes


def _ask_target(attacker: Character) -> tuple[Character, bool]:
    """Whom, and whether at their weapon."""
    reach = attacker.sheet.weapon.range
    others = opponents(attacker, reach)
    options = target_options(attacker, ((one, (one, False)) for one in others), reach=reach)
    # A duel is not held up at every attack by the rare wish to aim at the weapon; that can be typed.
    armed = (one for one in others if len(others) > 1 and one.state == "up" and one.sheet.weapon != HANDS)
    options += target_options(
        attacker, ((one, (one, True)) for one in armed), reach=reach, word="weapon", group="aim at a weapon"
    )
    return attacker.choose("G4", f"Whom does {attacker.name} attack?", options)


def _ask_strikes(attacker: Character, target: Character) -> list[Strike]:
    sheet, weapon = attacker.sheet, attacker.sheet.weapon
    options: list[Option[list[Strike]]] = []
    for kind in TYPES:
        strike, armor = _strike(attacker, kind), best_armor(target.sheet, kind)
        against = f"against {armor.piece.name} {armor.resistance}" if armor else "against no armor"
        barred = "" if kind in weapon.types() else f"{weapon.name} is x for {kind}"
        detail = f"{strike.roll}, {against}"
        option = Option(kind, [strike], kind.title(), kind[0], detail, barred=barred, about=target.id)
        options.append(option)
        for slot, accessory, roll in improvements(sheet, strike.roll):
            options.append(variation(option, slot, accessory, [Strike(kind, roll)], f"{roll}, {against}"))
    if weapon.multi and len(weapon.types()) > 1:
        each = [_strike(attacker, kind) for kind in weapon.types()]
        options.append(Option("all", each, "All", "a", f"one exchange each: {_listed(attacker)}"))
    suggested = "all" if options[-1].answer == "all" else weapon.best_type()
    return attacker.choose("G4", f"{attacker.name} attacks with {weapon.name}", options, suggested)
