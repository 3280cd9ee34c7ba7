"""Sums up a fight, as far as a seat may know it: the damage, the knockouts, the turning point and the luck."""

from collections import Counter
from math import sqrt
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import columns, count_of, join_words
from affray.commands.lines import head_of
from affray.fight.events import CombatantChanged, Harmed, Healed, Hit, RoundBegan, SheetChanged, Told
from affray.fight.state import Fight, State
from affray.history.run_action import play_for
from affray.history.tree import Action
from affray.language.words import Words
from affray.replay.turning_point import turning_point, what_happened
from affray.ruleset.command import Command
from affray.ruleset.rule_set import RuleSet, rules_of
from affray.views.chances import Section
from affray.views.combatants import CombatantViews
from affray.views.narration import shown_throws
from affray.views.viewer import Viewer

_LUCK = ((2, "very lucky"), (1, "lucky"), (-1, "about as expected"), (-2, "unlucky"))
"""Each verdict, with the least number of standard deviations in the roller's favor that earns it."""


class Luck(Struct):
    dice: int = 0
    rolled: int = 0
    expected: float = 0
    verdict: str = ""


class Record(Struct):
    name: str
    side: str
    fate: str
    dealt: int = 0
    took: int = 0
    healed: int = 0
    """How much health this combatant restored, to anyone."""
    felled: list[str] = []
    luck: Luck | None = None


class Moment(Struct, frozen=True):
    action: int
    round: int
    text: str


class Recap(Struct, frozen=True, omit_defaults=True):
    outcome: str
    combatants: list[Record]
    knockouts: list[Moment]
    turning_point: Moment | None
    rounds: int
    swing: tuple[float, float] | None = None
    """The winners' chance before and after the turning point, by the forecast."""
    is_provisional: bool = False


class _Effect(Struct):
    """One action's net effect, including any later command that changed it in hindsight, such as `destiny`."""

    entry: int
    action: Action
    actor: int | None
    changes: list[Harmed | Healed] = []
    states: dict[int, tuple[State, State]] = {}
    """Each combatant's state before and after."""

    def round_of(self, who: int | None = None) -> int:
        """Return the round of this combatant's last harm or healing, or of anyone's in the action."""
        now = found = (self.action.parent or self.action).fight.round
        for event in self.action.events:
            if isinstance(event, RoundBegan):
                now = event.round
            elif isinstance(event, Harmed | Healed) and who in (None, event.who):
                found = now
        return found


def recap(viewer: Viewer, waits: bool = True) -> Recap:
    """Camp is no part of the fight, so the recap stops where camp is made."""
    view, visibility, actions = viewer.view(), viewer.visibility, viewer.log.actions()
    if view.in_camp:
        actions = [(action, moment) for action, moment in actions if not action.fight.in_camp]
        if not actions:
            return Recap("The party made camp.", [], [], None, 0)
        view = replace(viewer.view(len(actions) - 1), ended=True)
    fight = visibility.ahead(actions[-1][1])[0]
    combatant_views = CombatantViews(viewer.rules, visibility)
    records = {}
    for who in range(len(fight.combatants)):
        if visibility.has_met(fight, who) and not (who in fight.never_seen and fight.combatants[who].aware is False):
            # Someone who has gone out of sight is as they were last seen.
            earlier = (
                visibility.ahead(action)[0] for action, _ in reversed(actions) if who < len(action.fight.combatants)
            )
            then = (
                fight
                if visibility.sees(fight, who)
                else next((one for one in earlier if visibility.sees(one, who)), None)
            )
            if then:
                one = then.combatants[who]
                fate = combatant_views.of(then, who).remarks(conditions=False)[0] if one.state != "up" else "up"
                records[who] = Record(
                    one.name, one.side, fate if who in then.present else "hazard" if one.is_hazard else "removed"
                )
    effects, knockouts = _effects(viewer, [action for action, _ in actions]), []
    for effect in effects:
        then = effect.action.fight
        known = {who: one for who, one in records.items() if who < len(then.combatants) and visibility.sees(then, who)}
        knockouts += _add_to_records(effect, records, known)
    for who, luck in _luck(viewer, [action for action, _ in actions[1:]]).items():
        if who in records:
            records[who].luck = luck
    where = "Ended" if view.ended else "So far"
    outcome = f"{where}: {count_of(view.round, 'round')}, {count_of(view.log_length - 1, 'action')}. {view.standing}"
    deeds = [
        one
        for one in effects
        if any(each.amount for each in one.changes) or any(a != b for a, b in one.states.values())
    ]
    turn = turning_point(viewer, [one.action for one in deeds], fight, waits)
    deed = deeds[turn.place] if turn else None
    return Recap(
        outcome.strip().removesuffix(".") + ".",
        list(records.values()),
        knockouts,
        Moment(deed.entry, deed.round_of(), what_happened(viewer, deed.entry)) if deed else None,
        view.round or 1,
        turn.chances if turn else None,
        bool(turn and turn.is_provisional),
    )


