"""All that a rule may do: read the fight, ask for dice or a choice, and state events.

A rule is a plain function with no clock, no randomness and no I/O. When a question has no answer yet, the
answerer abandons the call, and the table runs the whole action again once it has one.

So resuming is the ordinary path, and another answerer can drive the same code. The events so far are saved while a
question waits. The price is that a rule must be pure, and that an action with n questions is run about 2n times.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeAlias, TypeVar, Unpack, cast

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Overrulable, Refused
from affray.battlefield.areas import Area
from affray.dice.faces import Faces
from affray.fight.context import Changes, Context, Mode
from affray.fight.events import (
    CombatantChanged,
    ConditionChanged,
    EffectUsed,
    Event,
    Harmed,
    Healed,
    Hit,
    Marked,
    Seen,
    SharedSet,
    SheetChanged,
    Told,
    Tone,
)
from affray.fight.perception import Perception, is_secret
from affray.fight.protocols import Effects, FightRules
from affray.fight.questions import Answerer, Choice, Dice, Option, Score, Unit
from affray.fight.snapshot import Figure, Snapshot, snapshot_of
from affray.fight.state import Combatant, Condition, Fight, State

S = TypeVar("S")
T = TypeVar("T")

_CHANGES_TO_A_COMBATANT = (CombatantChanged, ConditionChanged)
_PLACES = {"at", "initiative"}


class _Within(Struct):
    """This is a class because effects use it for every line, and `contextmanager` takes three times as long."""

    play: Play[Any]
    context: Context

    def __enter__(self, *_: object) -> None:
        self.play.context, self.context = self.context, self.play.context

    __exit__ = __enter__


class Play(Generic[S]):
    """One action in progress, under a rule set whose sheets are of type `S`."""

    def __init__(self, rules: FightRules[S], fight: Fight, answerer: Answerer, mode: Mode = "table") -> None:
        self.rules, self.fight, self.answerer = rules, fight, answerer
        self.set_mode(mode)
        self.context = Context(fight)
        self.fighters = [Fighter(self, who, one) for who, one in enumerate(fight.combatants)]
        """By id, with the removed among them."""
        self.effects: Effects | None = None
        """A Play that is only looked at has none, and so sets nothing off."""
        self.turn_rules = rules.turn_rules
        """A view that only looks ahead to the next turn has none, since a rule could ask for dice."""

        # What the action has come to so far.
        self.events: list[Event] = []
        self.warnings: list[str] = []
        self.scored: Score | None = None
        self.action_of: int | None = None
        """Who gave the command, unless the GM did. It stays as it is while a rule or an effect acts."""

        self.roster_changes = 0
        """Rises when the order changes, or a combatant does in anything but their sheet, places or specials' uses."""
        self.scopes: dict[Hashable, Any] = {}
        """The names that lines are read against, kept by `affray.language.scope` until any of them changes."""

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.narrating = mode in ("table", "rehearsal")

    def set_context(self, **changes: Unpack[Changes]) -> None:
        """Change the context for the rest of the action, or of the `within` that this is in."""
        self.context = replace(self.context, **changes)

    def within(self, **changes: Unpack[Changes]) -> _Within:
        """Change the context until the block ends."""
        return _Within(self, replace(self.context, **changes))

    @contextmanager
    def answered_by(self, answerer: Answerer) -> Iterator[None]:
        earlier, self.answerer = self.answerer, answerer
        try:
            yield
        finally:
            self.answerer = earlier

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Take back whatever the block does."""
        fight, mode, found = self.fight, self.mode, (self.events, self.scored, self.context, self.action_of)
        roster_changes, scopes = self.roster_changes, self.scopes
        self.set_mode("trial")
        self.events = []
        if self.context.tape:
            self.set_context(tape=None)
        try:
            yield
        finally:
            self.rewind(fight)
            self.set_mode(mode)
            self.events, self.scored, self.context, self.action_of = found
            self.roster_changes, self.scopes = roster_changes, scopes

    @property
    def by_a_player(self) -> bool:
        return self.context.by_a_player

    @property
    def in_effect(self) -> bool:
        """Whether a special, a condition or an event is acting."""
        return self.context.effect is not None

    @property
    def actor(self) -> Fighter[S]:
        if (who := self.context.actor) is None and (who := self.fight.turn) is None:
            if not self.fight.has_turns:
                when = "in camp" if self.fight.in_camp else "while the party explores"
                raise Refused(f"Nobody has the turn {when}; say who acts with `NAME:` before the command")
            if not self.fight.order:
                raise Refused("Nobody has the turn, for the fight is empty; `add new NAME` brings someone in")
            raise Refused("Nobody has the turn; use `next`, or say who acts with `NAME:` before the command")
        return self.fighters[who]

    @property
    def turn(self) -> Fighter[S] | None:
        return None if self.fight.turn is None else self.fighters[self.fight.turn]

    @property
    def is_fighting(self) -> bool:
        """Whether more than one side has someone up."""
        return len(self.fight.sides_up()) > 1

    @property
    def has_shared(self) -> bool:
        """Whether this command has already changed the shared state."""
        return self.fight.shared is not self.context.before.shared

    @property
    def shared(self) -> Any:
        return self.rules.shared if self.fight.shared is None else self.fight.shared

    def share(self, value: Any) -> None:
        self.emit(SharedSet(value))

    def house_rule(self, key: str) -> Any:
        return self.fight.house_rules[key]

    def shared_rule(self, key: str) -> Any:
        """Return one of the engine's house rules, or None if the rule set has a rule of its own by that name."""
        return None if key in self.rules.house_rules else self.fight.house_rules.get(key)

    def everyone(self) -> list[Fighter[S]]:
        fighters, unseen = self.fighters, self.context.unseen
        return [fighters[who] for who in self.fight.order if who not in unseen]

    def present(self) -> list[Fighter[S]]:
        """Return `everyone`, and then those in a dungeon who are not in the order, such as the unaware."""
        fighters, unseen = self.fighters, self.context.unseen
        return [fighters[who] for who in self.fight.present if who not in unseen]

    def fighter(self, who: int) -> Fighter[S] | None:
        """Return the combatant with this id, or None if they have been removed from the fight."""
        return self.fighters[who] if who in self.fight.present else None

    def with_visible_sheets(self) -> list[Fighter[S]]:
        """Return the combatants whose sheets may be used in completions and messages."""
        return [one for one in self.everyone() if not self.by_a_player or one.is_ally_of(self.actor)]

    def emit(self, event: Event) -> None:
        self.events.append(event)
        before = self.fight
        self.fight = fight = event.apply(before)
        if fight.combatants is before.combatants:
            if fight.order is not before.order or fight.aside is not before.aside:
                self._note_new_order(before)
            elif type(event) is Seen:
                self.roster_changes += event.who is not None
            elif fight.house_rules is not before.house_rules:
                self._forget_snapshots()
            return
        if type(event) is SheetChanged:
            self.fighters[event.who].follow(fight.combatants[event.who])
            return
        if type(event) is EffectUsed or (type(event) is CombatantChanged and event.values.keys() <= _PLACES):
            # These change nothing else that a Fighter holds.
            assert event.who is not None
            self.fighters[event.who].combatant = fight.combatants[event.who]
            return
        self.roster_changes += 1
        if isinstance(event, _CHANGES_TO_A_COMBATANT):
            self._follow(self.fighters[event.who], fight.combatants[event.who])
        else:
            self.fight = before
            self.rewind(fight)

    def _note_new_order(self, before: Fight) -> None:
        self.roster_changes += 1
        if set(before.present) != set(self.fight.present):
            self.scopes = {}

    def rewind(self, fight: Fight) -> None:
        """Go back to an earlier moment, so that the same rule can be tried again."""
        before, self.fight, everyone = self.fight, fight, fight.combatants
        if everyone is not before.combatants:
            self.roster_changes += 1
            if len(everyone) != len(self.fighters):
                del self.fighters[len(everyone) :]
                self.fighters += [Fighter(self, who, everyone[who]) for who in range(len(self.fighters), len(everyone))]
                self.scopes = {}
            for fighter, combatant in zip(self.fighters, everyone, strict=True):
                if fighter.combatant is not combatant:
                    self._follow(fighter, combatant)
        if fight.order is not before.order or fight.aside is not before.aside or fight.sights is not before.sights:
            self._note_new_order(before)
        if fight.house_rules is not before.house_rules:
            self._forget_snapshots()

    def _follow(self, fighter: Fighter[S], now: Combatant) -> None:
        was = fighter.combatant
        if (was.name, was.kind, was.side, was.conditions) != (now.name, now.kind, now.side, now.conditions):
            self.scopes = {}
        fighter.follow(now)

    def _forget_snapshots(self) -> None:
        for fighter in self.fighters:
            fighter.last_snapshot = None

    def tell(
        self,
        rule: str,
        *words: Word[S],
        working: str = "",
        result: str = "",
        tone: Tone = "",
        secret: bool = False,
        secret_working: bool = False,
        critical: bool = False,
        needs_all_seen: bool = False,
    ) -> None:
        """Add a line to the log. Pass combatants themselves, not their names: a name may be a secret."""
        if self.narrating:
            parts = tuple(part for word in words for part in _parts(_in_sight(word) if self.context.effect else word))
            secret = secret or self.context.secret
            for_all = self.in_effect and not secret and not any(isinstance(part, int) for part in parts)
            self.events.append(
                Told(parts, rule, working, result, tone, secret, secret_working, needs_all_seen, critical, 0, for_all)
            )

    def record(self, event: Harmed | Healed) -> None:
        """Add an event that only the recap and effects read."""
        if self.narrating or self.fight.has_effects:
            self.events.append(event)

    def note_hit(self, attacker: Fighter[S], target: Fighter[S]) -> None:
        """Say that an attack has landed, so that the attacker's effects on a `hit` follow."""
        if self.fight.has_effects:
            exchange = self.context.exchange
            details = (exchange.weapon, exchange.facts) if exchange else ("", ())
            self.events.append(Hit(target.id, attacker.id, *details))

    def warn(self, message: str) -> None:
        """Tell whoever gave the command that it may not have done what they meant. It is played all the same."""
        # Whoever set an effect off did not write its lines, and may be a player who must not read them.
        if self.narrating and message not in self.warnings and (self.mode == "rehearsal" or not self.in_effect):
            self.warnings.append(message)

    def score(self, hit: bool | None, amount: int | None = None, unit: Unit = "") -> None:
        """Say what the action came to, which is what its odds are odds of. The last word stands."""
        self.scored = Score(hit, amount, unit)

    def require(self, allowed: bool, reason: str) -> None:
        """Refuse the action in a rule's name, unless the GM forced it."""
        if allowed:
            return
        if not (self.context.forced or self.answerer.forced):
            raise Overrulable(reason)
        self.log_overruled(reason)

    def log_overruled(self, reason: str) -> None:
        self.tell("T7", f"The GM overrules: {reason}", tone="note", secret=True)


