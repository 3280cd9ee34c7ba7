"""What each thing that a combatant could do is worth, other than a plain attack: aid, powers, stances and specials."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from math import inf
from operator import itemgetter
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from affray.base.text import quoted
from affray.effects import aiming, aims
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import depends_on_the_moment, mentions, verb_of
from affray.fight.cache import cache_key, cached, recall
from affray.fight.effect import Effect, EffectStep
from affray.fight.health import health_on, immunities
from affray.fight.odds import estimate, sample
from affray.ruleset import conditions
from affray.ruleset.rule_set import RuleSet, rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.ratings import (
    Form,
    Impact,
    Rating,
    Someone,
    form_after,
    impact_of,
    perform,
    trying,
    unless_forbidden,
)
from affray.tactics.scales import Scales

_CHANGING = ("condition", "status", "clear", "out", "flee", "surrender", "kill")
"""The verbs of the lines that change how someone fights, or whether they do."""


class Plan(Struct, frozen=True, gc=False):
    worth: float
    line: str
    target: Someone | None = None
    """Whom the doer must have within `reach`, if anyone."""
    reach: int = 1
    uses: str = ""
    attack: Deed | None = None
    then: "Plan | None" = None
    """The attack that a move is for."""
    is_a_blow: bool = False
    """It is an attack, or a power that only does harm."""


def is_badly_hurt(who: Someone) -> bool:
    health, maximum = health_on(who.sheet, who.play.rules, who.play.fight.house_rules)
    return 2 * health <= maximum


def those_who_need(deed: Deed, targets: list[Someone]) -> list[Someone]:
    """Healing waits until it is needed, so that none of it is wasted."""
    return targets if deed.aim == "enemy" or deed.gives else list(filter(is_badly_hurt, targets))


def for_others(scales: Scales, deed: Deed, targets: Sequence[Someone]) -> Iterator[Plan]:
    """Yield the plan for each target of one of the game's own deeds."""
    me = scales.me
    for target in targets:
        impact = impact_of(me, target, deed)
        worth = scales.impact(target, impact) if deed.aim == "enemy" or is_badly_hurt(target) else 0
        if deed.gives and target.state == "up":
            form = form_after(target, scales.opponent_of(target), deed.gives, partial(_give, me, target, deed.gives))
            worth += impact.works * _change(scales, target, form, deed.step)
        if impact.reach and worth > 0:
            yield Plan(worth, deed.line(target), target, impact.reach, deed.uses)


def for_first_aid(me: Someone, scales: Callable[[], Scales], deed: Deed, fallen: Someone) -> Plan | None:
    key = Plan, deed, None if deed.same_for else cache_key(me), fallen.cache_key or cache_key(fallen)
    impact = recall(key) or cached(key, partial(_first_aid, me, fallen, deed))
    worth = scales().impact(fallen, impact) if impact.healing else 0
    if rules_of(me.play).tactics.is_dying(fallen):
        # Saving a life wins no fight, so it waits while the fight is in doubt and there is something else to do.
        worth = max(worth, 1e-9 if scales().is_in_doubt else inf)
    return Plan(worth, deed.line(fallen), fallen, impact.reach, deed.uses) if worth and impact.reach else None


def _first_aid(me: Someone, fallen: Someone, deed: Deed) -> Impact:
    """A game that counts no healing is taken to heal 1, if its first aid can wake someone."""
    impact = impact_of(me, fallen, deed)
    return (
        impact
        if impact.healing or not _wakes(me, fallen, deed)
        else replace(impact, healing=impact.works, lands=impact.works)
    )


def _wakes(me: Someone, fallen: Someone, deed: Deed) -> bool:
    def tend() -> None:
        perform(me, deed.line(fallen))
        me.play.score(fallen.state == "up")

    with unless_forbidden(), trying(me.play), me.play.meanwhile(reaches=[]):
        return bool(estimate(me.play, tend).hit)
    return False


def _give(me: Someone, target: Someone, text: str) -> None:
    conditions.give(target, conditions.read(text, me, target))


def for_themselves(scales: Scales, deed: Deed, usable: Callable[[Rating], float], is_sole_target: bool) -> Plan:
    me, line = scales.me, deed.line(scales.me)
    if deed.is_scarce and not scales.is_in_doubt:
        return Plan(0, line)
    form = form_after(me, scales.rival, deed, partial(_once, me, partial(perform, me, line)))
    worth = scales.change(me, form, usable=usable, is_sole_target=is_sole_target)
    return Plan(worth, line, uses=deed.uses)


def _once(who: Someone, run: Callable[[], object]) -> None:
    """Run something that is not expected to roll. If it does, its dice are always the same."""
    with unless_forbidden():
        sample(who.play, run)


def command_for(me: Someone, effect: Effect) -> str:
    return _command_for(rules_of(me.play), effect.name)


@lru_cache(maxsize=1024)
def _command_for(rules: RuleSet[Any], name: str) -> str:
    return f"{'special' if any(command.verb == 'use' for command in rules.commands) else 'use'} {quoted(name)}"


def is_kept_for_later(scales: Scales, effect: Effect) -> bool:
    """With more enemies to come, the last use of a special is not spent on those who are no danger."""
    is_last = effect.uses is not None and effect.uses - effect.used == 1
    return is_last and not _about(effect.lines, scales.me.play.rules).heals and not scales.is_in_doubt


