"""Weapons made ready, and things changing hands, all as prep (B9, B12)."""

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.bs.sheet import Armor, Character, Sheet, Thing, Weapon
from affray.ruleset import Gear, Play, Refused, Words
from affray.ruleset.wording import join_words

GEAR = Gear[Sheet, Thing]("B12", {"weapon": Weapon, "armor": Armor}, {"items": str})


class Loot(Struct, frozen=True):
    things: tuple[Thing, ...] = ()


def unusable(sheet: Sheet, weapon: Weapon) -> str:
    """B9: return why they cannot attack with it and what to do, or nothing if they can."""
    for ability, least in weapon.requires.items():
        if sheet.score(ability) < least:
            return f"{weapon.name} needs {ability.title()} {least}: find another weapon"
    if weapon.sheathed:
        return f"{weapon.name} is sheathed: draw it as prep"
    if weapon.shots and not weapon.loaded:
        return f"{weapon.name} is empty: reload it as prep"
    return ""


def _weapon(who: Character, words: Words) -> Weapon:
    if who.sheet.weapon is None:
        raise Refused(f"{who.name} has no weapon")
    words.take([who.sheet.weapon.name])
    words.finish()
    return who.sheet.weapon


def draw(play: Play[Sheet], words: Words) -> None:
    weapon = _weapon(play.actor, words)
    if not weapon.sheathed:
        raise Refused(f"{weapon.name} is in hand already")
    play.actor.change(weapon=replace(weapon, sheathed=False))
    play.tell("B9", play.actor, f" draws {weapon.name}")


def sheathe(play: Play[Sheet], words: Words) -> None:
    weapon = _weapon(play.actor, words)
    if weapon.sheathed:
        raise Refused(f"{weapon.name} is sheathed already")
    play.actor.change(weapon=replace(weapon, sheathed=True))
    play.tell("B9", play.actor, f" sheathes {weapon.name}")


def reload(play: Play[Sheet], words: Words) -> None:
    weapon = _weapon(play.actor, words)
    if weapon.loaded == weapon.shots:
        raise Refused(f"{weapon.name} is full" if weapon.shots else f"{weapon.name} has no `shots` to reload")
    play.actor.change(weapon=replace(weapon, loaded=weapon.shots))
    play.tell("B9", play.actor, f" reloads {weapon.name}", working=f"shots {weapon.loaded} → {weapon.shots}")


def needs_drawing(play: Play[Sheet]) -> bool:
    weapon = play.actor.sheet.weapon
    return weapon is not None and weapon.sheathed


def needs_reloading(play: Play[Sheet]) -> bool:
    weapon = play.actor.sheet.weapon
    return weapon is not None and weapon.loaded < weapon.shots


def strip(who: Character) -> None:
    """B12: all that they carry goes on the loot pile."""
    if things := [thing for _, thing in GEAR.carried(who.sheet)]:
        who.change(weapon=None, armor=None, items=())
        GEAR.pile(who.play, *things)
        who.play.tell("B12", who, f" is stripped of {join_words(map(GEAR.name, things), 'and')}", tone="grave")


def describe(weapon: Weapon) -> str:
    facts = (
        weapon.damage,
        weapon.skill,
        "" if weapon.ability == "strength" else weapon.ability.title(),
        f"range {weapon.range}" if weapon.range > 1 else "",
        f"{weapon.loaded}/{weapon.shots} shots" if weapon.shots else "",
        *(f"needs {ability[:3].upper()} {least}" for ability, least in weapon.requires.items()),
        "sheathed" if weapon.sheathed else "",
    )
    return ", ".join(filter(None, facts))
