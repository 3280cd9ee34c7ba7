"""What the autopilot asks of a rule set: what a sheet offers. The engine weighs each offer by trying it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from msgspec import Struct

from affray.base.text import quoted
from affray.fight.effect import EffectStep
from affray.fight.play import Fighter, Play
from affray.ruleset.action import FirstAid
from affray.ruleset.attack import Attack

S = TypeVar("S")


class Deed(Struct, frozen=True, cache_hash=True):
    """Something that a combatant can do now. Its command is `verb`, then the target's name, and then `words`."""

    verb: str
    words: str = ""
    aim: Literal["enemy", "ally", "fallen", "self"] = "enemy"
    """`ally` includes themselves and the fallen. The command of a deed for `self` names nobody."""
    reach: int | None = 1
    """With None, the reach is found by trying it."""
    step: EffectStep = "combat"
    gives: str = ""
    """The condition that the target gains if it works, as a command would give it."""
    uses: str = ""
    """Its name among the sheet's `offers`."""
    is_scarce: bool = False
    """It spends something that lasts beyond the fight, so it is kept for a fight that is in doubt."""
    is_plain: bool = False
    """A careless hero makes this attack too, even though it `uses` something."""

    def line(self, target: Fighter[Any]) -> str:
        start = self.verb if self.aim == "self" else f"{self.verb} {named(target)}"
        return f"{start} {self.words}" if self.words else start


class Judge(Protocol):
    """The autopilot's valuation, from one combatant's side. The figures mean something only beside each other."""

    def harm(self, who: Fighter[Any], amount: float, /) -> float:
        """Return what this much harm would cost their side."""

    def usual_blow(self, who: Fighter[Any], /) -> float:
        """Return the harm that an enemy's hit does to an ally, on average."""

    @property
    def is_in_doubt(self) -> bool: ...


class Tactics(Generic[S]):
    """These defaults serve any rule set whose combat commands take a target."""

    def first(self, me: Fighter[S], /) -> str:
        """Return a command that is always worth giving before anything else, such as getting up."""
        return ""

    def deeds(self, me: Fighter[S]) -> Iterable[Deed]:
        """Return all that they can do, the plainest first. It may depend only on their sheet and conditions."""
        for command in cast(Any, me.play.rules).commands:
            if isinstance(command.run, Attack):
                yield Deed(command.verb, reach=command.run.reach(me))
            elif isinstance(command.run, FirstAid):
                yield Deed(command.verb, aim="fallen", reach=None)
            elif command.step == "combat":
                yield Deed(command.verb, reach=None)

    def spare_health(self, who: Fighter[S]) -> float:
        """Return the harm that they can put on something other than their health."""
        return 0

    def is_worth_tending(self, fallen: Fighter[S]) -> bool:
        return True

    def is_dying(self, fallen: Fighter[S]) -> bool:
        """Return whether they are likely to die without first aid, even if it would not wake them."""
        return False

    def react(self, play: Play[S], heroes_too: bool, judge: Callable[[Fighter[S]], Judge | None]) -> str:
        """Return what anyone does about a command that changed the shared state. A careless hero has no `Judge`."""
        return ""

    def offers(self, who: Fighter[S]) -> Mapping[str, int]:
        """Return how much is left of each thing that they may choose to use. A forecast names those never used."""
        return {}

    def remarks(self, who: Fighter[S]) -> Iterable[str]:
        """Return the sentences that a forecast should add about how this combatant is played."""
        return ()


def named(who: Fighter[Any]) -> str:
    """Return their name as a command should give it."""
    name = who.name_in_commands
    return f'"{name}"' if name.isascii() and '"' not in name else quoted(name)