def for_a_special(me: Someone, scales: Callable[[], Scales], effect: Effect) -> Iterator[Plan]:
    """Yield the best plan for an area, which is aimed from where they stand, or else a plan for each target."""
    about, command, worths, plans = _about(effect.lines, me.play.rules), command_for(me, effect), dict[int, float](), []
    # A summons with no limit would fill the fight, so the autopilot leaves that to the GM.
    summons = about.summons and (effect.uses is not None or effect.recharge is not None)
    only_heals = about.heals and not (about.changing or about.damages or summons or effect.has_test)

    def must_be_spared(ally: Someone) -> bool:
        return not immunities(ally) or of_an_effect(scales(), effect, ally) < 0 or ally.state != "up"

    for aim in aims.of(effect, me, must_be_spared, at_any_distance=True):
        worth = scales().one_more_ally() if summons else 0
        for target in aim.targets or [me]:
            if target.id not in worths:
                # Healing waits until it is needed, so that none of it is wasted.
                is_wasted = only_heals and not is_badly_hurt(target)
                worths[target.id] = 0 if is_wasted else of_an_effect(scales(), effect, target)
            worth += worths[target.id]
        plans += [(worth, aim)] if worth > 0 else []
    for worth, aim in [max(plans, key=itemgetter(0))] if effect.area and plans else plans:
        near = aim.targets[0] if aim.needs_reach else None
        yield Plan(worth, f"{command} {aim.words}".strip(), near, aiming.reach_of(effect), effect.name)


def of_an_effect(scales: Scales, effect: Effect, target: Someone) -> float:
    me = scales.me
    impact = _impact(effect, me, target)
    worth = scales.impact(target, impact) if impact.harm or impact.healing else 0
    for lines, chance in ((effect.do, impact.works), (effect.otherwise, 1 - impact.works)):
        if chance and (changing := _about(lines, me.play.rules).changing):
            run = partial(_once, me, partial(_try_lines, changing, me, target))
            for who in _changed_by(changing, me, target, run):
                what = changing, who is me, who is target, _definitions_key(me)
                form = form_after(who, scales.opponent_of(who), what, run)
                worth += chance * _change(scales, who, form, effect.step)
    return worth


def _change(scales: Scales, who: Someone, form: Form, step: EffectStep) -> float:
    acts = [_impact(one, who, who) for one in form.gained if one.lines and one.when in ("turn start", "turn end")]
    each_turn = Impact(harm=sum(one.harm for one in acts), healing=sum(one.healing for one in acts)) if acts else None
    return scales.change(who, form, each_turn, step=step)


def _try_lines(lines: tuple[str, ...], me: Someone, target: Someone) -> None:
    dispatcher_of(me.play).try_out(Effect("", "use", lines), me, [target])


def _changed_by(lines: tuple[str, ...], me: Someone, target: Someone, run: Callable[[], object]) -> list[Someone]:
    play, about = me.play, _about(lines, me.play.rules)
    if not about.names_others:
        return list(dict.fromkeys([*[target] * about.names_target, *[me] * about.names_self]))

    def find() -> list[int]:
        before = play.fight.combatants
        with trying(play):
            run()
            return [who for who, one in enumerate(before) if play.fight.combatants[who] is not one]

    everyone = [(one.name, one.side, one.state, one.immune, about.moment and one.at) for one in play.fight.combatants]
    return [play.fighters[who] for who in cached((lines, me.id, target.id, *everyone), find)]


def _impact(effect: Effect, me: Someone, target: Someone) -> Impact:
    """A forecast must not depend on what was cached before it, so the key holds all that bears on the result."""
    play, about = me.play, _about(effect.lines, me.play.rules)
    key: tuple[Hashable, ...] = effect.do, effect.otherwise, effect.resist, cache_key(target), me is target
    if effect.weapon is not None or about.names_self or about.has_a_doer or "vs" in effect.resist.lower():
        key += (cache_key(me),)
    if about.heals:
        key += tuple(health_on(one.sheet, play.rules, play.fight.house_rules) for one in (me, target))
    elif about.damages + (effect.weapon is not None) > 1:
        key += health_on(target.sheet, play.rules, play.fight.house_rules)
    if effect.weapon is not None:
        key += (msgpack.encode((effect.weapon, [one for one in me.combatant.effects if one.when == "hit"])),)
    if about.moment:
        key += play.fight.map, me.id, target.id, *[(one.at, one.state) for one in play.fight.combatants]

    def find() -> Impact:
        with trying(play):
            return Impact.of(estimate(play, partial(dispatcher_of(play).try_out, effect, me, [target])))

    return cached(key, find)


def _definitions_key(me: Someone) -> int:
    definitions = me.play.fight.definitions
    # They are kept with their key, so that no other tuple can take their id.
    return cached((Effect, id(definitions)), lambda: (hash(msgpack.encode(definitions)), definitions))[0]


class _About(Struct, frozen=True):
    """What can be told of some lines without playing them."""

    changing: tuple[str, ...]
    damages: int
    heals: bool
    summons: bool
    moment: bool
    names_target: bool
    names_self: bool
    names_others: bool
    has_a_doer: bool


@lru_cache(maxsize=1024)
def _about(lines: tuple[str, ...], rules: Any) -> _About:
    # A game's own command that nobody acts, such as one that gives temporary health, can only change a sheet.
    changing = {*_CHANGING, *(command.verb for command in rules.commands if not (command.acted or command.own))}
    verbs = [verb_of(line) for line in lines]
    moment = any(map(depends_on_the_moment, lines))
    return _About(
        tuple(line for line in lines if verb_of(line) in changing),
        verbs.count("damage"),
        "heal" in verbs,
        "add" in verbs,
        moment,
        any(mentions(line, "target") for line in lines),
        any(mentions(line, "self") for line in lines),
        moment or not all(mentions(line, "target") or mentions(line, "self") for line in lines),
        not {"damage", "heal", "say", "remind", *changing}.issuperset(verbs),
    )
