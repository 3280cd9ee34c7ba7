"""Plays a line that has been read, with the checks that all commands share."""

from functools import partial
from typing import Any

from affray.base import limits
from affray.base.errors import NothingToDo, NotUnderstood, Refused
from affray.base.text import quote_value
from affray.commands import doors, group_checks, maneuvers
from affray.commands.joining import get_everyone_ready
from affray.commands.lines import add_offer, read_line
from affray.commands.registry import commands_of
from affray.commands.wording import doubt_a_name_as_verb
from affray.effects import checks
from affray.effects.dispatcher import Dispatcher
from affray.effects.reinforcements import is_contested
from affray.effects.runners import Runners
from affray.fight.awareness import alert, look_around, look_as
from affray.fight.effect_text import with_harm
from affray.fight.events import Checked
from affray.fight.exploring import enlist, has_anyone_to_enlist, set_up
from affray.fight.numbering import renumber
from affray.fight.odds import is_finding_odds
from affray.fight.places import make_room, step_aside
from affray.fight.play import Play
from affray.fight.protocols import Effects
from affray.fight.turns import outcome_text, pass_turn, use_step
from affray.language.scope import scope_of
from affray.ruleset.attack import Attack
from affray.ruleset.line import Line
from affray.ruleset.rule_set import check_command, rules_of, save_command

SET_UP = ""
"""The line of action 0, which nobody types."""


def run_line(play: Play[Any], text: str) -> None:
    """Play a whole action."""
    if text == SET_UP:
        get_everyone_ready(play)
        with_dispatcher(play).watch(partial(set_up, play))
        take_in_the_alerted(play)
        return
    before, scope = outcome_text(play.fight.sides_up()), scope_of(play)
    try:
        doubt_a_name_as_verb(text, scope)
        run_command(play, read_line(text, scope))
    except NotUnderstood as refusal:
        add_offer(refusal, text, scope)
        raise
    after = outcome_text(play.fight.sides_up())
    if after and after != before and play.fight.has_turns:
        if is_contested(play):
            after += ", but more are to come"
        # Secret, because its absence would tell the players that a hidden foe is left.
        play.tell("T4", after, tone="note", secret=True)


def with_dispatcher(play: Play[Any]) -> Effects:
    """Let the play set effects off from now on, and return their dispatcher."""
    if play.effects is None:
        play.effects = Dispatcher(play, RUNNERS)
    return play.effects


def run_command(play: Play[Any], line: Line) -> None:
    """Run the command, and the effects that it sets off."""
    effects = play.effects or with_dispatcher(play)
    effects.watch(partial(run_alone, play, line))
    if play.fight.has_effects and play.fight.turn is not None and play.fight.turn not in play.fight.order:
        # An effect has removed whoever had the turn.
        effects.watch(partial(pass_turn, play))
    if play.fight.field.fog:
        take_in_the_alerted(play)


def take_in_the_alerted(play: Play[Any]) -> None:
    """M5: they join the order only once all that alerted them is over. A new round's events may alert still more."""
    for _ in range(limits.CHAIN_DEPTH):
        if not (play.fight.field.fog and has_anyone_to_enlist(play)) or is_finding_odds(play):
            return
        with_dispatcher(play).watch(partial(enlist, play))
        look_around(play)


def run_alone(play: Play[Any], line: Line) -> None:
    """Run the command, and leave it to the caller to look for effects that it sets off."""
    before, roster_changes = play.fight, play.roster_changes
    play.set_context(before=before, forced=line.forced)
    if line.secret:
        # A secret roll must change nothing, while a secret condition stays.
        with checks.in_secret(play) if line.command.acted else play.within(secret=True):
            if line.command.acted and line.command.secrecy != "own":
                play.tell("", "Only the GM sees this", tone="note")
            checked = _perform_as_named(play, line)
    else:
        checked = _perform_as_named(play, line)
    if checked:
        play.emit(checked)
    if before.attempt and line.command.in_hindsight and play.scored and play.scored.hit:
        (maneuvers if before.attempt.maneuver else doors).succeed(play, before.attempt)
    if play.fight.seen_as:
        renumber(play)
    if play.fight.map and play.roster_changes != roster_changes:
        make_room(play, before)
    if play.context.unseen and play.fight.map and play.fight.combatants is not before.combatants:
        step_aside(play)
    if (play.fight.field.fog or play.fight.field.rooms) and not is_finding_odds(play):
        look_around(play)


