"""What a forecast counts."""

from collections import Counter

from msgspec import Struct, field

FIGHTS_TO_COMPARE = 100_000


class Tally(Struct):
    """It does not depend on which worker played which fight."""

    fights: int = 0
    attacks: int = 0
    wipeouts: int = 0
    """The draws in which nobody was left standing."""
    wins: Counter[str] = field(default_factory=Counter)
    standing: Counter[str] = field(default_factory=Counter)
    """By side, how many were still up, summed over its wins."""
    rounds: Counter[int] = field(default_factory=Counter)
    """The round in which each won fight ended."""
    drops: Counter[int] = field(default_factory=Counter)
    deaths: Counter[int] = field(default_factory=Counter)
    cleared: Counter[int] = field(default_factory=Counter)
    """In a campaign, how often the party won each fight, by the fight's place from 0."""
    survivors: Counter[int] = field(default_factory=Counter)
    """The same, for how many heroes were alive after it, summed over those wins."""
    used: set[tuple[int, str]] = field(default_factory=set)
    """The id of each who ever used something from their sheet, with its name."""
    won: int = 0
    """A bit for each of the first fights, which is set if the heroes' side won. Two runs are compared by these."""
    falls: Counter[str] = field(default_factory=Counter)
    """In a dungeon, how often the party fell in each place."""
    standing_ends: int = 0
    """How many fights ended with some of the party up."""
    left_over: Counter[int] = field(default_factory=Counter)
    """How often each foe was still up, and out of the party's reach, at the end of those."""

    @property
    def draws(self) -> int:
        return self.fights - self.wins.total()

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.attacks += other.attacks
        self.wipeouts += other.wipeouts
        self.won |= other.won
        self.standing_ends += other.standing_ends
        for name in self.__struct_fields__:
            if isinstance(counts := getattr(self, name), Counter | set):
                counts.update(getattr(other, name))
