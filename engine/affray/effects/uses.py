"""E3: counting the uses of a special, recharging it, and renewing it with rest."""

from typing import Any

from msgspec.structs import replace

from affray.fight.effect import Effect, Item
from affray.fight.events import EffectUsed
from affray.fight.items import count_in, without
from affray.fight.play import Fighter


def spend(bearer: Fighter[Any], effect: Effect) -> Effect:
    """Count one use, and return the special as that leaves it. An item with no limit of its own is used up."""
    if effect.uses is not None or effect.recharge is not None:
        used = effect.used + (effect.uses is not None)
        return _store(bearer, effect, replace(effect, used=used, is_charged=effect.recharge is None))
    if effect.when == "use" and (item := item_with(bearer, effect)):
        bearer.update(items=without(bearer.combatant.items, item, min(count_in(item), 1)))
    return effect


def item_with(bearer: Fighter[Any], effect: Effect) -> Item | None:
    return next((item for item in bearer.combatant.items if item.special is effect), None)


def recharge(bearer: Fighter[Any]) -> None:
    """Roll for each special that is spent. Only a hero's own player may know of the roll."""
    play = bearer.play
    for effect in bearer.combatant.effects:
        if effect.is_charged or effect.recharge is None or not replace(effect, is_charged=True).is_ready:
            continue
        secret = effect.secret or not bearer.is_hero
        with play.within(asking=replace(play.context.asking, secret=secret)):
            title = f"{bearer.name} rolls to recharge {effect.name}, needing {effect.recharge} or more"
            (face,) = bearer.roll("E3", title, 6)
        is_ready, working = face >= effect.recharge, f"d6 ({face}) against {effect.recharge}"
        news = "recharges" if is_ready else "does not recharge"
        play.tell("E3", bearer, f"'s {effect.name} {news}", working=working, tone="note", secret=secret)
        if is_ready:
            _store(bearer, effect, replace(effect, is_charged=True))


def renew(bearer: Fighter[Any]) -> None:
    for effect in bearer.combatant.effects:
        if effect.used or not effect.is_charged:
            _store(bearer, effect, replace(effect, used=0, is_charged=True))
            secret = effect.secret or not bearer.is_hero
            bearer.play.tell("E3", bearer, f" can use {effect.name} again", tone="good", secret=secret)


def _store(bearer: Fighter[Any], old: Effect, new: Effect) -> Effect:
    one = bearer.combatant
    if old in one.specials:
        bearer.play.emit(EffectUsed(one.specials.index(old), bearer.id, new.used, new.is_charged))
    elif item := item_with(bearer, old):
        place = one.items.index(item)
        bearer.update(items=(*one.items[:place], replace(item, special=new), *one.items[place + 1 :]))
    return new