def _perform_as_named(play: Play[Any], line: Line) -> Checked | None:
    """Have whoever is named before the colon give the command. If it is a check, return who failed and who passed."""
    command, actors = line.command, line.actor.all(play) if line.actor.parts else []
    is_a_check = command.takes_group and any(
        one and one.run is command.run for one in (check_command(rules_of(play)), save_command(rules_of(play)))
    )
    if actors[1:]:
        if not command.takes_group:
            many = f"{quote_value(line.actor)} names {len(actors)} combatants"
            raise Refused(f"{many}, and only a check or a roll can be made by several at once")
        checked = group_checks.roll_each(play, actors, line)
        return checked if is_a_check or checked.failed or checked.passed else None
    if actors:
        play.set_context(actor=actors[0].id)
    _perform(play, line)
    if not is_a_check:
        return None
    has_passed, roller = play.scored and play.scored.hit, (play.actor.id,)
    return Checked(roller if has_passed is False else (), roller if has_passed else ())


def _perform(play: Play[Any], line: Line) -> None:
    command = line.command
    has_no_doer = play.context.actor is None and (play.in_effect or play.fight.turn is None)
    if has_no_doer and not command.needs_doer:
        line.run(play)
        return
    if command.acted:
        actor = play.actor
        if play.context.cause != actor.id:
            play.set_context(cause=actor.id)
        if not play.context.effect:
            play.action_of = actor.id
        if command.needs_up and actor.state != "up":
            if play.context.effect and not (play.context.forced or play.mode == "rehearsal"):
                raise NothingToDo(f"{actor.name} is {actor.state}")
            play.require(False, f"{actor.name} is {actor.state} and cannot act")
        if actor.combatant.aware is False and command.step == "combat":
            alert(play, [actor])
            look_as(play, actor.combatant.side)
    # With free turns, the prep step is the bonus action, which picking something up does not use.
    if command.step and not (command.step == "prep" and play.rules.has_free_turns):
        # `isinstance` is slow for an abstract class, and every turn of a forecast comes here.
        is_an_attack = Attack in type(command.run).__mro__
        if command.replaces_an_attack and play.rules.has_free_turns:
            is_an_attack = not play.actor.combatant.routine
        use_step(play, command.step, to_attack=is_an_attack)
    line.run(play)


def play_effect_line(play: Play[Any], text: str) -> None:
    """Play a line of the running effect. Its bearer does whatever needs a doer, and no step is used."""
    running, scope = play.context.effect, scope_of(play)
    assert running
    try:
        line = read_line(with_harm(text, running.harm, running.kind), scope)
    except NotUnderstood as refusal:
        add_offer(refusal, text, scope)
        raise
    if line.command.not_in_effects:
        raise Refused(f"An effect cannot use `{line.command.verb}`; {line.command.not_in_effects}")
    if line.command.acted and line.command.needs_doer and not line.actor and running.bearer is None:
        raise Refused("Say who does that, with `NAME:` before it")
    names, doer = running.names, running.bearer.id if running.bearer else None
    targets = names.get("target", ())
    try:
        for some in [[one] for one in targets] if targets[1:] and line.takes_one_target else [None]:
            running.names = {**names, "target": some} if some else names
            with play.within(actor=doer, cause=doer):
                run_alone(play, line)
    finally:
        running.names = names


RUNNERS = Runners(commands_of, read_line, run_command, run_alone, play_effect_line)
