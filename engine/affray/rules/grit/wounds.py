"""Wounds, falling and recovery (G12 to G14)."""

from msgspec.structs import replace

from affray.rules.grit.sheet import STATS, Character, Sheet
from affray.ruleset import Harm, Health, State


class Wounds(Health[Sheet]):
    """Health is the number of classes by which GRIT is better than d10."""

    label = "GRIT"
    harm_rule, fall_rule, heal_rule = "G12", "G13", "G14"
    further_harm_kills = True

    def points(self, sheet: Sheet) -> int:
        return (10 - sheet.grit) // 2

    def maximum(self, sheet: Sheet) -> int:
        return (10 - sheet.rested.grit) // 2

    def store(self, who: Character, points: int) -> None:
        who.change(grit=10 - 2 * points)

    def take(self, harm: Harm[Sheet]) -> int:
        """Wounds come one at a time, so that one can knock someone out and the next can kill them."""
        take_one, wound = super().take, replace(harm, amount=1)
        return sum(take_one(wound) for _ in range(harm.amount) if harm.target.state != "dead")

    def other_harm(self, before: Sheet, after: Sheet) -> int:
        """A shifted wound makes another stat a class worse."""
        return sum(max(after.die(stat) - before.die(stat), 0) // 2 for stat in STATS if stat != "grit")

    def state_at_zero(self, who: Character) -> State:
        return "dead" if who.play.house_rule("perish") == "dead" else "down"

    def working(self, before: Sheet, after: Sheet) -> str:
        changed = (stat for stat in STATS if before.die(stat) != after.die(stat))
        return ", ".join(f"{stat.upper()} d{before.die(stat)} → d{after.die(stat)}" for stat in changed)

    def harm_news(self, harm: Harm[Sheet]) -> str:
        return " is wounded" if harm.target.sheet.grit < 10 else ""

    def heal_news(self, who: Character, before: Sheet) -> str:
        if who.state == "down":
            return ""
        return " recovers" if who.sheet.grit != before.grit else " has no wound to heal"


WOUNDS = Wounds()


def rest(who: Character) -> None:
    """G14: every stat returns to its starting die. Gear stays as it is."""
    before = who.sheet
    if worn := before.worn_stats():
        who.change(**{stat: before.rested.die(stat) for stat in worn})
    if who.state == "down":
        WOUNDS.wake(who, WOUNDS.working(before, who.sheet))
    elif worn:
        who.play.tell("G14", who, " is rested", working=WOUNDS.working(before, who.sheet), tone="good")