class Fighter(Figure[S]):
    """A combatant as a rule sees them: always current, whatever the action has changed so far."""

    __slots__ = ("id", "last_snapshot", "play")

    def __init__(self, play: Play[S], who: int, combatant: Combatant) -> None:
        self.play = play
        self.id = who
        self.follow(combatant)

    def follow(self, combatant: Combatant) -> None:
        """Copy the combatant's values into plain attributes, which are several times as quick to read as properties."""
        self.combatant, self.name, self.state, self.sheet = combatant, combatant.name, combatant.state, combatant.sheet
        self.last_snapshot: Snapshot[S] | None = None

    def in_force(self) -> Sequence[Condition]:
        """Return their conditions, and what counts as one just now: cover, auras and specials that act `always`."""
        play, held = self.play, self.combatant.conditions
        if (exchange := play.context.exchange) and exchange.attacker == self.id:
            held += exchange.cover
        if "always" in play.fight.features and play.effects and (standing := play.effects.standing_on(self)):
            return (*held, *standing)
        return held

    @property
    def snapshot(self) -> Snapshot[S]:
        if (held := self.in_force()) is not self.combatant.conditions:
            return snapshot_of(self.combatant, self.play.fight, held)
        return self.last_snapshot or self.snapshot_alone

    @property
    def snapshot_alone(self) -> Snapshot[S]:
        """Their snapshot, with nothing in it that depends on where they stand."""
        if self.last_snapshot is None:
            self.last_snapshot = snapshot_of(self.combatant, self.play.fight, self.combatant.conditions)
        return self.last_snapshot

    def house_rule(self, key: str) -> Any:
        return self.play.fight.house_rules[key]

    @property
    def name_in_commands(self) -> str:
        """Their name, or in an effect the one that they had when it was written."""
        play = self.play
        return (
            play.fight.name_as_of(self.id, play.context.effect.renumberings)
            if play.fight.former_names and play.context.effect
            else self.name
        )

    def change(self, **values: Any) -> None:
        """Give fields of the sheet new values."""
        self.play.emit(SheetChanged(self.id, values))

    def update(self, **values: Any) -> None:
        """Give new values to fields that every rule set shares, such as `hidden`."""
        self.play.emit(CombatantChanged(self.id, values))

    def become(self, state: State, reason: str = "") -> None:
        self.update(state=state, reason=reason)
        held = self.combatant.conditions
        if held and state != "up" and any(one.while_up for one in held):
            self.update(conditions=tuple(one for one in held if not one.while_up))
        if self.combatant.readied and state != "up":
            self.update(readied=None)

    def mark(self, what: str) -> None:
        """Note something that counts only once in a turn. With no turns, each action stands alone."""
        if self.play.fight.has_turns and not self.has_mark(what):
            self.play.emit(Marked(self.id, what))

    def has_mark(self, what: str) -> bool:
        return (self.id, what) in self.play.fight.marks

    @property
    def is_secret(self) -> bool:
        """Whether the players must not learn of them just now, since they are hidden or out of the party's sight."""
        return is_secret(self.play.fight, self.id)

    def sees(self, other: Fighter[S]) -> bool:
        """M4: return whether the other is in the sight of this one's side. Without fog, everyone is."""
        fight = self.play.fight
        return not fight.field.fog or other is self or Perception(fight, self.combatant.side).sees(other.id)

    def is_ally_of(self, other: Fighter[S]) -> bool:
        return self.combatant.side == other.combatant.side

    def roll(
        self,
        rule: str,
        title: str,
        *dice: int,
        sees: Callable[[Faces], Hashable] = tuple,
        shorthand: Callable[[str], Faces | None] | None = None,
        fixed: bool = False,
    ) -> Faces:
        """Roll dice with these numbers of sides, and return their faces."""
        play, context = self.play, self.play.context
        question = Dice(self.id, title, rule, dice, sees, shorthand, context.asking, fixed)
        return context.tape.throw(question, play.answerer) if context.tape else play.answerer.throw(question)

    def choose(
        self,
        rule: str,
        title: str,
        options: Iterable[Option[T]],
        suggested: str = "",
        best: Callable[[], str] | None = None,
        area: Area | None = None,
    ) -> T:
        """Ask them, and return the value of the chosen option. With one legal answer, nobody is asked (T8)."""
        offered: list[Option[T]] = []
        # A simulation takes every suggestion, so the options after that one need not be made.
        play, context = self.play, self.play.context
        taken = suggested if play.mode == "simulation" and best is None and not context.tape else None
        for option in options:
            if option.answer == taken and option.label and not option.barred:
                return option.value
            offered.append(option)
        legal = [option for option in offered if option.label and not option.barred]
        if not legal:
            raise Refused(f"{title} There is nothing to choose from")
        if len(legal) == 1:
            return legal[0].value
        suggested, is_imposed = suggested or legal[0].answer, context.cause not in (None, self.id)
        question = Choice(self.id, title, rule, tuple(offered), suggested, best, is_imposed, context.asking, area)
        chosen = context.tape.choose(question, play.answerer) if context.tape else play.answerer.choose(question)
        if chosen.barred:
            self.play.log_overruled(chosen.barred)
        return cast(T, chosen.value)


Word: TypeAlias = str | Fighter[S] | Sequence[Fighter[S]]
"""A part of a log line. Several combatants are listed with commas and `and`."""


def _in_sight(word: Word[S]) -> Word[S]:
    """Leave the hidden out of a list of an effect's targets, since `Someone` would give them away."""
    if isinstance(word, str | Fighter):
        return word
    return [one for one in word if not one.is_secret] or word


def _parts(word: Word[Any]) -> Iterator[str | int]:
    if isinstance(word, str):
        yield word
    elif isinstance(word, Fighter):
        yield word.id
    else:
        for place, fighter in enumerate(word):
            if place:
                yield " and " if place == len(word) - 1 else ", "
            yield fighter.id
