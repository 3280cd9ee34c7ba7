"""What happened. Events hold results, so folding them needs no rule, and a corrected rule changes no old save.

Tags and field names here are the save format (docs/saves.md): add to them, never change them.
"""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.battlefield import grid
from affray.battlefield.field import Battlefield, Door, Square
from affray.fight.effect import Effect, Item
from affray.fight.state import (
    Attempt,
    Combatant,
    Condition,
    Fight,
    Setting,
    Sight,
    Step,
    Zone,
    brings_effects,
    features_of,
    has_timed_condition,
    starts_unseen,
)

Tone = Literal["", "good", "bad", "grave", "turn", "round", "note", "read"]
_FOR_EFFECTS = frozenset(("specials", "items", "arrives", "aloft", "pools", "has_reacted", "readied", "sustains"))
"""The fields of a combatant that the dispatcher acts on."""


class _Event(Struct, frozen=True, gc=False, omit_defaults=True, tag_field="event"):
    pass


class Told(_Event, frozen=True, tag="told"):
    """A line of the log, read as `words: working, result`."""

    words: tuple[str | int, ...]
    """Text, and ids where combatants are named, so that each seat's view can decide what to call them."""
    rule: str = ""
    working: str = ""
    """Dice and sheet values. Only those who may see the first-named combatant's sheet see it."""
    result: str = ""
    tone: Tone = ""
    secret: bool = False
    """For the GM alone."""
    secret_working: bool = False
    needs_all_seen: bool = False
    """Players get the line only if they can see everyone in it. Other lines call the hidden `Someone`."""
    critical: bool = False
    """A replay marks the line on its timeline."""
    harm: int = 0
    """Only in saves of format 1, which have no `Harmed`: the damage to the first-named combatant."""
    for_all: bool = False
    """The line names nobody, and players get it even if the rest of its action is about the hidden."""
    only_for: tuple[int, ...] = ()
    """If there are any, only the GM and the players of these combatants get the line."""

    def apply(self, fight: Fight) -> Fight:
        return fight


class Hit(_Event, frozen=True, tag="hit"):
    """Says that an attack has landed, which may set an effect off."""

    who: int
    source: int
    weapon: str = ""
    """Its name, if the attacker has a special that asks."""
    facts: tuple[str, ...] = ()
    """What an `if` may ask of the attack, such as `melee`."""

    def apply(self, fight: Fight) -> Fight:
        return fight


class Doubled(_Event, frozen=True, tag="doubled"):
    """Says that the latest hit on them is a critical that doubles dice, and so those of whatever it sets off."""

    who: int

    def apply(self, fight: Fight) -> Fight:
        return fight


class Harmed(_Event, frozen=True, tag="harmed"):
    """Says who caused a loss of health or a death. Other events make the change itself."""

    who: int
    amount: int
    """It may be more than they had left."""
    source: int | None = None
    kind: str = ""

    def apply(self, fight: Fight) -> Fight:
        return fight


class Healed(_Event, frozen=True, tag="healed"):
    """Says who caused a gain of health. Other events make the change itself."""

    who: int
    amount: int
    source: int | None = None

    def apply(self, fight: Fight) -> Fight:
        return fight


class SheetChanged(_Event, frozen=True, tag="sheet"):
    who: int
    values: dict[str, Any]

    def apply(self, fight: Fight) -> Fight:
        combatant = fight.combatants[self.who]
        return _with(fight, self.who, replace(combatant, sheet=replace(combatant.sheet, **self.values)))


class CombatantChanged(_Event, frozen=True, tag="combatant"):
    who: int
    values: dict[str, Any]

    def apply(self, fight: Fight) -> Fight:
        changed = _with(fight, self.who, replace(fight.combatants[self.who], **self.values))
        if self.values.get("hidden") is False and self.who in fight.never_seen:
            changed = _unless_out_of_sight(changed, self.who)
        if fight.skipped and self.values.get("state") == "up":
            changed = replace(changed, skipped=fight.skipped & ~(1 << self.who))
        if not _FOR_EFFECTS.isdisjoint(self.values):
            changed = _with_effects_of(changed, self.who)
        return _timed(changed) if "conditions" in self.values else changed