def _add_to_records(effect: _Effect, records: dict[int, Record], sources: dict[int, Record]) -> list[Moment]:
    """Add the effect to the records, and return its knockouts. Only combatants in `sources` can get the credit."""
    causes, knockouts = {}, []
    for change in effect.changes:
        source = sources.get(change.source) if change.source is not None else None
        if isinstance(change, Healed):
            if source:
                source.healed += change.amount
        elif change.who in records:
            causes[change.who] = change.source
            records[change.who].took += change.amount
            if source and change.source != change.who:
                source.dealt += change.amount
    for who, (was, now) in effect.states.items():
        if who in records and now != was and now in ("down", "dead"):
            text, cause = (
                f"{records[who].name} is {'killed' if now == 'dead' else 'knocked out'}",
                causes.get(who, effect.actor),
            )
            if cause in sources and cause != who:
                text += f" by {sources[cause].name}"
                sources[cause].felled.append(records[who].name)
            knockouts.append(Moment(effect.entry, effect.round_of(who), text))
    return knockouts


def _effects(viewer: Viewer, actions: list[Action]) -> list[_Effect]:
    rules, effects = viewer.rules, list[_Effect]()
    for entry, action in enumerate(actions):
        command = head_of(action.command, rules).action
        if action.parent is None or command is None or command.verb == "set":
            continue
        before, after = action.parent.fight, action.fight
        changed = {event.who for event in action.events if isinstance(event, SheetChanged | CombatantChanged)}
        seen = sorted(who for who in changed if who < len(before.combatants) and viewer.visibility.sees(after, who))
        if not (effects and command.in_hindsight):
            if not seen and after.shared is before.shared:
                continue
            effects.append(_Effect(entry, action, _actor(command, action, before)))
        for who in seen:
            _add_changes(effects[-1], who, action, before, rules)
    return effects


def _add_changes(effect: _Effect, who: int, action: Action, before: Fight, rules: RuleSet[Any]) -> None:
    was, now = before.combatants[who], action.fight.combatants[who]
    effect.states[who] = effect.states.get(who, (was.state,))[0], now.state
    recorded = [event for event in action.events if isinstance(event, Harmed | Healed) and event.who == who]
    effect.changes += recorded
    if elsewhere := rules.health_rules.other_harm(was.sheet, now.sheet):
        hits = [event.source for event in action.events if isinstance(event, Hit | Harmed) and event.who == who]
        effect.changes.append(Harmed(who, elsewhere, hits[-1] if hits else effect.actor))
    if recorded or was.sheet is now.sheet:
        return
    # Format 1 saves, and rule sets with their own `damage`, record no harm, so the change in health is used.
    had, has = (rules.health_rules.points(one.sheet) for one in (was, now))
    others = [one for one in effect.changes if not (isinstance(one, Harmed) and one.who == who)]
    if has < had:
        told = sum(event.harm for event in action.events if isinstance(event, Told) and event.words[:1] == (who,))
        effect.changes.append(Harmed(who, told or had - has, effect.actor))
    elif has > had and len(others) < len(effect.changes):
        # The harm was undone in hindsight.
        effect.changes = others
    elif has > had:
        effect.changes.append(Healed(who, has - had, effect.actor))


def _actor(command: Command, action: Action, before: Fight) -> int | None:
    play = play_for(before, action.by)
    named = head_of(action.command, rules_of(play)).actor
    try:
        if not command.acted:
            return None
        return before.turn if named is None else Words(named).fighter(play).id
    except Refused:
        return None


def _luck(viewer: Viewer, actions: list[Action]) -> dict[int, Luck]:
    lucks: dict[int, Luck] = {}
    variance = Counter[int]()
    for action in actions:
        for throw in shown_throws(action, viewer.visibility):
            luck = lucks.setdefault(throw.who, Luck())
            luck.dice += len(throw.dice)
            luck.rolled += sum(throw.faces)
            luck.expected += sum(sides + 1 for sides in throw.dice) / 2
            variance[throw.who] += sum(sides * sides - 1 for sides in throw.dice)
    for who, luck in lucks.items():
        favor = (luck.rolled - luck.expected) / (sqrt(variance[who] / 12) or 1)
        if viewer.rules.low_is_good:
            favor = -favor
        luck.verdict = next((words for least, words in _LUCK if favor >= least), "very unlucky")
    return lucks


def luck_text(luck: Luck | None) -> str:
    if luck is None:
        return ""
    return f"{luck.verdict}: {luck.rolled} on {count_of(luck.dice, 'die', 'dice')}, against {luck.expected:g}"


def recap_sections(told: Recap) -> tuple[Section, ...]:
    rows = [
        (one.name, one.side, one.fate, str(one.dealt), str(one.took), str(one.healed), str(len(one.felled)))
        for one in told.combatants
    ]
    tables = {
        "The fight": [told.outcome],
        "Harm": columns([("", "side", "now", "dealt", "took", "healed", "felled"), *rows]),
        "Turning point": [moment_text(told.turning_point)] if told.turning_point else [],
        "Knockouts": list(map(moment_text, told.knockouts)),
        "Luck": columns((one.name, luck_text(one.luck)) for one in told.combatants if one.luck),
    }
    return tuple(Section(title, tuple(lines)) for title, lines in tables.items() if lines)


def moment_text(moment: Moment) -> str:
    return f"Round {moment.round}, action {moment.action}: {moment.text}"


def record_text(record: Record) -> str:
    facts = [f"dealt {record.dealt}", f"took {record.took}"]
    if record.healed:
        facts.append(f"healed {record.healed}")
    if record.felled:
        felled = (name if times == 1 else f"{name} ({times} times)" for name, times in Counter(record.felled).items())
        facts.append(f"felled {join_words(felled, 'and')}")
    return ", ".join(facts)
