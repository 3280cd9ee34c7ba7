"""A simulation's memory of whole attacks, for the rule sets that say that `attacks_repeat`.

An attack is remembered apart from its harm, so one memory serves whatever health the target has. It is remembered by
role, so it serves all who are alike, unless the game's attacks set its shared state, which may name them.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, msgpack

from affray.commands.dispatch import run_alone
from affray.dice.faces import Faces
from affray.fight.blows import new_blow
from affray.fight.cache import cache_key
from affray.fight.events import AttackMade, Event, Harmed, Hit, SharedSet, SheetChanged, Stepped
from affray.fight.health import harm, health_of
from affray.fight.play import Fighter, NotedHarm
from affray.fight.repeats import MOST_REMEMBERED, Fork, Repeater, Tree, plant
from affray.ruleset.tactics import Deed

Someone = Fighter[Any]
_OF_THE_FIGHT = (Stepped, AttackMade, SharedSet)


class _Attack(Struct):
    changes: Sequence[tuple[bool, dict[str, Any]]]
    """The new values for each sheet that changed before the harm, after whether it is the target's."""
    hits: bool
    blow: tuple[int, str] | None
    endings: dict[Hashable, dict[str, Any]]
    """The new values for the fight, by what the harm came to. With any other ending, the rule must be run."""


class AttackMemory:
    def __init__(self, dice: Repeater) -> None:
        self._dice = dice
        self._sets_shared = False
        self._forget()

    def _forget(self) -> None:
        self._attacks: Tree = {}
        self._next_sheets: dict[Hashable, tuple[Any, ...]] = {}
        """These keys hold the ids of objects, so each value holds those objects too."""
        self._sheets: dict[bytes, Any] = {}
        self._size = 0

    def attack(self, me: Someone, target: Someone, deed: Deed) -> None:
        play = me.play
        if play.fight.has_effects and play.effects:
            play.effects.watch(partial(self._attack, me, target, deed))
        else:
            self._attack(me, target, deed)

    def _attack(self, me: Someone, target: Someone, deed: Deed) -> None:
        play, roll = me.play, self._dice.roll
        fight = play.before = play.fight
        mine = me.combatant.attacks if deed.same_for else me.cache_key or cache_key(me)
        ids = (me.id, target.id) if self._sets_shared else None
        theirs = target.cache_key or cache_key(target)
        key = deed, mine, theirs, fight.attacks_made, fight.has_effects, ids
        known, thrown = self._attacks.get(key), []
        while type(known) is Fork:
            thrown.append(faces := roll(known.question))
            known = known.after.get(known.question.sees(faces))
        if known:
            start, ending = len(play.events), None
            for is_target, values in known.changes:
                self._change(target if is_target else me, values)
            if known.hits:
                play.events.append(Hit(target.id, me.id))
            if known.blow:
                lost = self._harm(me, target, known.blow)
                ending = target.state, ids and lost
            if (values := known.endings.get(ending)) is not None:
                play.skip_to(values)
                return
            del play.events[start:]
            play.rewind(fight)
        self._learn(me, target, deed, key, thrown)

    def _learn(self, me: Someone, target: Someone, deed: Deed, key: tuple[Hashable, ...], thrown: list[Faces]) -> None:
        play, start, had, has_ids = me.play, len(me.play.events), health_of(target), key[-1] is not None
        shared, blows = play.fight.shared, list[NotedHarm]()
        play.noted_harms = blows
        try:
            throws = self._dice.run_again(partial(run_alone, play, deed.line(target)), thrown)[1]
        finally:
            play.noted_harms = None
        blow = blows[0] if blows else None
        is_simple = not blow or (blow.target is target and blow.source is me and not blows[1:])
        before = play.events[start : blow.start if blow else None]
        if not (is_simple and _can_repeat(before, me, target)):
            return
        ends_plainly = not blow or all(type(one) in _OF_THE_FIGHT for one in play.events[blow.end :])
        if play.fight.shared is not shared and not has_ids:
            # Gear that a blow scatters is shared too, but that ending is not remembered, and so needs no ids.
            self._sets_shared = ends_plainly
            return
        if self._size >= MOST_REMEMBERED:
            self._forget()
        self._size += 1
        changes = [(one.who == target.id, one.values) for one in before if type(one) is SheetChanged]
        new = _Attack(changes, any(type(one) is Hit for one in before), (blow.amount, blow.kind) if blow else None, {})
        known = plant(self._attacks, key, throws, new, play, start)
        if ends_plainly:
            fight = play.fight
            values = {"step": fight.step, "attacks_made": fight.attacks_made}
            ending = blow and (target.state, had - health_of(target) if has_ids else None)
            known.endings[ending] = values if fight.shared is shared else values | {"shared": fight.shared}

    def _change(self, who: Someone, values: dict[str, Any]) -> None:
        key = who.cache_key or cache_key(who), id(who.sheet), id(values)
        if known := self._next_sheets.get(key):
            who.skip_to(known[0], known[1])
        else:
            old = who.sheet
            who.change(**values)
            self._remember_sheet(who, key, old, values)

    def _harm(self, me: Someone, target: Someone, blow: tuple[int, str]) -> int:
        """Return the health that the target loses."""
        play = me.play
        key = target.cache_key or cache_key(target), id(target.sheet), blow, play.fight.has_effects
        if known := self._next_sheets.get(key):
            target.skip_to(known[0], known[1])
            if known[3] is not None:
                play.events.append(Harmed(target.id, known[3], me.id, blow[1]))
            lost: int = known[2]
            return lost
        old, start, had = target.sheet, len(play.events), health_of(target)
        with play.meanwhile(blow=new_blow(play)):
            harm(target, blow[0], me, blow[1])
        lost, events = had - health_of(target), play.events[start:]
        if all(isinstance(one, SheetChanged | Harmed) and one.who == target.id for one in events):
            self._remember_sheet(
                target, key, lost, next((one.amount for one in events if type(one) is Harmed), None), old
            )
        return lost

    def _remember_sheet(self, who: Someone, key: Hashable, *more: object) -> None:
        """Equal sheets are made one object, so that a sheet's id can stand for it."""
        who.skip_to(self._sheets.setdefault(msgpack.encode(who.sheet), who.sheet), cache_key(who))
        self._next_sheets[key] = who.sheet, who.cache_key, *more
        self._size += 1
        if self._size >= MOST_REMEMBERED:
            self._forget()


def _can_repeat(events: Sequence[Event], me: Someone, target: Someone) -> bool:
    return all(
        type(one) in _OF_THE_FIGHT
        or (type(one) is SheetChanged and one.who in (me.id, target.id))
        or one == Hit(target.id, me.id)
        for one in events
    )