class ConditionChanged(_Event, frozen=True, tag="condition"):
    """One of a combatant's conditions is replaced, or ends. A place past the last one adds a condition."""

    who: int
    place: int
    condition: Condition | None = None

    def apply(self, fight: Fight) -> Fight:
        combatant = fight.combatants[self.who]
        held, new = combatant.conditions, (self.condition,) if self.condition else ()
        conditions = held[: self.place] + new + held[self.place + 1 :]
        fight = _with(fight, self.who, replace(combatant, conditions=conditions))
        if self.condition and (self.condition.definition is not None or self.condition.held_by is not None):
            fight = _with_effects_of(fight, self.who)
        return _timed(fight)


class ZoneSet(_Event, frozen=True, tag="zone"):
    """One of the fight's zones is replaced, or ends. A place past the last one adds a zone."""

    place: int
    zone: Zone | None = None

    def apply(self, fight: Fight) -> Fight:
        zones = fight.zones[: self.place] + ((self.zone,) if self.zone else ()) + fight.zones[self.place + 1 :]
        return _timed(replace(fight, zones=zones, field=_under(zones, fight.field), has_effects=True))


class Marked(_Event, frozen=True, tag="marked"):
    """Something has happened to them that counts only once in a turn."""

    who: int
    mark: str

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, marks=fight.marks | {(self.who, self.mark)})


class SharedSet(_Event, frozen=True, tag="shared"):
    value: Any

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, shared=self.value, attempt=None)


class Joined(_Event, frozen=True, tag="joined"):
    """A newcomer takes the next id. They have no place until an `Ordered` gives them one."""

    combatant: Combatant

    def apply(self, fight: Fight) -> Fight:
        newcomer = self.combatant
        fight = replace(
            fight,
            combatants=(*fight.combatants, newcomer),
            arrivals=(*fight.arrivals, newcomer),
            timed=fight.timed or has_timed_condition([newcomer]),
            has_effects=fight.has_effects or brings_effects(newcomer),
            features=fight.features | features_of([newcomer]),
        )
        who = len(fight.combatants) - 1
        return _unless_out_of_sight(fight, who)


def _unless_out_of_sight(fight: Fight, who: int) -> Fight:
    """The players now know of this combatant, unless they are hidden, or in fog. There a `Met` says when."""
    if starts_unseen(fight.combatants[who], fight.party_side, fight.field.fog):
        return replace(fight, never_seen=fight.never_seen | {who})
    return fight.on_first_sight_of(who)


class Renumbered(_Event, frozen=True, tag="renumbered"):
    """Everyone is to have one name for the GM and the players. Other events then rename these combatants."""

    who: tuple[int, ...]

    def apply(self, fight: Fight) -> Fight:
        former = tuple((who, fight.combatants[who].name) for who in self.who)
        return replace(fight, seen_as=(), former_names=fight.former_names + former)


class Ordered(_Event, frozen=True, tag="order"):
    order: tuple[int, ...]

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, order=self.order)


class RoundBegan(_Event, frozen=True, tag="round"):
    round: int

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, round=self.round, passed=0, skipped=0, fell_as_turn_began=0)


class Passed(_Event, frozen=True, tag="passed"):
    """Their places went by this round without a turn."""

    who: tuple[int, ...]
    had_begun: bool = False
    """The turn had begun, and its start felled them."""

    def apply(self, fight: Fight) -> Fight:
        if self.had_begun:
            fight = replace(fight, fell_as_turn_began=fight.fell_as_turn_began | sum(1 << who for who in set(self.who)))
        passed, skipped, resuming = fight.passed, fight.skipped, fight.resuming
        for who in self.who:
            passed |= 1 << who
            resuming &= ~(1 << who)
            if fight.combatants[who].state != "up":
                skipped |= 1 << who
        return replace(fight, passed=passed, skipped=skipped, resuming=resuming)


class Waiting(_Event, frozen=True, tag="waiting"):
    """Their place is still to come this round, though it had gone by."""

    who: int
    whole_turn: bool = False
    """They are owed a whole turn, and not the rest of one that has started."""

    def apply(self, fight: Fight) -> Fight:
        starts_afresh = self.whole_turn and not fight.fell_as_turn_began >> self.who & 1
        resuming = fight.resuming if starts_afresh else fight.resuming | 1 << self.who
        return replace(fight, passed=fight.passed & ~(1 << self.who), resuming=resuming)


