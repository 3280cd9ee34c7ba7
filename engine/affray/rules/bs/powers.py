"""B13: powers, each with its own mana gauge."""

from functools import partial

from msgspec.structs import replace

from affray.rules.bs import rolls
from affray.rules.bs.combat import deal_damage, deal_healing, defense
from affray.rules.bs.luck import destination, move_blind
from affray.rules.bs.rolls import Outcome, ability_roll
from affray.rules.bs.sheet import MORTAL_SOUL, Character, Power, Sheet
from affray.ruleset import Option, Play, Refused, Words, conditions, finish_off, pick_target, rest_as_text, turns
from affray.ruleset.odds import Odds, odds_of

_UNOPPOSED = Outcome(0, "")


def use(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    if not who.sheet.powers:
        raise Refused(f"{who.name} has no powers")
    require_mana(who)
    name = words.choice(f"a power of {who.name}'s", who.sheet.powers) if words else _ask_power(who)
    power, left = who.sheet.powers[name], who.sheet.gauges.get(name, 0)
    if power.step != "free":
        turns.use_step(play, power.step)
    play.require(left >= power.cost, f"{name.capitalize()} costs {power.cost} mana, and its gauge has {left}")
    target = None
    if power.damage or power.heal or power.status:

        def odds(one: Character) -> Odds:
            return odds_of(play, partial(cast, who, name, one, None, ""))

        helping = not _is_hostile(who, power)
        target = pick_target(
            who, words, "B13", f"use {name} on", helping=helping, reach=power.range, odds=None if power.move else odds
        )
    to = destination(who, power.move, words, power.range) if power.move else None
    note = rest_as_text(play, words, "the note", keywords=who.sheet.powers)

    who.change(gauges={**who.sheet.gauges, name: max(left - power.cost, 0)})
    said = (" on ", target) if target else ()
    aside = f" ({note})" if note and power.move in (None, "sighted") else ""
    play.tell("B13", who, f" uses {name}", *said, aside, working=f"mana {left} → {who.sheet.gauges[name]}")
    cast(who, name, target, to, note)
    settle(who)


def cast(who: Character, name: str, target: Character | None, to: str | None, note: str) -> None:
    power = who.sheet.powers[name]
    outcome = _attempt(who, name, power, target)
    who.play.score(outcome is not None)
    if outcome:
        _take_effect(who, power, target, outcome, to, note)


def _attempt(who: Character, name: str, power: Power, target: Character | None) -> Outcome | None:
    """Roll for a power. Harm, or a status on an enemy, is a contest. Anything else rolls only if it has a DC."""
    harms = target and (power.damage or (power.status and not target.is_ally_of(who)))
    if target and harms and target.state in ("down", "dead"):
        # B11: the unconscious oppose nothing, so the power needs no dice.
        return _UNOPPOSED
    opposed = target and harms and target.state == "up"
    distance = "ranged" if power.range > 1 else "melee"
    roll = ability_roll(
        who, power.ability, "power", *(("attack", distance) if opposed else ()), bonus=[(power.rank, name)]
    )
    if target and opposed and target.id != who.id:
        return rolls.contest(who, "B13", [f" aims {name}"], roll, target, defense(target, distance))
    if power.dc is None:
        return _UNOPPOSED
    outcome = rolls.check(who, "B13", [f" works {name}"], rolls.with_feats(who, roll, name), power.dc)
    return outcome if outcome.beats(power.dc) else None


def _take_effect(
    who: Character, power: Power, target: Character | None, outcome: Outcome, to: str | None, note: str
) -> None:
    if target and power.damage and target.state in ("down", "dead"):
        finish_off(who, target, "B11")
    elif target and power.damage:
        who.play.score(True, deal_damage(who, target, power.damage, outcome), "damage")
    if target and power.heal:
        # A power that also does damage drains its target, and heals its user.
        healed = deal_healing(who, who if power.damage else target, power.heal, "B13")
        if not power.damage:
            who.play.score(True, healed, "healing")
    if target and power.status and target.state != "dead":
        conditions.give(target, conditions.read(power.status, who, target), "B13")
    if power.move == "sighted":
        if to:
            who.update(at=to)
        who.play.tell("B13", who, f" moves to {to}" if to else " moves")
    elif power.move:
        move_blind(who, power.move, to, note)


def require_mana(who: Character) -> None:
    who.play.require(not conditions.find(who, MORTAL_SOUL), f"{who.name} has a Mortal Soul, which blocks mana")


def rest(who: Character) -> None:
    full = dict.fromkeys(who.sheet.powers, who.sheet.mana)
    if full != who.sheet.gauges:
        who.change(gauges=full)
        who.play.tell("B13", who, " regains all mana", tone="good")
        settle(who)


def settle(who: Character) -> None:
    """A low-mana status holds exactly while some gauge that names it is under its threshold."""
    sheet = who.sheet
    lows = [
        (replace(conditions.read(power.low.status, who, who), until=None), sheet.gauges.get(name, 0) < power.low.under)
        for name, power in sheet.powers.items()
        if power.low
    ]
    due = {status.name for status, is_low in lows if is_low}
    for status, is_low in lows:
        held = conditions.find(who, status.name)
        if is_low and not held:
            conditions.give(who, status, "B13")
        elif held and status.name not in due:
            conditions.end(who, held, "B13")


def describe(power: Power) -> str:
    facts = [power.damage and f"{power.damage} damage", power.heal and f"heals {power.heal}"]
    facts += [power.status, power.move or "", "" if power.dc is None else f"DC {power.dc}"]
    return ", ".join(filter(None, (*facts, "" if power.step == "combat" else f"as {power.step}")))


def _is_hostile(who: Character, power: Power) -> bool:
    """Return whether the power is meant for enemies, which only decides who is listed first."""
    hinders = power.status and any(one.amount < 0 for one in conditions.read(power.status, who, who).modifiers)
    return bool(power.damage or hinders)


def _ask_power(who: Character) -> str:
    options, usable = [], []
    for place, (name, power) in enumerate(who.sheet.powers.items(), 1):
        left, key = who.sheet.gauges.get(name, 0), str(place) if place < 10 else ""
        detail = ", ".join(filter(None, (f"mana {left} → {max(left - power.cost, 0)}", describe(power))))
        if left < power.cost:
            warning = "not enough mana"
        elif power.step != "free" and not turns.is_open(who.play, power.step):
            warning = f"the {power.step} step is over"
        else:
            warning = power.low.status if power.low and left >= power.low.under > left - power.cost else ""
            usable.append(f"use {name}")
        options.append(Option(f"use {name}", name, name.capitalize(), key, detail, warning, aliases=(name,)))
    if not usable:
        who.play.require(False, f"{who.name} has no power with both the mana and the step left")
    return who.choose("B13", f"Which power does {who.name} use?", options, usable[0] if usable else "")
