"""B13: powers, each with its own mana gauge."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from affray.rules.bs import rolls
from affray.rules.bs.combat import deal_damage, deal_healing, defense
from affray.rules.bs.luck import destination, move_blind
from affray.rules.bs.rolls import Outcome, ability_roll
from affray.rules.bs.sheet import MORTAL_SOUL, Character, Power, Sheet
from affray.ruleset import Special, Words, conditions, finish_off, pick_target, rest_as_text, squares
from affray.ruleset.odds import Odds, odds_of

_UNOPPOSED = Outcome(0, "")


def specials_of(who: Character) -> list[Special[Sheet]]:
    return [PowerInUse(name, power) for name, power in who.sheet.powers.items()]


class PowerInUse(Special[Sheet]):
    rule, noun = "B13", "power"

    def __init__(self, name: str, power: Power) -> None:
        self.name, self.step, self._power = name, power.step, power
        self._to: str | None = None
        self._note = ""

    def describe(self, who: Character) -> str:
        left = who.sheet.gauges.get(self.name, 0)
        return ", ".join(filter(None, (f"mana {left} → {max(left - self._power.cost, 0)}", describe(self._power))))

    def problem(self, who: Character) -> str:
        if conditions.find(who, MORTAL_SOUL):
            return f"{who.name} has a Mortal Soul, which blocks mana"
        left, cost = who.sheet.gauges.get(self.name, 0), self._power.cost
        return f"{self.name.capitalize()} costs {cost} mana, and its gauge has {left}" if left < cost else ""

    def caution(self, who: Character) -> str:
        left, cost, low = who.sheet.gauges.get(self.name, 0), self._power.cost, self._power.low
        if self.problem(who):
            return "not enough mana" if left < cost else MORTAL_SOUL
        return low.status if low and left >= low.under > left - cost else ""

    def odds(self, who: Character) -> Odds:
        enemies = (one for one in who.play.everyone() if one.state == "up" and not one.is_ally_of(who))
        target = next((one for one in enemies if not squares.out_of_reach(who, one, self._power.range)), None)
        is_aimed = _is_hostile(who, self._power) and not self._power.move
        return self._odds_against(who, target) if target and is_aimed else Odds(None)

    def _odds_against(self, who: Character, target: Character) -> Odds:
        return odds_of(who.play, partial(cast, who, self.name, target, None, ""))

    def aim(self, who: Character, words: Words) -> Sequence[Character]:
        power, targets = self._power, []
        if power.damage or power.heal or power.status:
            helping, odds = not _is_hostile(who, power), None if power.move else partial(self._odds_against, who)
            verb = f"use {self.name} on"
            targets.append(pick_target(who, words, "B13", verb, helping=helping, reach=power.range, odds=odds))
        self._to = destination(who, power.move, words, power.range) if power.move else None
        self._note = rest_as_text(who.play, words, "the note", keywords=who.sheet.powers)
        return targets

    def pay(self, who: Character, targets: Sequence[Character]) -> None:
        name, left = self.name, who.sheet.gauges.get(self.name, 0)
        who.change(gauges={**who.sheet.gauges, name: max(left - self._power.cost, 0)})
        said = (" on ", targets) if targets else ()
        aside = f" ({self._note})" if self._note and self._power.move in (None, "sighted") else ""
        who.play.tell("B13", who, f" uses {name}", *said, aside, working=f"mana {left} → {who.sheet.gauges[name]}")

    def resolve(self, who: Character, targets: Sequence[Character]) -> None:
        cast(who, self.name, targets[0] if targets else None, self._to, self._note)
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
