"""A fight at one moment. All of it is frozen, so history keeps old moments by keeping references.

None of it can form a cycle, so the garbage collector is spared the commonest Structs.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from affray.base import limits
from affray.battlefield.field import Battlefield, Door, Room, Square
from affray.battlefield.grid import Map
from affray.fight.effect import Effect, Item, Modifier, Offering

State = Literal["up", "down", "dead", "out"]
Step = Literal["move", "combat", "prep", "done"]
STATES: tuple[State, ...] = get_args(State)
STEPS: tuple[Step, ...] = get_args(Step)
Edge = Literal["start", "end"]
Setting = str | int | bool
HouseRules = dict[str, Setting]


class Until(Struct, frozen=True, omit_defaults=True):
    """An edge of someone's place in a round. With no `who`, the end of that round."""

    round: int
    who: int | None = None
    edge: Edge = "end"
    counted: bool = False
    """It was given in rounds, and is shown so."""
    last_turn: int | None = None
    """T11: the round of the bearer's last turn that it covers. It is noted before a hold or a new order."""


class Grip(Struct, frozen=True, omit_defaults=True):
    """P4: how a hit has seized someone."""

    weapon: str = ""
    limit: int = 0
    """With this many held, the weapon can attack nobody else. 0 is no limit."""
    reach: int = 0


class Condition(Struct, frozen=True, omit_defaults=True):
    name: str
    modifiers: tuple[Modifier, ...] = ()
    until: Until | None = None
    while_up: bool = False
    quiet: bool = False
    """A lasting trait, which is shown on the sheet but not in the order."""
    definition: Annotated[int, Meta(ge=0)] | None = None
    """The place in the fight's `definitions` of what it does, if it does anything."""
    secret: bool = False
    held_by: int | None = None
    """P4: who has grabbed its bearer."""
    grip: Grip | None = None
    escape: str = ""
    """The check with which `escape` ends it, or `action` if that needs none."""
    sustained_by: int | None = None


class Pool(Struct, frozen=True, omit_defaults=True):
    """X4."""

    name: str
    most: int
    left: int
    renews: Literal["rest", "turn"] = "rest"


class Readied(Struct, frozen=True):
    """X3."""

    line: str
    when: str
    """`enemy comes`, `SQUARE opens`, or words for the GM to judge."""


class Zone(Struct, frozen=True, omit_defaults=True):
    """P6: squares on which an effect lingers."""

    number: int
    effect: Effect
    squares: tuple[Square, ...]
    bearer: int | None = None
    until: Until | None = None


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
    at: Square | None = None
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
    attacks: int = 1
    """How many attacks they make in one combat step."""
    immune: tuple[str, ...] = ()
    specials: tuple[Effect, ...] = ()
    items: tuple[Item, ...] = ()
    arrives: int = 0
    """The round in which they arrive, or 0 once they are here. Until then they are hidden and out."""
    arrives_hidden: bool = False
    is_hazard: bool = False
    """They exist only to roll an event's attack, and are never in the order."""
    identity: str = ""
    """What a hero who has come from an earlier fight is known by, whatever they are called now."""
    health_dice: str = ""
    """Their health is still to be rolled, and their sheet has its average meanwhile."""
    count_dice: str = ""
    """They are the first of a group whose number is still to be rolled."""
    count_at: tuple[str, ...] = ()
    """The squares for the rest of that group."""
    temperament: tuple[str, ...] = ()
    aware: bool | None = None
    """M5: only False makes them unaware. None is what a foe has whose file does not say."""
    calm: bool = False
    """While they are unaware, sight does not alert them."""
    light: Annotated[int, Meta(ge=0)] = 0
    darkvision: Annotated[int, Meta(ge=0)] = 0
    size: Annotated[int, Meta(ge=1, le=limits.SIZE)] = 1
    reach: Annotated[int, Meta(ge=1)] = 1
    aloft: bool = False
    fly_speed: Annotated[int, Meta(ge=0)] = 0
    """With 0, they fly as far as they run."""
    struck: tuple[int, ...] = ()
    """P7: whom they have attacked in melee from aloft, since their turn began."""
    pools: tuple[Pool, ...] = ()
    routine: tuple[str, ...] = ()
    other_routines: tuple[tuple[str, ...], ...] = ()
    has_reacted: bool = False
    opportunity_attack: Offering = ""
    readied: Readied | None = None
    by_hand: tuple[str, ...] = ()
    """The abilities that the GM plays, each as its name, a full stop and its text."""
    sustains: str = ""
    """X5: the name of the special that they keep up."""
    stopped: tuple[str, ...] = ()
    """The names of their effects that will not act next time, because of the harm that they have taken."""

    def can_use(self, effect: Effect) -> bool:
        """Return whether the special has a use left, and they can pay for it."""
        return effect.is_ready and (not effect.cost or self.left_in(effect.pool) >= effect.cost)

    def left_in(self, pool: str) -> int:
        return next((one.left for one in self.pools if one.name == pool), 0)

    @property
    def routines(self) -> tuple[tuple[str, ...], ...]:
        return (self.routine, *self.other_routines) if self.routine else ()

    @property
    def effects(self) -> tuple[Effect, ...]:
        """Their specials, and then those of their items."""
        if not self.items:
            return self.specials
        return (*self.specials, *[item.special for item in self.items if item.special])

    def awaited(self, round_: int) -> "Combatant":
        """Return this combatant as they are until they arrive in that round."""
        away = f"arrives in round {round_}"
        return replace(self, arrives=round_, arrives_hidden=self.hidden, hidden=True, state="out", reason=away)