class MapSet(_Event, frozen=True, tag="map"):
    rows: tuple[str, ...]

    def apply(self, fight: Fight) -> Fight:
        size = len(self.rows[0]) if self.rows else 0, len(self.rows)
        sights = {
            side: replace(one, known=one.known and grid.resized(one.known, *size, grid.UNKNOWN))
            for side, one in fight.sights.items()
        }
        return replace(fight, field=_under(fight.zones, fight.field.with_map(self.rows)), sights=sights)


class DoorSet(_Event, frozen=True, tag="door"):
    door: Door
    is_open: bool = False
    source: int | None = None
    """Who opened or closed it."""

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, field=fight.field.with_door(self.door, self.is_open))


class Seen(_Event, frozen=True, tag="seen"):
    """A side's sight has changed."""

    side: str
    squares: dict[Square, str] = {}
    """Each stretch of a row that is new to them, by its first square."""
    who: tuple[int, ...] | None = None
    lead: Square | None = None

    def apply(self, fight: Fight) -> Fight:
        was = fight.sights.get(self.side) or Sight()
        rows = list(was.known or grid.resized((), len(fight.map[0]), len(fight.map), grid.UNKNOWN) * bool(self.squares))
        for square, signs in self.squares.items():
            x, y = grid.point(square)
            rows[y] = (rows[y][:x] + signs + rows[y][x + len(signs) :])[: len(rows[y])]
        now = Sight(tuple(rows), was.who if self.who is None else frozenset(self.who), self.lead or was.lead)
        return replace(fight, sights={**fight.sights, self.side: now})


class Met(_Event, frozen=True, tag="met"):
    """The party sees them for the first time."""

    who: tuple[int, ...]

    def apply(self, fight: Fight) -> Fight:
        for who in self.who:
            fight = fight.on_first_sight_of(who)
        return fight


class RoomSeen(_Event, frozen=True, tag="room"):
    place: int

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, rooms_seen=fight.rooms_seen | {self.place})


class Aside(_Event, frozen=True, tag="aside"):
    """These, and no others, are in the dungeon but not in the order."""

    who: tuple[int, ...]

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, aside=self.who)


class Failed(_Event, frozen=True, tag="failed"):
    attempt: Attempt

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, attempt=self.attempt)


class Exploring(_Event, frozen=True, tag="exploring"):
    """The party starts or stops exploring. From camp, everyone is first put back where they were."""

    exploring: bool

    def apply(self, fight: Fight) -> Fight:
        if was := fight.before_camp:
            both = zip(fight.combatants, was.combatants, strict=False)
            everyone = (*(replace(now, at=then.at) for now, then in both), *fight.combatants[len(was.combatants) :])
            fight = replace(
                fight, combatants=everyone, field=was.field, events=was.events + fight.events, aside=was.aside
            )
            fight = replace(fight, in_camp=False, before_camp=None, fallen=(), round=was.round)
            fight = replace(fight, zones=was.zones, sights=was.sights)
        fight = replace(fight, exploring=self.exploring, marks=frozenset())
        return replace(fight, ended=False, turn=None, step="move", attacks_made=0, resuming=0)


class TurnBegan(_Event, frozen=True, tag="turn"):
    who: int | None

    def apply(self, fight: Fight) -> Fight:
        bit = 0 if self.who is None else 1 << self.who
        if fight.resuming:
            fight = replace(fight, resuming=fight.resuming & ~bit)
        if fight.marks or fight.has_effects:
            at = None if self.who is None else fight.combatants[self.who].at
            fight = replace(fight, marks=frozenset(), turn_began_at=at)
        return replace(
            fight, turn=self.who, step="move", passed=fight.passed | bit, attacks_made=0, dealt=None, walked=0
        )


class Stepped(_Event, frozen=True, tag="step"):
    step: Step

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, step=self.step, attacks_made=0)


class Walked(_Event, frozen=True, tag="walked"):
    half_squares: int

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, walked=fight.walked + self.half_squares)


class AttackMade(_Event, frozen=True, tag="attack"):
    """One of several attacks is made, so the combat step stays open for the rest."""

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, step="combat", attacks_made=fight.attacks_made + 1)


class Checked(_Event, frozen=True, tag="checked"):
    failed: tuple[int, ...] = ()
    passed: tuple[int, ...] = ()

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, checked=(self.failed, self.passed), dealt=None)


class Dealt(_Event, frozen=True, tag="dealt"):
    """The GM has typed some damage, which `half` can then refer to."""

    amount: int
    kind: str = ""
    reason: str = ""

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, dealt=(self.amount, self.kind, self.reason))


