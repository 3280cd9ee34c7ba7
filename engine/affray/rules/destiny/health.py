"""Harm, healing, falling and flight (D5, D6, D9, D10)."""

from affray.fight.events import Tone
from affray.fight.state import State
from affray.rules.destiny.sheet import Character, Effect, Latest, Sheet, remember


def harm(who: Character, amount: int) -> Effect:
    """D5: health stops at 0, which is down. Only a further harm kills."""
    health, state = who.sheet.health, who.state
    if not amount:
        return Effect(who.id, 0, state, state)
    if state != "dead":
        if state == "down" or health == 0:
            _fall(who, "dead", "D5", " dies of a further harm")
        else:
            set_health(who, max(health - amount, 0), "D5", f" takes {amount} damage", amount)
    return Effect(who.id, health - who.sheet.health, state, who.state)


def heal(who: Character, amount: int) -> None:
    """D6: up to the maximum. Any healing wakes."""
    sheet = who.sheet
    healed = max(min(sheet.health + amount, sheet.max_health), sheet.health)
    set_health(who, healed, "D6", f" heals {healed - sheet.health}" if healed > sheet.health else " is unhurt")


def set_health(who: Character, health: int, rule: str, news: str, harm: int = 0) -> None:
    before = who.sheet
    who.change(health=health)
    if who.play.narrating:
        tone: Tone = "bad" if health < before.health else "good"
        who.play.tell(rule, who, news, working=f"health {before.health} → {health}", tone=tone, harm=harm)
    if health and who.state == "down":
        _wake(who)
    _feel(who, before)


def settle(who: Character, before: Sheet) -> None:
    if who.sheet.body < before.body and who.sheet.own_max_health != before.own_max_health:
        # Their old health was read as a tougher creature's; it is only more than the new Body allows.
        who.change(own_max_health=before.own_max_health)
    if who.sheet.health > who.sheet.max_health:
        who.change(health=who.sheet.max_health)
    _feel(who, before)


def _feel(who: Character, before: Sheet) -> None:
    """What follows from a change of health: flight, falling and waking."""
    sheet = who.sheet
    flew, flies = before.traits and before.can_fly, sheet.traits and sheet.can_fly
    if flew and not flies:
        who.play.tell("D10", who, " is grounded; any fall is the GM's to judge", tone="grave")
    elif flies and not flew:
        who.play.tell("D10", who, " can fly again", tone="good")
    if sheet.health == 0 and (who.state == "up" or (who.state == "out" and before.health)):
        _fall(who, "down", "D5", " falls unconscious")
    elif sheet.health and not before.health and who.state == "down":
        _wake(who)


def arrive(who: Character) -> None:
    if who.sheet.health == 0:
        who.become("down")
        who.play.tell("D5", who, " lies unconscious", tone="grave")
    settle(who, who.sheet)


def cannot_fly(who: Character) -> str:
    if who.sheet.can_fly or who.combatant.flies:
        return ""
    return f"{who.name} is under half health, and grounded" if who.sheet.has("winged") else f"{who.name} has no wings"


def damage(who: Character, amount: int) -> None:
    _remember_hazard(who, harm(who, amount))


def kill(who: Character) -> None:
    """D9: a lethal hazard."""
    state = who.state
    _fall(who, "dead", "D9", " is killed outright")
    _remember_hazard(who, Effect(who.id, 0, state, "dead"))


def rest(who: Character) -> None:
    if who.sheet.health < who.sheet.max_health or who.state == "down":
        heal(who, who.sheet.max_health)


def revive(who: Character) -> None:
    if who.sheet.health == 0:
        who.change(health=1)


def _remember_hazard(who: Character, effect: Effect) -> None:
    """One command can harm many, and each of them may answer it."""
    play = who.play
    earlier = () if play.fight.shared is play.before.shared else play.shared.latest.effects
    remember(play, Latest("hazard", effects=(*earlier, effect)))


def _fall(who: Character, state: State, rule: str, news: str) -> None:
    who.become(state)
    who.play.tell(rule, who, news, tone="grave")
    if who.sheet.destiny:
        # D7: a reminder, and never a question.
        left = f"{who.sheet.destiny} left"
        who.play.tell(
            "D7", who, " could spend Destiny on this", working=left, tone="note", secret=not who.combatant.hero
        )


def _wake(who: Character) -> None:
    who.become("up")
    who.play.tell("D6", who, " comes round", tone="good")
