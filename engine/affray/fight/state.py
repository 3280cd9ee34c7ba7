"""A fight at one moment. All of it is frozen, so history keeps old moments by keeping references.

None of it can form a cycle, so the garbage collector is spared the commonest Structs.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

State = Literal["up", "down", "dead", "out"]
Step = Literal["move", "combat", "prep", "done"]
STATES: tuple[State, ...] = get_args(State)
STEPS: tuple[Step, ...] = get_args(Step)
Edge = Literal["start", "end"]
Setting = str | int | bool
HouseRules = dict[str, Setting]


class Modifier(Struct, frozen=True, omit_defaults=True):
    amount: int
    rolls: tuple[str, ...] = ()
    """The kinds of roll that it applies to. With none, it applies to all."""
    word: str = ""
    """One of the rule set's `modifier_words`, such as `advantage`, which it has instead of an amount."""


class Until(Struct, frozen=True, omit_defaults=True):
    """An edge of someone's place in a round. With no `who`, the end of that round."""

    round: int
    who: int | None = None
    edge: Edge = "end"
    counted: bool = False
    """It was given in rounds, and is shown so."""
    last_turn: int | None = None
    """T11: the round of the bearer's last turn that it covers. It is noted before a hold or a new order."""


class Condition(Struct, frozen=True, omit_defaults=True):
    name: str
    modifiers: tuple[Modifier, ...] = ()
    until: Until | None = None
    while_up: bool = False
    quiet: bool = False
    """A lasting trait, which is shown on the sheet but not in the order."""


class Combatant(Struct, frozen=True, gc=False, omit_defaults=True):
    name: str
    side: str
    sheet: Any
    """The rule set's own Struct."""
    kind: str = ""
    """The name without its number, shared by `Bandit 1` and `Bandit 2`."""
    hero: bool = False
    hidden: bool = False
    notes: str = ""
    at: Annotated[str, Meta(pattern="^[a-z]{1,2}[1-9][0-9]{0,2}$")] | None = None
    state: State = "up"
    reason: str = ""
    """Why they are `out`."""
    initiative: tuple[int, ...] = ()
    """Sorts low to high. Kept so that a late arrival can be placed by the same rule."""
    conditions: tuple[Condition, ...] = ()
    speed: int = 7
    """Their run, in squares."""
    flies: bool = False
    together: bool = False
    """Those of this kind who arrive together roll once for their place."""
    auto: bool = False
    """The app rolls their dice, and answers what is done to them."""
    holding: bool = False


class Encounter(Struct, frozen=True):
    """An encounter file, with includes, counts and defaults resolved."""

    title: str
    rules: str
    notes: str
    house_rules: HouseRules
    combatants: tuple[Combatant, ...]
    map: tuple[str, ...] = ()


class Fight(Struct, frozen=True, gc=False):
    """A combatant's id is their index in `combatants`. The removed stay there and leave `order`."""

    rules: str
    combatants: tuple[Combatant, ...]
    arrivals: tuple[Combatant, ...]
    """Each combatant as they arrived, from which fresh reinforcements are copied."""
    order: tuple[int, ...]
    house_rules: HouseRules
    map: tuple[str, ...]
    round: int = 0
    """0 until initiative is settled."""
    turn: int | None = None
    step: Step = "move"
    passed: int = 0
    """One bit for each id whose place has come this round. A set would cost kilobytes at every turn."""
    skipped: int = 0
    """The same, for each whose place went by while they were not up, and who has not been up since."""
    resuming: int = 0
    """The same, for each who is owed the rest of a turn that has already started."""
    ended: bool = False
    shared: Any = None
    """The rule set's own Struct for the whole fight, once it has set one."""
    timed: bool = False
    """Whether anyone may have a condition with a duration. If not, no turn need look for one to end."""
    never_seen: frozenset[int] = frozenset()
    seen_as: tuple[tuple[int, str, str], ...] = ()
    """The id, true name and players' name of each whose number would tell of others who are hidden."""

    @classmethod
    def opening(cls, encounter: Encounter) -> "Fight":
        everyone = encounter.combatants
        order, timed = tuple(range(len(everyone))), has_timed_condition(everyone)
        hidden = frozenset(who for who in order if everyone[who].hidden)
        return cls(
            encounter.rules,
            everyone,
            everyone,
            order,
            encounter.house_rules,
            encounter.map,
            timed=timed,
            never_seen=hidden,
        )

    def on_first_sight_of(self, who: int) -> "Fight":
        """Number a combatant for the players, who count each kind in the order that they meet it."""
        fight, one = replace(self, never_seen=self.never_seen - {who}), self.combatants[who]
        if not (self.never_seen or self.seen_as):
            return fight
        if not _number(one) and one.name not in (alias for _, _, alias in self.seen_as):
            return fight
        # A lone `Eel` counts as the first of its kind, since a second one is called `Eel 2`.
        akin = [self.combatants[other] for other in fight.never_seen if self.combatants[other].kind == one.kind]
        has_lone_one = any(other.name == one.kind for other in akin)
        number = _number(one) - has_lone_one - sum(0 < _number(other) < _number(one) for other in akin)
        known = enumerate(self.as_players_name_it().combatants)
        taken = {other.name for id_, other in known if id_ != who and id_ not in fight.never_seen}
        number = max(number, 2 if one.kind in taken and not _number(one) else 1)
        while f"{one.kind} {number}" in taken:
            number += 1
        alias = one.kind if has_lone_one and number == 1 and one.kind not in taken else f"{one.kind} {number}"
        return fight if alias == one.name else replace(fight, seen_as=(*fight.seen_as, (who, one.name, alias)))

    def as_players_name_it(self) -> "Fight":
        if not self.seen_as:
            return self
        everyone = list(self.combatants)
        for who, name, alias in self.seen_as:
            if everyone[who].name == name:
                everyone[who] = replace(everyone[who], name=alias)
        return replace(self, combatants=tuple(everyone), seen_as=())

    def has_passed(self, who: int) -> bool:
        return bool(self.passed >> who & 1)

    def sides_up(self) -> set[str]:
        everyone = self.combatants
        return {everyone[who].side for who in self.order if everyone[who].state == "up"}


def _number(combatant: Combatant) -> int:
    """Return the 2 of `Bandit 2`, or 0 if the name has no number."""
    kind, _, number = combatant.name.rpartition(" ")
    return int(number) if kind == combatant.kind and number.isascii() and number.isdigit() else 0


def has_timed_condition(combatants: Iterable[Combatant]) -> bool:
    return any(condition.until for one in combatants for condition in one.conditions)
