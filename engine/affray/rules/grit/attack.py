"""An attack: the attacker's roll, then the defense, then the blow if it lands (G4, G13, G19)."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.fight.odds import as_one, chances, kept, odds_of
from affray.fight.places import require_reach
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.rules.grit.accessories import accessory_words, improved_by, improvements, variation
from affray.rules.grit.blow import take_blow
from affray.rules.grit.defending import defend, defenses, guard_weapon, guards, lands
from affray.rules.grit.defense import Blow, best_armor
from affray.rules.grit.rolls import Character, Roll, make, stat_roll
from affray.rules.grit.sheet import HANDS, TYPES, DamageType, Sheet, Stat, Weapon
from affray.ruleset.targets import best_target, finish_off, opponents, require_attackable, target_options
from affray.ruleset.words import Words

_VERBS = {"blunt": "swings at", "pierce": "stabs at", "slash": "slashes at", "energy": "blasts at"}
_BEST_TYPES: dict[Hashable, tuple[float, DamageType]] = {}
_HITS: dict[Hashable, Fraction] = {}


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
        elif accessory is None and (word := words.take(accessory_words(attacker.sheet))):
            accessory = word
        else:
            words.finish([*TYPES, "weapon", *accessory_words(attacker.sheet)])
    _check_allowed(attacker, target, kinds, at_weapon)

    if target.state in ("down", "dead") and not at_weapon:
        finish_off(attacker, target, "G13")
        return
    strikes = _ask_strikes(attacker, target, at_weapon) if guided else _named_strikes(attacker, kinds, accessory)
    _exchanges(attacker, target, strikes, at_weapon)


def sunder(play: Play[Sheet], words: Words) -> None:
    """G19: the guided way to aim at a weapon, for a duel, in which `attack` asks for no target."""
    attacker = play.actor
    if words:
        target = words.only_fighter(play)
    else:
        options = target_options(attacker, ((one, one) for one in _armed(attacker)), reach=attacker.sheet.weapon.range)
        target = attacker.choose("G19", f"Whose weapon does {attacker.name} attack?", options)
    _check_allowed(attacker, target, [], at_weapon=True)
    _exchanges(attacker, target, _ask_strikes(attacker, target, at_weapon=True), at_weapon=True)


def is_a_duel_with_the_armed(play: Play[Sheet]) -> bool:
    return sum(one.state in ("up", "down") for one in play.everyone()) == 2 and bool(_armed(play.actor))


def _armed(attacker: Character) -> list[Character]:
    others = opponents(attacker, attacker.sheet.weapon.range)
    return [one for one in others if one.state == "up" and one.sheet.weapon != HANDS]


def _exchanges(attacker: Character, target: Character, strikes: list[Strike], at_weapon: bool) -> None:
    play, landed = attacker.play, False
    for strike in strikes:
        landed |= _exchange(attacker, target, strike, at_weapon)
        play.score(landed)
        # The later types of a `multi` weapon were aimed at someone standing; they are no killing blow.
        if target.state in ("down", "dead"):
            break


def _exchange(attacker: Character, target: Character, strike: Strike, at_weapon: bool) -> bool:
    """Returns whether the blow landed."""
    blow = _swing(attacker, target, strike, at_weapon)
    if at_weapon:
        return not guard_weapon(target, blow)
    if failed := defend(target, blow):
        take_blow(target, blow, failed)
    return bool(failed)


def _swing(attacker: Character, target: Character, strike: Strike, at_weapon: bool) -> Blow:
    verb = _VERBS[strike.kind] if attacker.sheet.weapon.range == 1 or strike.kind == "energy" else "shoots at"
    total, working = make(attacker, "G4", "attacks", strike.roll)
    aim = "'s weapon" if at_weapon else ""
    attacker.play.tell("G19" if at_weapon else "G4", attacker, f" {verb} ", target, aim, working=working)
    return Blow(strike.kind, total)


def _hits(attacker: Character, target: Character, strike: Strike, at_weapon: bool = False) -> Fraction:
    """The chance that it lands, when the defender meets each total with the safest defense."""
    known = strike, at_weapon, target.sheet, target.combatant.conditions, attacker.play.house_rule("ties")
    if known in _HITS:
        return _HITS[known]
    plans = [one.value for one in (guards if at_weapon else defenses)(target, strike.kind) if one.label]
    blows = chances(attacker.play, partial(_swing, attacker, target, strike, at_weapon))
    hits = (chance * min(lands(target, blow, plan) for plan in plans) for blow, chance in blows.items())
    return kept(_HITS, known, sum(hits, Fraction()))


def _until_one_lands(attacker: Character, target: Character, strikes: list[Strike], at_weapon: bool) -> None:
    """For the odds that any of a `multi` weapon's blows lands. A failed parry tells on the exchanges after it."""

    def lands(strike: Strike) -> bool:
        blow = _swing(attacker, target, strike, at_weapon)
        return not guard_weapon(target, blow) if at_weapon else bool(defend(target, blow))

    attacker.play.score(any(as_one(target, partial(lands, strike), bool) for strike in strikes))


def fair_types(weapon: Weapon) -> list[DamageType]:
    """The stock weapons' Energy 0 slips past all stock armor, and bare hands do not cut. No table allows either."""
    types = ["blunt"] if weapon == HANDS else weapon.types()
    return [kind for kind in weapon.types() if kind in types and (kind != "energy" or weapon.energy)] or weapon.types()


def best_type(attacker: Character, target: Character) -> DamageType:
    return likeliest(attacker, target)[1]


