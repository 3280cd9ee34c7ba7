"""The one cache of what rules do. Its key cannot be incomplete, since a trial is played in a fight made from the key.

Tactics ask the same few questions in every turn of a forecast. Each is answered by laying out its `Situation` as a
small fight, and calling the function there, where the real fight is out of reach.

The key has a `Snapshot` of each combatant, and has names and squares only if an effect's lines reach others. In a trial
that counts dice, a field of a sheet joins the key when a rule first stops at it, so a rule set gives no hints.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import msgpack

from affray.effects.dispatcher import dispatcher_of
from affray.fight.play import Fighter, Play
from affray.fight.snapshot import Snapshot
from affray.fight.state import Fight
from affray.ruleset.rule_set import rules_of
from affray.tactics.stage import OPEN_GROUND, Needed, fields_left_out, fight_of, surroundings_of

T = TypeVar("T")
Someone = Fighter[Any]
Situation = tuple[Any, ...]
"""All that a trial can know: the function, a `Snapshot` of each in its cast, and the rest, encoded."""

_MOST_RESULTS = 60_000
_results: dict[Hashable, Any] = {}
_encode = msgpack.Encoder().encode
_latest_scene: tuple[Fight, Fight, bytes] = OPEN_GROUND, surroundings_of(OPEN_GROUND, False), b""


def recall(
    find: Callable[..., T],
    about: Sequence[Someone],
    *facts: object,
    as_hurt: bool = False,
    in_company: bool = False,
    rolls: bool = False,
) -> T:
    """Return `find(*about, *facts)`, as it would be for those combatants alone, unhurt, and with no map.

    `as_hurt` keeps their health. `in_company` keeps everyone else, with their names and squares, and the events.
    `rolls` says that `find` counts dice, and is slow enough to repay `_find_sparingly`.
    """
    play = about[0].play
    members = play.fighters if in_company else [*dict.fromkeys(about)]
    cast = [one.snapshot_alone for one in members] if as_hurt else [*map(_unhurt, members)]
    roles, (scene, encoded) = [*map(members.index, about)], _scene_of(play.fight, in_company)
    situation = find, *cast, encoded, _encode((roles, facts))
    found: T | None = _results.get(situation)
    if found is None:
        found = (_find_sparingly if rolls else _find)(situation, play, cast, roles, facts, scene)
    return found


def recall_of_two(find: Callable[[Someone, Someone], T], one: Someone, other: Someone) -> T:
    """Like `recall`, for the question that a forecast asks most. It leaves out what conditions do."""
    first = (one.last_snapshot and one.last_snapshot.unhurt) or _unhurt(one)
    second = (other.last_snapshot and other.last_snapshot.unhurt) or _unhurt(other)
    found: T | None = _results.get((find, first, second))
    return _find((find, first, second), one.play, (first, second), (0, 1)) if found is None else found


def recall_of_one(find: Callable[[Someone], T], who: Someone) -> T:
    """Like `recall_of_two`, for one combatant with the health that they have."""
    snapshot = who.last_snapshot or who.snapshot_alone
    found: T | None = _results.get((find, snapshot))
    return _find((find, snapshot), who.play, (snapshot,), (0,)) if found is None else found


def _find(
    situation: Situation,
    play: Play[Any],
    cast: Sequence[Snapshot[Any]],
    roles: Sequence[int],
    facts: Sequence[object] = (),
    scene: Fight = OPEN_GROUND,
    shown: Mapping[tuple[int, str], object] | None = None,
) -> Any:
    """The arguments after `play` are what the situation holds, before it was encoded."""
    find = situation[0]
    assert not find.__closure__, "a closure could reach the real fight"
    stage = Play(play.rules, fight_of(cast, scene, shown), play.answerer, "trial")
    dispatcher_of(play).extend_to(stage)
    found = find(*[stage.fighters[who] for who in roles], *facts)
    return _keep(situation, found)


def _find_sparingly(
    situation: Situation,
    play: Play[Any],
    cast: Sequence[Snapshot[Any]],
    roles: Sequence[int],
    facts: Sequence[object],
    scene: Fight,
) -> Any:
    """Try it with sheets that are almost empty, and put in each field that the rule stops at.

    The other fields, such as a target's mana, then never make it be tried again.
    """
    find, rest = situation[0], situation[-2:]
    emptied = [_results.get((_emptied, one)) or _find((_emptied, one), play, (one,), (0,)) for one in cast]
    needed: list[tuple[int, str]] = _results.setdefault((Needed, find, play.rules, len(cast), rest[-1]), [])
    while True:
        shown = {(who, field): getattr(cast[who].sheet, field) for who, field in needed}
        narrow = find, *emptied, *rest, _encode([*shown.items()])
        try:
            return _keep(situation, _results.get(narrow) or _find(narrow, play, emptied, roles, facts, scene, shown))
        except Needed as more:
            needed.append((more.who, more.field))
        except Exception:
            # Code that is not Python, such as an encoder, fails on a field that was left out, and does not say which.
            every = [(who, field) for who, one in enumerate(cast) for field in fields_left_out(one.sheet)]
            if set(every) <= set(needed):
                raise
            needed += every


def _keep(situation: Situation, found: T) -> T:
    # Starting afresh is rare, and keeps each look-up quicker than tracking which results are the oldest.
    if len(_results) >= _MOST_RESULTS:
        _results.clear()
    _results[situation] = found
    return found


def _scene_of(fight: Fight, in_company: bool) -> tuple[Fight, bytes]:
    """What conditions do is slow to encode and seldom changes, so the latest is used again."""
    global _latest_scene
    known = _latest_scene[0]
    if not in_company and known.definitions is fight.definitions and known.common_conditions is fight.common_conditions:
        return _latest_scene[1:]
    scene = surroundings_of(fight, in_company)
    found = scene, _encode(scene)
    if not in_company:
        _latest_scene = fight, *found
    return found


def _emptied(who: Someone) -> Snapshot[Any]:
    """A special that has to be used plays no part in such a trial, unless it is among the facts."""
    who.update(specials=tuple(one for one in who.combatant.specials if one.when != "use"))
    who.change(**fields_left_out(who.sheet))
    return who.snapshot_alone


def _unhurt(who: Someone) -> Snapshot[Any]:
    snapshot = who.last_snapshot or who.snapshot_alone
    if snapshot.unhurt is None:
        snapshot.unhurt = recall_of_one(_with_full_health, who)
    return snapshot.unhurt


def _with_full_health(who: Someone) -> Snapshot[Any]:
    """Health seldom bears on a blow, and each point would be a situation of its own. So would each rolled maximum."""
    who.update(conditions=tuple(sorted(who.combatant.conditions, key=lambda one: one.name)))
    rules, hurt = rules_of(who.play), who.snapshot_alone
    health, offered = rules.health_rules, _offered(who)
    fields = {health.field, health.max_field}.intersection(who.sheet.__struct_fields__)
    if who.state != "up" or health.field not in fields or getattr(who.sheet, health.field) != health.points(who.sheet):
        return hurt
    most = max(health.maximum(who.sheet), health.points(who.sheet))
    who.change(**dict.fromkeys(fields, 1 << most.bit_length() if len(fields) > 1 else most))
    return who.snapshot_alone if offered == _offered(who) else hurt


def _offered(who: Someone) -> object:
    tactics = rules_of(who.play).tactics
    return list(tactics.deeds(who)), tactics.spare_health(who)
