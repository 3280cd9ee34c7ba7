"""Weapons made ready, and things changing hands, all as prep (B9, B12)."""

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import listing
from affray.fight.play import Play
from affray.rules.bs.sheet import Armor, Character, Sheet, Thing, Weapon
from affray.ruleset.gear import Gear
from affray.ruleset.words import Words


def unusable(sheet: Sheet, weapon: Weapon) -> str:
    """B9: why they cannot attack with it, and the mend."""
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


class BSGear(Gear[Sheet, Thing]):
    rule = "B12"

    def carried(self, sheet: Sheet) -> list[tuple[str, Thing]]:
        worn: list[tuple[str, Thing]] = [(_slot(thing), thing) for thing in (sheet.weapon, sheet.armor) if thing]
        return worn + [("", item) for item in sheet.items]

    def remove(self, owner: Character, thing: Thing) -> None:
        if isinstance(thing, str):
            items = list(owner.sheet.items)
            items.remove(thing)
            owner.change(items=tuple(items))
        else:
            owner.change(**{_slot(thing): None})

    def receive(self, owner: Character, thing: Thing) -> Thing | None:
        if isinstance(thing, str):
            owner.change(items=(*owner.sheet.items, thing))
            return None
        displaced = owner.sheet.weapon if isinstance(thing, Weapon) else owner.sheet.armor
        owner.change(**{_slot(thing): thing})
        return displaced


GEAR = BSGear()


def strip(who: Character) -> None:
    """B12."""
    if things := [thing for _, thing in GEAR.carried(who.sheet)]:
        who.change(weapon=None, armor=None, items=())
        GEAR.pile(who.play, *things)
        who.play.tell("B12", who, f" is stripped of {listing(map(GEAR.name, things), 'and')}", tone="grave")


def describe(thing: Thing) -> str:
    if isinstance(thing, str):
        return ""
    if isinstance(thing, Armor):
        return f"soak {thing.soak}"
    facts = [thing.damage, thing.skill, "" if thing.ability == "strength" else thing.ability.title()]
    facts += [f"range {thing.range}"] * (thing.range > 1) + [f"{thing.loaded}/{thing.shots} shots"] * bool(thing.shots)
    facts += [f"needs {ability[:3].upper()} {least}" for ability, least in thing.requires.items()]
    return ", ".join(filter(None, (*facts, "sheathed" * thing.sheathed)))


def _slot(thing: Weapon | Armor) -> str:
    return "weapon" if isinstance(thing, Weapon) else "armor"
