"""What the autopilot asks of a rule set. Each answer is a command, as a person would type it, or nothing."""

from typing import Any, Generic, TypeVar, cast

from affray.base.text import quoted
from affray.fight.play import Fighter, Play

S = TypeVar("S")


class Tactics(Generic[S]):
    """These defaults serve any rule set whose first combat command takes a target."""

    summary = ""
    """For a forecast to state, after what is true of every rule set."""
    attacks_repeat = False
    """Whether only the dice and the two's sheets, states and conditions bear on an attack, and sheets can be hashed.

    A simulation then remembers what each attack did, and does the same when the same dice come up again.
    """

    def reach(self, me: Fighter[S]) -> int:
        return 1

    def health(self, who: Fighter[S]) -> int:
        return int(cast(Any, who.play.rules).draw_sheet(who.sheet, who.play.fight.house_rules).health)

    def pick(self, me: Fighter[S], near: list[Fighter[S]]) -> Fighter[S]:
        """Whoever would fall soonest."""
        return min(near, key=self.health)

    def attack(self, me: Fighter[S], target: Fighter[S]) -> str:
        verb = next((command.verb for command in cast(Any, me.play.rules).commands if command.step == "combat"), "")
        return verb and f"{verb} {named(target)}"

    def wakes(self, me: Fighter[S], fallen: Fighter[S]) -> float:
        """The chance that `rescue` would bring round an ally who is down."""
        return 0

    def rescue(self, me: Fighter[S], fallen: Fighter[S]) -> str:
        return f"aid {named(fallen)}"

    def wait(self, me: Fighter[S]) -> str:
        """The combat step, with nobody in reach."""
        return ""

    def prep(self, me: Fighter[S]) -> str:
        return ""

    def react(self, play: Play[S], heroes_too: bool) -> str:
        """What anyone does about the command just played."""
        return ""


def named(who: Fighter[Any]) -> str:
    name = who.name
    return f'"{name}"' if name.isascii() and '"' not in name else quoted(name)