class Encounter(Struct, frozen=True):
    """An encounter file, with includes, counts and defaults resolved."""

    title: str
    rules: str
    notes: str
    house_rules: HouseRules
    combatants: tuple[Combatant, ...]
    map: tuple[str, ...] = ()
    definitions: tuple[Effect, ...] = ()
    events: tuple[Effect, ...] = ()
    then: tuple[str, ...] = ()
    """The encounters that may follow. Each is an absolute path, or a bundled encounter's name."""
    party_at: tuple[str, ...] = ()
    common_conditions: tuple[Effect, ...] = ()
    """Definitions to fall back on, for a file that does not include them."""
    doors: tuple[Door, ...] = ()
    rooms: tuple[Room, ...] = ()
    fog: bool = False
    dark: bool = False

    @property
    def field(self) -> Battlefield:
        return Battlefield((), self.doors, self.rooms, self.fog, self.dark).with_map(self.map)

    @property
    def party_side(self) -> str:
        sides = [one.side for one in self.combatants if one.hero]
        return "party" if "party" in sides or not sides else sides[0]


class Sight(Struct, frozen=True):
    """M3: what one side knows, on a map with fog."""

    known: Map = ()
    """Each square as they last saw it. It is empty until they have seen any."""
    who: frozenset[int] = frozenset()
    """Who is in their sight, besides their own side."""
    lead: str = ""
    """The square where they last knew an enemy to be."""


class Attempt(Struct, frozen=True, omit_defaults=True):
    """A failed search, pick of a `door` or `maneuver` on a `rival`, which a rule may still turn into a success."""

    who: int
    door: Square | None = None
    maneuver: str = ""
    rival: int | None = None