class Defined(_Event, frozen=True, tag="defined"):
    definition: Effect

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, definitions=(*fight.definitions, self.definition))


class EventSet(_Event, frozen=True, tag="event"):
    effect: Effect

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, events=(*fight.events, self.effect), has_effects=True)


class EffectUsed(_Event, frozen=True, tag="used"):
    """One of a combatant's specials is spent or renewed. With no `who`, it is one of the fight's events."""

    place: int
    who: int | None = None
    used: int = 0
    is_charged: bool = True

    def apply(self, fight: Fight) -> Fight:
        effects = list(fight.events if self.who is None else fight.combatants[self.who].specials)
        effects[self.place] = replace(effects[self.place], used=self.used, is_charged=self.is_charged)
        if self.who is None:
            return replace(fight, events=tuple(effects))
        return _with(fight, self.who, replace(fight.combatants[self.who], specials=tuple(effects)))


class Reminded(_Event, frozen=True, tag="reminder"):
    """A reminder is put before the GM. With no text, all of them are dismissed."""

    text: str = ""

    def apply(self, fight: Fight) -> Fight:
        earlier = (one for one in fight.reminders if one != self.text)
        return replace(fight, reminders=(*earlier, self.text)[-limits.REMINDERS :] if self.text else ())


class HouseRuleSet(_Event, frozen=True, tag="house_rule"):
    key: str
    value: Setting

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, house_rules={**fight.house_rules, self.key: self.value})


class Ended(_Event, frozen=True, tag="ended"):
    ended: bool

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, ended=self.ended)


class TreasureSet(_Event, frozen=True, tag="treasure"):
    items: tuple[Item, ...] = ()

    def apply(self, fight: Fight) -> Fight:
        return replace(fight, treasure=self.items)


class Camped(_Event, frozen=True, tag="camp"):
    """The party makes camp, where there is no turn and no map. Everyone else leaves the order."""

    party: tuple[int, ...]
    fallen: tuple[int, ...] = ()

    def apply(self, fight: Fight) -> Fight:
        everyone = tuple(replace(one, at=None, holding=False) for one in fight.combatants)
        # A save of format 3 leaves a hero who has not arrived out of `party`, and they must still go on.
        late = (who for who in fight.order if who not in self.party and everyone[who].hero and everyone[who].arrives)
        order = (*self.party, *late)
        if fight.field.fog:
            left = replace(fight, aside=tuple(who for who in fight.present if who not in order))
            fight = replace(fight, before_camp=left, aside=(), exploring=False)
        fight = replace(fight, combatants=everyone, order=order, fallen=self.fallen, round=max(fight.round, 1))
        fight = replace(fight, field=Battlefield(), events=(), zones=())
        return replace(fight, in_camp=True, ended=True, turn=None, step="move", attacks_made=0)


Event = (
    Told
    | Harmed
    | Healed
    | Hit
    | Doubled
    | SheetChanged
    | CombatantChanged
    | ConditionChanged
    | ZoneSet
    | Marked
    | SharedSet
    | Joined
    | Renumbered
    | Ordered
    | RoundBegan
    | Passed
    | Waiting
    | MapSet
    | DoorSet
    | Seen
    | Met
    | RoomSeen
    | Aside
    | Failed
    | Exploring
    | TurnBegan
    | Stepped
    | AttackMade
    | Walked
    | Checked
    | Dealt
    | Defined
    | EventSet
    | EffectUsed
    | Reminded
    | HouseRuleSet
    | Ended
    | TreasureSet
    | Camped
)


def _with(fight: Fight, who: int, combatant: Combatant) -> Fight:
    everyone = list(fight.combatants)
    everyone[who] = combatant
    return replace(fight, combatants=tuple(everyone))


def _with_effects_of(fight: Fight, who: int) -> Fight:
    return replace(fight, has_effects=True, features=fight.features | features_of([fight.combatants[who]]))


def _timed(fight: Fight) -> Fight:
    return replace(fight, timed=has_timed_condition(fight.combatants) or any(one.until for one in fight.zones))


def _under(zones: tuple[Zone, ...], field: Battlefield) -> Battlefield:
    difficult = {at for one in zones if one.effect.ground for at in one.squares}
    hazy = {at for one in zones if one.effect.blocks_sight for at in one.squares}
    return field.with_zones(difficult, hazy)
