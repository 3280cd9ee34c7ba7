"""Weapons made ready, and things changing hands, all as prep (B9, B12)."""

from collections.abc import Sequence

from msgspec.structs import replace

from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.play import Play
from affray.fight.questions import Option
from affray.rules.bs.sheet import Armor, Character, Loot, Sheet, Thing, Weapon, name_of
from affray.text import listing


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


def strip(who: Character) -> None:
    """B12."""
    if things := _carried(who):
        who.change(weapon=None, armor=None, items=())
        _pile(who.play, *things)
        who.play.tell("B12", who, f" is stripped of {listing(map(name_of, things), 'and')}", tone="grave")


def loot(play: Play[Sheet], words: Words) -> None:
    who, things = play.actor, list(play.shared.things)
    if not things:
        raise Refused("The loot pile is empty")
    if words:
        thing = _named(things, words, "in the loot pile")
    else:
        unlike = {name_of(thing): thing for thing in reversed(things)}
        options = (
            Option(f"take {name}", thing, name, str(place) if place < 10 else "", describe(thing), aliases=(name,))
            for place, (name, thing) in enumerate(reversed(unlike.items()), 1)
        )
        thing = who.choose("B12", f"What does {who.name} take?", options)
    things.remove(thing)
    play.share(Loot(tuple(things)))
    play.tell("B12", who, f" takes {name_of(thing)} from the loot")
    _receive(who, thing)


def drop(play: Play[Sheet], words: Words) -> None:
    thing = _part_with(play.actor, words)
    _pile(play, thing)
    play.tell("B12", play.actor, f" drops {name_of(thing)}")


def give(play: Play[Sheet], words: Words) -> None:
    receiver = words.fighter(play)
    thing = _part_with(play.actor, words)
    play.tell("B12", play.actor, f" gives {name_of(thing)} to ", receiver)
    _receive(receiver, thing)


def take(play: Play[Sheet], words: Words) -> None:
    owner = words.fighter(play)
    play.require(owner.state != "up" or owner.is_ally_of(play.actor), f"{owner.name} is up, and will not part with it")
    thing = _part_with(owner, words)
    play.tell("B12", play.actor, f" takes {name_of(thing)} from ", owner)
    _receive(play.actor, thing)


def describe(thing: Thing) -> str:
    if isinstance(thing, str):
        return ""
    if isinstance(thing, Armor):
        return f"soak {thing.soak}"
    facts = [thing.damage, thing.skill, "" if thing.ability == "strength" else thing.ability.title()]
    facts += [f"range {thing.range}"] * (thing.range > 1) + [f"{thing.loaded}/{thing.shots} shots"] * bool(thing.shots)
    facts += [f"needs {ability[:3].upper()} {least}" for ability, least in thing.requires.items()]
    return ", ".join(filter(None, (*facts, "sheathed" * thing.sheathed)))


def _carried(who: Character) -> list[Thing]:
    sheet = who.sheet
    return [thing for thing in (sheet.weapon, sheet.armor, *sheet.items) if thing]


def _named(things: Sequence[Thing], words: Words, where: str) -> Thing:
    by_word = {type(thing).__name__.lower(): thing for thing in reversed(things) if not isinstance(thing, str)}
    by_name = by_word | {name_of(thing): thing for thing in reversed(things)}
    thing = by_name[words.choice(f"something {where}", by_name)]
    words.finish()
    return thing


def _part_with(owner: Character, words: Words) -> Thing:
    if not _carried(owner):
        raise Refused(f"{owner.name} carries nothing")
    thing = _named(_carried(owner), words, f"that {owner.name} carries")
    if isinstance(thing, str):
        items = list(owner.sheet.items)
        items.remove(thing)
        owner.change(items=tuple(items))
    else:
        owner.change(**{_slot(thing): None})
    return thing


def _receive(who: Character, thing: Thing) -> None:
    """A weapon or armor takes the place of their own, which goes on the pile."""
    if isinstance(thing, str):
        who.change(items=(*who.sheet.items, thing))
        return
    if old := getattr(who.sheet, _slot(thing)):
        _pile(who.play, old)
        who.play.tell("B12", who, f" drops {old.name}")
    who.change(**{_slot(thing): thing})


def _slot(thing: Weapon | Armor) -> str:
    return "weapon" if isinstance(thing, Weapon) else "armor"


def _pile(play: Play[Sheet], *things: Thing) -> None:
    play.share(Loot((*play.shared.things, *things)))
