"""Harm, hazards and flight (D5, D6, D9, D10)."""

from affray.rules.destiny.latest import Effect, Latest, remember
from affray.rules.destiny.sheet import Character, Sheet
from affray.ruleset import Health, State, harm, kill


class DestinyHealth(Health[Sheet]):
    """D5: health stops at 0, which is down, and only a further harm kills. D6: any healing wakes."""

    field, max_field, label = "health", "max_health", "health"
    harm_rule, fall_rule, heal_rule = "D5", "D5", "D6"
    further_harm_kills = True

    def after_change(self, who: Character, before: Sheet, was: State) -> None:
        if before.can_fly and not who.sheet.can_fly:
            who.play.tell("D10", who, " is grounded; any fall is the GM's to judge", tone="grave")
        elif who.sheet.can_fly and not before.can_fly:
            who.play.tell("D10", who, " can fly again", tone="good")
        if who.sheet.destiny and who.state != was and who.state in ("down", "dead"):
            # D7: this is a reminder, and never a question.
            left = f"{who.sheet.destiny} left"
            who.play.tell("D7", who, " could spend Destiny on this", working=left, tone="note", secret=not who.is_hero)


HEALTH = DestinyHealth()


def hurt(who: Character, amount: int, source: Character | None = None) -> Effect:
    health, state = who.sheet.health, who.state
    harm(who, amount, source)
    return Effect(who.id, health - who.sheet.health, state, who.state)


def hazard(who: Character, amount: int) -> None:
    _remember_hazard(who, hurt(who, amount))


def lethal_hazard(who: Character) -> None:
    state = who.state
    kill(who, "D9", who, " is killed outright")
    _remember_hazard(who, Effect(who.id, 0, state, "dead"))


def _remember_hazard(who: Character, effect: Effect) -> None:
    """D9: one command can harm many, and each of them may answer it."""
    earlier = who.play.shared.latest.effects if who.play.has_shared and not who.play.in_effect else ()
    remember(who.play, Latest("hazard", effects=(*earlier, effect)))


def settle(who: Character, before: Sheet) -> None:
    if who.sheet.body < before.body and who.sheet.own_max_health != before.own_max_health:
        # Their old health was read as a tougher creature's; it is only more than the new Body allows.
        who.change(own_max_health=before.own_max_health)
    if who.sheet.health > who.sheet.max_health:
        who.change(health=who.sheet.max_health)
    HEALTH.settle(who, before)


def cannot_fly(who: Character) -> str:
    if who.sheet.can_fly or who.combatant.flies:
        return ""
    return f"{who.name} is under half health, and grounded" if who.sheet.has("winged") else f"{who.name} has no wings"