class Fight(Struct, frozen=True, gc=False):
    """A combatant's id is their index in `combatants`. The removed stay there and leave `order`."""

    rules: str
    combatants: tuple[Combatant, ...]
    arrivals: tuple[Combatant, ...]
    """Each combatant as they arrived, from which fresh reinforcements are copied."""
    order: tuple[int, ...]
    house_rules: HouseRules
    field: Battlefield = Battlefield()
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
    """The id, true name and players' name of each whose number would tell of others who are hidden.

    `affray.fight.numbering` makes these their true names at once. They last only in a save of format 3 or less.
    """
    former_names: tuple[tuple[int, str], ...] = ()
    """The id and the earlier name of each who was renumbered, oldest first."""
    has_effects: bool = False
    """Whether anything may set an effect off. If not, no action need look for one."""
    definitions: tuple[Effect, ...] = ()
    """What conditions do. It is only ever added to, since conditions refer to places in it."""
    events: tuple[Effect, ...] = ()
    reminders: tuple[str, ...] = ()
    checked: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """The ids of those who failed the latest check, and of those who passed it."""
    dealt: tuple[int, str, str] | None = None
    """The amount, kind and reason of the GM's latest `damage`, until a check is made or a turn begins."""
    attacks_made: int = 0
    """How many attacks have been made in a combat step that is still open for more."""
    fell_as_turn_began: int = 0
    """Like `passed`, for each who was felled by the start of their own turn this round."""
    treasure: tuple[Item, ...] = ()
    """The items on the loot pile. A rule set keeps its own gear in `shared`."""
    in_camp: bool = False
    fallen: tuple[int, ...] = ()
    """In camp, the ids of the defeated who have left the order, and whose gear can still be picked up."""
    common_conditions: tuple[Effect, ...] = ()
    """Each joins the `definitions` when a condition of its name is first given, if that name has none."""
    aside: tuple[int, ...] = ()
    """Those who are in a dungeon but not in the order: the unaware, and whoever an earlier fight there left."""
    exploring: bool = False
    party_side: str = "party"
    sights: dict[str, Sight] = {}
    rooms_seen: frozenset[int] = frozenset()
    attempt: Attempt | None = None
    before_camp: "Fight | None" = None
    """In a dungeon's camp, the fight as it was, from which `explore` takes the map and everyone's square."""
    zones: tuple[Zone, ...] = ()
    marks: frozenset[tuple[int, str]] = frozenset()
    """What has happened to whom in this turn, for the rules that count only once in a turn."""
    turn_began_at: Square | None = None
    walked: int = 0
    """F1: the half squares of movement that this turn has used, less what a dash has added."""
    features: frozenset[str] = frozenset()
    """What anyone in the fight has had, from `features_of`. The rules for the rest need not look."""

    @classmethod
    def opening(cls, encounter: Encounter) -> "Fight":
        party, fog = encounter.party_side, encounter.fog
        everyone = tuple(as_they_start(one, party) if fog else one for one in encounter.combatants)
        ids = range(len(everyone))
        aside = tuple(who for who in ids if fog and everyone[who].aware is False)
        return cls(
            encounter.rules,
            everyone,
            everyone,
            tuple(who for who in ids if who not in aside),
            encounter.house_rules,
            encounter.field,
            timed=has_timed_condition(everyone),
            never_seen=frozenset(who for who in ids if starts_unseen(everyone[who], party, fog)),
            has_effects=bool(encounter.events) or any(map(brings_effects, everyone)),
            definitions=encounter.definitions,
            events=encounter.events,
            common_conditions=encounter.common_conditions,
            aside=aside,
            party_side=party,
            features=features_of(everyone),
        )

    @property
    def map(self) -> Map:
        return self.field.map

    @property
    def present(self) -> tuple[int, ...]:
        return self.order + self.aside

    @property
    def has_turns(self) -> bool:
        return not (self.in_camp or self.exploring)

    @property
    def is_set_up(self) -> bool:
        return bool(self.round) or self.exploring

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

    def name_as_of(self, who: int, renumberings: int) -> str:
        """Return the name that they had when the fight had that many `former_names`."""
        return next((name for one, name in self.former_names[renumberings:] if one == who), self.combatants[who].name)

    def has_passed(self, who: int) -> bool:
        return bool(self.passed >> who & 1)

    def definition_of(self, condition: Condition) -> Effect | None:
        # A recovered save may have lost the line that defined it.
        is_known = condition.definition is not None and condition.definition < len(self.definitions)
        return self.definitions[condition.definition or 0] if is_known else None

    def sides_up(self) -> set[str]:
        everyone = self.combatants
        return {everyone[who].side for who in self.order if everyone[who].state == "up"}


def as_they_start(one: Combatant, party_side: str) -> Combatant:
    """M5: with fog, a foe starts unaware, unless their file says otherwise or they are still to arrive."""
    is_a_foe = one.side != party_side and not one.hero
    return replace(one, aware=False) if one.aware is None and (is_a_foe or one.calm) and not one.arrives else one


def starts_unseen(one: Combatant, party_side: str, fog: bool) -> bool:
    return one.hidden or (fog and (one.side != party_side or one.aware is False))


def _number(combatant: Combatant) -> int:
    return number_of(combatant.name, combatant.kind)


def number_of(name: str, kind: str) -> int:
    """Return the 2 of `Bandit 2`, or 0 if the name has no number."""
    start, _, number = name.rpartition(" ")
    return int(number) if start == kind and number.isascii() and number.isdigit() else 0


def has_timed_condition(combatants: Iterable[Combatant]) -> bool:
    return any(condition.until for one in combatants for condition in one.conditions)


def brings_effects(one: Combatant) -> bool:
    is_defined = any(condition.definition is not None for condition in one.conditions)
    return bool(one.arrives or one.effects or one.aloft or one.pools) or is_defined


TIES = "ties"
"""The feature of a fight in which something ends by itself: a grab, what is sustained, or staying aloft."""


def name_of_ability(text: str) -> str:
    return text.partition(". ")[0]


def features_of(combatants: Iterable[Combatant]) -> frozenset[str]:
    """Return the `when` of each of their effects, `if` if one has that key, and `TIES` if any of them has a tie."""
    found: set[str] = set()
    for one in combatants:
        found.update(effect.when for effect in one.effects)
        found.update("if" for effect in one.effects if effect.only_if)
        if one.aloft or one.sustains or any(held.held_by is not None for held in one.conditions):
            found.add(TIES)
    return frozenset(found)