def likeliest(attacker: Character, target: Character) -> tuple[float, DamageType]:
    """The best chance to hit, and its type. Of equal chances, the type with the highest value."""
    weapon, theirs = attacker.sheet.weapon, (target.sheet, target.combatant.conditions)
    known = (
        weapon,
        attacker.sheet.die(_attacks_with(weapon)),
        attacker.combatant.conditions,
        theirs,
        attacker.play.house_rule("ties"),
    )
    if known not in _BEST_TYPES:
        kinds = sorted(fair_types(weapon), key=lambda kind: -(weapon.value(kind) or 0)) or [weapon.best_type()]
        rated = ((float(_hits(attacker, target, _strike(attacker, kind))), kind) for kind in kinds)
        kept(_BEST_TYPES, known, max(rated, key=lambda pair: pair[0]))
    return _BEST_TYPES[known]


def _strike(attacker: Character, kind: DamageType) -> Strike:
    """G4: GRIT, or DEFT at range, less the weapon's value."""
    weapon = attacker.sheet.weapon
    value = weapon.value(kind) or 0
    return Strike(kind, stat_roll(attacker, _attacks_with(weapon), "attack", kind, gear=(-value, weapon.name)))


def _attacks_with(weapon: Weapon) -> Stat:
    return "deft" if weapon.range > 1 else "grit"


def _check_allowed(attacker: Character, target: Character, kinds: list[DamageType], at_weapon: bool) -> None:
    play, weapon = attacker.play, attacker.sheet.weapon
    if len(set(kinds)) < len(kinds):
        raise Refused("Name each type once")
    require_attackable(attacker, target)
    require_reach(attacker, target, weapon.range)
    for kind in kinds:
        if weapon.value(kind) is None:
            play.require(False, f"{weapon.name} is x for {kind}; it does {_listed(attacker)}")
    play.require(len(kinds) < 2 or weapon.multi, f"{weapon.name} is not marked `multi`, so it takes one type")
    if at_weapon:
        play.require(target.sheet.weapon != HANDS, f"{target.name} holds no weapon")
        play.require(target.state not in ("down", "dead"), f"{target.name} is {target.state} and cannot parry")


def _listed(attacker: Character) -> str:
    return ", ".join(attacker.sheet.weapon.types())


def _named_strikes(attacker: Character, kinds: list[DamageType], accessory: str | None) -> list[Strike]:
    sheet = attacker.sheet
    strikes = [_strike(attacker, kind) for kind in kinds or [sheet.weapon.best_type()]]
    if accessory is None:
        return strikes
    helped = next((place for place, strike in enumerate(strikes) if any(improvements(attacker, strike.roll))), 0)
    strikes[helped] = Strike(strikes[helped].kind, improved_by(attacker, accessory, strikes[helped].roll))
    return strikes


def _ask_target(attacker: Character) -> tuple[Character, bool]:
    """Whom, and whether at their weapon."""
    reach = attacker.sheet.weapon.range
    others = opponents(attacker, reach)

    def odds(aim: tuple[Character, bool]) -> Odds:
        target, at_weapon = aim
        if target.state == "down":
            return odds_of(attacker.play, partial(finish_off, attacker, target, "G13"))
        kind = attacker.sheet.weapon.best_type() if at_weapon else best_type(attacker, target)
        return Odds(_hits(attacker, target, _strike(attacker, kind), at_weapon))

    options = target_options(attacker, ((one, (one, False)) for one in others), reach=reach, odds=odds)
    # A duel is not held up at every attack by the rare wish to aim at the weapon; `sunder` has a key for that.
    armed = _armed(attacker) if others[1:] else []
    options += target_options(
        attacker, ((one, (one, True)) for one in armed), reach=reach, word="weapon", group="aim at a weapon", odds=odds
    )
    return attacker.choose(
        "G4", f"Whom does {attacker.name} attack?", options, best=partial(best_target, attacker, options)
    )


def _ask_strikes(attacker: Character, target: Character, at_weapon: bool) -> list[Strike]:
    weapon = attacker.sheet.weapon

    def odds(strike: Strike) -> Odds:
        return Odds(_hits(attacker, target, strike, at_weapon))

    options: list[Option[list[Strike]]] = []
    for kind in TYPES:
        strike, armor = _strike(attacker, kind), best_armor(target.sheet, kind)
        against = f"against {armor.piece.name} {armor.resistance}" if armor else "against no armor"
        barred = "" if kind in weapon.types() else f"{weapon.name} is x for {kind}"
        detail, warning = f"{strike.roll}, {against}", "a loophole" * (kind not in fair_types(weapon))
        option = Option(kind, [strike], kind.title(), kind[0], detail, warning, barred=barred, about=target.id)
        options.append(replace(option, odds=partial(odds, strike)))
        for slot, accessory, roll in improvements(attacker, strike.roll):
            helped = variation(option, slot, accessory, [Strike(kind, roll)], f"{roll}, {against}")
            options.append(replace(helped, odds=partial(odds, helped.value[0])))
    title = f"{attacker.name} attacks with {weapon.name}"
    if weapon.multi and len(weapon.types()) > 1:
        each = [_strike(attacker, kind) for kind in weapon.types()]
        all_odds = partial(odds_of, attacker.play, partial(_until_one_lands, attacker, target, each, at_weapon))
        detail = f"one exchange each: {_listed(attacker)}"
        options.append(Option("all", each, "All", "a", detail, odds=all_odds, odds_are_secret=True))
        return attacker.choose("G4", title, options, "all")
    best = None if at_weapon else partial(best_type, attacker, target)
    return attacker.choose("G4", title, options, weapon.best_type(), best)
