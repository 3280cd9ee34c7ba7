"""A line that has been read: who gives which command, and what it asks for."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from affray.fight.play import Play
from affray.language.intent import Intent, OwnWords
from affray.language.selectors import NOBODY, SELF, TARGET, Part, Selector
from affray.language.words import Words
from affray.ruleset.command import Command


class Line(Struct, frozen=True):
    """`str` writes it back, as text that reads as an equal line."""

    command: Command
    intent: Intent
    actor: Selector = NOBODY
    forced: bool = False
    secret: bool = False

    def __str__(self) -> str:
        prefixes = ("force" if self.forced else "", "secret" if self.secret else "", self.actor and f"{self.actor}:")
        return " ".join(filter(None, map(str, (*prefixes, self.command.verb, self.intent))))

    def run(self, play: Play[Any]) -> None:
        """Do what the line asks, as whoever is now acting. A rule set's own command must use all of its words too."""
        if self.command.read:
            self.command.run(play, self.intent)
        else:
            words = Words(str(self.intent), self.command.usage)
            self.command.run(play, words)
            words.finish()

    def parts(self) -> Iterator[Part]:
        """Yield each name and each group in the line."""
        for selector in (self.actor, *self.intent.selectors()):
            yield from selector.each_part()

    def with_selectors(self, change: Callable[[Selector], Selector]) -> "Line":
        fields = {key: change(one) for key, one in asdict(self.intent).items() if isinstance(one, Selector)}
        if isinstance(self.intent, OwnWords) and fields["named"] != self.intent.named and SELF in fields["named"].parts:
            # The rule set reads these words itself, and so must find the name that was written.
            fields = {}
        return replace(self, actor=change(self.actor), intent=replace(self.intent, **fields))

    def renamed(self, names: Mapping[str, str]) -> "Line":
        """Return the line with each of these old names replaced by its new one."""
        return self.with_selectors(lambda one: one.renamed(names))

    @property
    def whom(self) -> Selector:
        """Those whom the command acts on."""
        return next(iter(self.intent.selectors()), NOBODY)

    def helps(self, low_is_good: bool) -> bool:
        return self.command.does in ("heal", "restore") or self.intent.helps(low_is_good)

    def names(self, part: Part) -> bool:
        return part in self.parts()

    @property
    def takes_one_target(self) -> bool:
        """Whether `target` stands where only one combatant can, so that an effect plays the line once for each."""
        singles = [part for one in self.intent.selectors() if one.is_single for part in one.parts]
        centers = [part.center for part in self.parts() if part.center]
        actors = () if self.command.takes_group and not singles else self.actor.parts
        return TARGET in (*singles, *centers, *actors)
