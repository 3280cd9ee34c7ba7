"""X2, X3: the two reactions that need no special: an opportunity attack, and an action that was readied."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused, reason_of
from affray.effects import aiming, uses
from affray.effects.meaning import needs_a_target
from affray.effects.reactions import Reply, has_a_reaction
from affray.effects.runners import runners_of
from affray.fight.effect import Effect, Offering
from affray.fight.health import OPPORTUNITY_ATTACKS, immunities
from affray.fight.perception import is_secret
from affray.fight.places import position
from affray.fight.play import Fighter
from affray.fight.questions import Asking
from affray.fight.ties import held_by, is_free_for
from affray.language.intent import OwnWords
from affray.language.scope import scope_of
from affray.language.selectors import by_name
from affray.language.words import Words
from affray.ruleset.action import Aimed, TargetedAction
from affray.ruleset.attack import Attack
from affray.ruleset.line import Line
from affray.ruleset.rule_set import attack_command, rules_of
from affray.ruleset.tactics import named

Someone = Fighter[Any]
ENEMY_COMES = "enemy comes"


def may_strike_at_leavers(who: Someone) -> bool:
    is_on = who.play.shared_rule("opportunity_attacks") and attack_command(rules_of(who.play))
    # The blow would give away someone who is hidden, so the GM must have asked for it.
    offer = who.combatant.opportunity_attack or ("never" if who.combatant.hidden else "ask")
    return bool(is_on) and offer != "never" and has_a_reaction(who)


def reach_at_leavers(who: Someone, mover: Someone) -> int:
    command = attack_command(rules_of(who.play))
    if not (command and isinstance(attack := command.run, Attack)):
        return 1
    is_busy = held_by(who) and not is_free_for(who, attack.name_of_attack(who, attack.in_melee(who, mover)), mover)
    return 0 if is_busy or OPPORTUNITY_ATTACKS in immunities(mover) else attack.reach_at_leavers(who, mover)


def opportunity_attack(who: Someone, mover: Someone) -> Reply:
    def set_offer(offer: Offering) -> None:
        who.update(opportunity_attack=offer)

    run, offer = partial(_strike, who, mover), who.combatant.opportunity_attack
    return Reply("attack", "an opportunity attack", run, offer, set_offer, is_known_to_all=True)


def _strike(who: Someone, mover: Someone) -> None:
    command = attack_command(rules_of(who.play))
    assert command
    assert isinstance(command.run, Attack)
    who.play.tell("X2", who, " takes an opportunity attack on ", mover, tone="note")
    with _reacting(who), who.play.within(reaches=[]):
        command.run.resolve(who, mover, command.run.in_melee(who, mover))


def readied_action(who: Someone, other: Someone | None) -> Reply:
    assert who.combatant.readied
    return Reply("go", who.combatant.readied.line, partial(_go_or_say_why_not, who, other))


def _go_or_say_why_not(who: Someone, other: Someone | None) -> None:
    """What the holder cannot do must not refuse someone else's move."""
    try:
        go(who, other)
    except Refused as refusal:
        if refusal.stops_effects:
            raise
        who.play.tell("X3", who, "'s readied action fails", result=reason_of(refusal), tone="note", secret=True)


def go(who: Someone, other: Someone | None) -> None:
    """Play what they have readied. If it names no target, it is aimed at the `other`, who set it off."""
    play, readied = who.play, who.combatant.readied
    assert readied
    play.tell("X3", who, " takes the readied action", tone="note")
    who.update(readied=None)
    with _reacting(who):
        line = runners_of(play).read_line(readied.line, scope_of(play))
        if other and not other.is_ally_of(who) and other.id not in play.context.unseen:
            line = _aimed_at(line, who, other)
        runners_of(play).run_alone(play, replace(line, forced=play.context.forced))


def _aimed_at(line: Line, who: Someone, other: Someone) -> Line:
    if isinstance(line.intent, Aimed) and not line.intent.target:
        return replace(line, intent=replace(line.intent, target=by_name(other.name)))
    effect, words = _special_in(line, who)
    if effect and not words and not effect.targets and needs_a_target(effect, who):
        return replace(line, intent=OwnWords(f"{line.intent} {named(other)}"))
    return line


def _special_in(line: Line, who: Someone) -> tuple[Effect | None, Words]:
    words, own = Words(str(line.intent)), {one.name: one for one in who.combatant.effects}
    return own.get(words.take(own) or "") if line.command.verb in ("use", "special") else None, words


def reach_of_readied(who: Someone) -> int:
    """Return how near an enemy must come to set it off."""
    play, readied = who.play, who.combatant.readied
    assert readied
    try:
        with play.within(unseen=frozenset(), is_fresh=False):
            line = runners_of(play).read_line(readied.line, scope_of(play))
    except Refused:
        return 1
    if isinstance(line.command.run, TargetedAction):
        return line.command.run.reach(who)
    effect = _special_in(line, who)[0]
    if effect and effect.area and effect.area.shape != "burst" and position(who):
        return effect.area.size
    return aiming.reach_of(effect) if effect else 1


@contextmanager
def _reacting(who: Someone) -> Iterator[None]:
    """They act out of turn, knowing what their own side knows, whoever's action this is."""
    play, fight = who.play, who.play.fight
    uses.spend_reaction(who)
    everyone = range(len(fight.combatants)) if who.is_hero and play.narrating else ()
    unseen = frozenset(one for one in everyone if is_secret(fight, one, (who.id,)))
    asking, acting = Asking(is_set_off=True), play.action_of
    with play.within(
        actor=who.id, cause=who.id, unseen=unseen, by_a_player=False, is_fresh=False, asking=asking, is_reacting=True
    ):
        yield
    play.action_of = acting
