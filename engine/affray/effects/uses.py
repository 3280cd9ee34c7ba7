"""E3, X4: paying for a special, recharging it, and renewing it with rest."""

from typing import Any

from msgspec.structs import replace

from affray.fight.effect import Effect, Item, Offering
from affray.fight.effect_text import status_of
from affray.fight.events import EffectUsed
from affray.fight.items import count_in, without
from affray.fight.play import Fighter
from affray.fight.ties import let_go


def spend(bearer: Fighter[Any], effect: Effect) -> Effect:
    """Count one use, and return the special as that leaves it. An item with no limit of its own is used up."""
    if effect.step == "reaction":
        spend_reaction(bearer)
    if effect.cost:
        pools = bearer.combatant.pools
        paid = (replace(one, left=max(one.left - effect.cost, 0)) if one.name == effect.pool else one for one in pools)
        bearer.update(pools=tuple(paid))
    if effect.sustained:
        if bearer.combatant.sustains:
            let_go(bearer)
        bearer.update(sustains=effect.name)
    if effect.uses is not None or effect.recharge is not None:
        used = effect.used + (effect.uses is not None)
        return _store(bearer, effect, replace(effect, used=used, is_charged=effect.recharge is None))
    if effect.when == "use" and (item := item_with(bearer, effect)):
        bearer.update(items=without(bearer.combatant.items, item, min(count_in(item), 1)))
    return effect


def spend_and_describe(bearer: Fighter[Any], effect: Effect) -> str:
    """Return what is left after it, for the log."""
    had, spent = bearer.combatant.left_in(effect.pool), spend(bearer, effect)
    if not bearer.play.narrating:
        return ""
    paid = f"{effect.pool} {had} → {bearer.combatant.left_in(effect.pool)}" if effect.cost else ""
    return ", ".join(filter(None, (paid, status_of(replace(spent, cost=0)))))


def spend_reaction(who: Fighter[Any]) -> None:
    """With no turns, there would be no turn to bring it back."""
    if who.play.fight.has_turns and not who.play.fight.ended:
        who.update(has_reacted=True)


def set_offer(bearer: Fighter[Any], name: str, offer: Offering) -> None:
    def changed(effect: Effect) -> Effect:
        return replace(effect, offer=offer) if effect.name == name else effect

    one = bearer.combatant
    items = tuple(replace(item, special=item.special and changed(item.special)) for item in one.items)
    bearer.update(**{"items": items} if items != one.items else {"specials": tuple(map(changed, one.specials))})


def item_with(bearer: Fighter[Any], effect: Effect) -> Item | None:
    return next((item for item in bearer.combatant.items if item.special is effect), None)


def recharge(bearer: Fighter[Any]) -> None:
    """Roll for each special that is spent. Only a hero's own player may know of the roll."""
    play = bearer.play
    spent = (one for one in bearer.combatant.effects if not one.is_charged and replace(one, is_charged=True).is_ready)
    for effect in {one.shares or id(one): one for one in spent}.values():
        if effect.recharge is None or effect.recharge == 1:
            _store(bearer, effect, replace(effect, is_charged=True))
            continue
        name = effect.shares or effect.name
        secret = effect.secret or not bearer.is_hero
        with play.within(asking=replace(play.context.asking, secret=secret)):
            title = f"{bearer.name} rolls to recharge {name}, needing {effect.recharge} or more"
            (face,) = bearer.roll("E3", title, 6)
        is_ready, working = face >= effect.recharge, f"d6 ({face}) against {effect.recharge}"
        news = "recharges" if is_ready else "does not recharge"
        play.tell("E3", bearer, f"'s {name} {news}", working=working, tone="note", secret=secret)
        if is_ready:
            _store(bearer, effect, replace(effect, is_charged=True))


def renew(bearer: Fighter[Any]) -> None:
    if spent := [f"{one.name} {one.left} → {one.most}" for one in bearer.combatant.pools if one.left < one.most]:
        bearer.update(pools=tuple(replace(one, left=one.most) for one in bearer.combatant.pools))
        bearer.play.tell(
            "X4", bearer, "'s pools refill", working=", ".join(spent), tone="good", secret=not bearer.is_hero
        )
    for effect in bearer.combatant.effects:
        if effect.used or not effect.is_charged:
            _store(bearer, effect, replace(effect, used=0, is_charged=True))
            secret = effect.secret or not bearer.is_hero
            bearer.play.tell("E3", bearer, f" can use {effect.name} again", tone="good", secret=secret)


def _store(bearer: Fighter[Any], old: Effect, new: Effect) -> Effect:
    one = bearer.combatant
    if old in one.specials:
        for place, other in enumerate(one.specials):
            if other == old or (old.shares and other.shares == old.shares):
                bearer.play.emit(EffectUsed(place, bearer.id, new.used, new.is_charged))
    elif item := item_with(bearer, old):
        place = one.items.index(item)
        bearer.update(items=(*one.items[:place], replace(item, special=new), *one.items[place + 1 :]))
    return new
