"""Turns and steps, which are the same under every rule set (T1, T2, T4).

The turn belongs to a combatant. The fight records whose places have come this round, and `next` takes the first in the
order whose place has not. So adding, removing and reordering need no special cases. A rule for the start or end of a
turn runs inside the action that passes the turn, so it can roll and ask like any other.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.fight.conditions import forbids, reach, stopping_condition
from affray.fight.context import THE_RULES
from affray.fight.events import AttackMade, Passed, RoundBegan, Stepped, TurnBegan, Waiting
from affray.fight.play import Fighter, Play
from affray.fight.protocols import Effects
from affray.fight.speed import counts_movement, movement_left
from affray.fight.state import STEPS, Fight, Step

COMBAT_IS_SPENT = "combat is spent"
"""The mark of someone who has given up their combat step before their move."""
BONUS_IS_SPENT = "bonus is spent"
FREE_STEPS = {"move": "movement", "combat": "action", "prep": "bonus action", "done": "turn"}
_MOST_ROUNDS_WITH_NO_TURN = 3
_ON_OTHERS_TURNS = ("after a turn", "turn starts nearby")
_OPEN = {step: STEPS[place:] for place, step in enumerate(STEPS)}
_AFTER = {step: Stepped(following) for step, following in pairwise(STEPS)}


def require_turns(fight: Fight) -> None:
    if fight.exploring:
        raise Refused("There are no turns while the party explores; `march` moves it, and `alert` starts a fight")
    if fight.in_camp:
        way_on = "`explore` goes back to the dungeon" if fight.before_camp else "`then` goes on to the next fight"
        raise Refused(f"There are no turns in camp; {way_on}")


def cut_in(fighter: Fighter[Any]) -> None:
    """Give this combatant the turn now. Whoever had it has not yet acted, and gets it back afterwards."""
    play = fighter.play
    if play.fight.turn is not None:
        play.emit(Waiting(play.fight.turn))
    begin_turn(fighter)


def pass_turn(play: Play[Any]) -> None:
    """T2: give the turn to the first who is up and has had no place this round, wherever they now are in the order."""
    fight = play.fight
    require_turns(fight)
    is_plain = not (play.turn_rules or fight.timed or fight.has_effects)
    if is_plain and _pass_plainly(play):
        return
    if not is_plain:
        end_turn(play)
    # Rules for the start of a turn could fell and wake someone for ever, and conditions could skip every turn.
    last_round = fight.round + (1 if fight.has_effects else _MOST_ROUNDS_WITH_NO_TURN)
    while _is_anyone_up(play):
        passed = play.fight.passed
        for who in play.fight.order:
            if not passed >> who & 1:
                if _takes_place(play.fighters[who]):
                    return
                break
        else:
            if play.fight.round >= last_round:
                play.tell("E2", "Nobody can take a turn this round; `next` goes on", tone="note", secret=True)
                break
            reach(play, None, "end")
            begin_round(play)
            if is_plain and _pass_plainly(play):
                return
    play.emit(TurnBegan(None))


def _pass_plainly(play: Play[Any]) -> bool:
    """Pass the turn within this round, when nothing can happen between two turns. Return whether that could be done.

    This is only a short cut, for the commonest step of a simulation.
    """
    passed, fighters = play.fight.passed, play.fighters
    skipped: list[int] = []
    for who in play.fight.order:
        if passed >> who & 1:
            continue
        fighter = fighters[who]
        if fighter.combatant.holding:
            return False
        if fighter.state == "up":
            if skipped:
                play.emit(Passed(tuple(skipped)))
            play.emit(TurnBegan(who))
            if play.narrating:
                play.tell("T2", fighter, "'s turn", tone="turn")
            return True
        skipped.append(who)
    return False


def _is_anyone_up(play: Play[Any]) -> bool:
    # A simulation asks this on every turn, and a loop is three times as quick as `any`.
    for who in play.fight.order:  # noqa: SIM110
        if play.fighters[who].state == "up":
            return True
    return False


def _takes_place(fighter: Fighter[Any]) -> bool:
    """Play what happens as their place in the order comes. Return whether they have a turn to play."""
    if fighter.combatant.holding:
        _lapse(fighter)
    if fighter.state != "up":
        _skip_turn(fighter)
        return False
    if begin_turn(fighter):
        return True
    if fighter.state != "up":
        fighter.play.emit(Passed((fighter.id,), had_begun=True))
    _finish_turn(fighter, fighter.play.fight.round)
    return False


def _skip_turn(fighter: Fighter[Any]) -> None:
    """Go past the place of someone who is not up."""
    play = fighter.play
    play.emit(Passed((fighter.id,)))
    if "on_turn_skipped" in play.turn_rules:
        _run_rule(fighter, play.rules.on_turn_skipped)
    if play.fight.timed:
        reach(play, fighter.id, "start")
        reach(play, fighter.id, "end")


def begin_turn(fighter: Fighter[Any]) -> bool:
    """Return whether they can play the turn. T11: a turn starts only once, even if it is held or interrupted."""
    play = fighter.play
    require_turns(play.fight)
    has_started = play.fight.resuming >> fighter.id & 1
    if fighter.combatant.holding:
        has_started = True
        fighter.update(holding=False)
    play.emit(TurnBegan(fighter.id))
    if play.narrating:
        play.tell("T2", fighter, "'s turn", tone="turn")
    if "on_turn_start" in play.turn_rules and not has_started and fighter.state == "up":
        _run_rule(fighter, play.rules.on_turn_start)
    if play.fight.has_effects and play.effects and not has_started:
        return _begin_with_effects(fighter, play.effects)
    if play.fight.timed:
        reach(play, fighter.id, "start")
    return fighter.state == "up"


def _begin_with_effects(fighter: Fighter[Any], effects: Effects) -> bool:
    """E2: durations end last, so that a condition that lasts N rounds acts, or skips a turn, N times."""
    play = fighter.play
    _renew(fighter)
    if not (_has_effects(fighter) or play.fight.timed):
        return fighter.state == "up"
    effects.start_turn(fighter)
    before = stopping_condition(fighter) if fighter.combatant.conditions else None
    if play.fight.timed:
        reach(play, fighter.id, "start")
    if fighter.state != "up" or fighter.id not in play.fight.order:
        return False
    if not (before or fighter.combatant.conditions):
        return True
    stopping = before if before and before.until and before.until.counted else stopping_condition(fighter)
    if stopping:
        play.tell("E2", fighter, " loses the turn", result="" if stopping.secret else stopping.name, tone="bad")
    return stopping is None


def _renew(fighter: Fighter[Any]) -> None:
    """X1, X3, X4, P7: what lasts until their turn starts."""
    one = fighter.combatant
    if one.readied:
        fighter.play.tell("X3", fighter, "'s readied action lapses", tone="note", secret=not one.hero)
    if one.has_reacted or one.readied or one.struck:
        fighter.update(has_reacted=False, readied=None, struck=())
    if one.pools:
        pools = tuple([replace(pool, left=pool.most) if pool.renews == "turn" else pool for pool in one.pools])
        if pools != one.pools:
            fighter.update(pools=pools)


def _has_effects(fighter: Fighter[Any]) -> object:
    one, fight = fighter.combatant, fighter.play.fight
    return one.conditions or one.specials or one.items or fight.zones or not fight.features.isdisjoint(_ON_OTHERS_TURNS)


def end_turn(play: Play[Any]) -> None:
    """T11: a turn that is held has not ended."""
    fighter = play.turn
    if fighter and not fighter.combatant.holding:
        _finish_turn(fighter, play.fight.round)


def _lapse(fighter: Fighter[Any]) -> None:
    """End a held turn that was never played, because its holder's place has come again."""
    fighter.update(holding=False)
    _finish_turn(fighter, fighter.play.fight.round - 1)


def _finish_turn(fighter: Fighter[Any], of_round: int) -> None:
    play = fighter.play
    if "on_turn_end" in play.turn_rules and fighter.state == "up" and fighter.id in play.fight.order:
        _run_rule(fighter, play.rules.on_turn_end)
    if play.fight.has_effects and play.effects and _has_effects(fighter):
        play.effects.end_turn(fighter)
    if play.fight.timed:
        reach(play, fighter.id, "end", of_round)


def _run_rule(fighter: Fighter[Any], rule: Callable[[Fighter[Any]], None]) -> None:
    """The actor did not choose to run this rule, so `force` does not cover it, and its questions are imposed."""
    play = fighter.play
    with play.within(cause=THE_RULES, forced=False):
        rule(fighter)


def was_skipped(fighter: Fighter[Any]) -> bool:
    """Return whether they lost this round's turn to the fall that still keeps them down."""
    return bool(fighter.play.fight.skipped >> fighter.id & 1)


def give_back_turn(fighter: Fighter[Any], rule: str) -> None:
    fighter.play.emit(Waiting(fighter.id, whole_turn=True))
    fighter.play.tell(rule, fighter, " gets the lost turn back, and goes next", tone="good")


def use_step(play: Play[Any], step: Step, to_attack: bool = False) -> None:
    """T1: taking a step gives up the earlier ones. T6: none is used out of turn, or once the fight has ended."""
    fight = play.fight
    actor = play.actor
    if actor.combatant.conditions and not play.context.effect and (stopping := stopping_condition(actor)):
        play.require(False, f"{actor.name} cannot act" + ("" if stopping.secret else f" while {stopping.name}"))
    if play.context.actor is not None or fight.ended:
        return
    if play.rules.has_free_turns and step != "combat":
        _use_freely(actor, step)
    elif step not in _OPEN[fight.step] or (fight.marks and not is_open(play, step)):
        play.require(False, why_closed(play, step).replace("the", f"{actor.name}'s", 1))
    elif step == "move" and fight.marks and actor.has_mark(COMBAT_IS_SPENT):
        play.emit(Stepped("prep"))
    elif to_attack and fight.attacks_made + 1 < actor.combatant.attacks and not forbids(actor, "second attack"):
        play.emit(AttackMade())
    else:
        if step == "combat" and not to_attack and is_between_attacks(play):
            play.require(False, f"{play.actor.name} has begun to attack, and has only attacks left in this step")
        play.emit(_AFTER[step])


def _use_freely(actor: Fighter[Any], step: Step) -> None:
    """F1: `Fight.step` follows only the action. It is `move` until anything is done, and `prep` after the action."""
    play = actor.play
    # A move that is too far is refused by its own rule, which can say why.
    is_allowed = play.fight.step != "done" if step == "move" else is_open(play, step)
    play.require(is_allowed, why_closed(play, step).replace("the", f"{actor.name}'s", 1))
    if step == "prep":
        actor.mark(BONUS_IS_SPENT)
        if forbids(actor, "both actions"):
            play.emit(Stepped("prep"))
    elif play.fight.step == "move":
        play.emit(Stepped("combat"))


def why_closed(play: Play[Any], step: Step) -> str:
    return f"the {FREE_STEPS[step]} is used" if play.rules.has_free_turns else f"the {step} step is over"


def is_open(play: Play[Any], step: Step) -> bool:
    fight = play.fight
    if play.rules.has_free_turns and step != "combat" and play.turn and counts_movement(play.turn):
        can_dash = step == "move" and is_open(play, "combat") and not fight.attacks_made
        is_left = can_dash or movement_left(play.turn) if step == "move" else not play.turn.has_mark(BONUS_IS_SPENT)
        if step == "prep" and (fight.step == "prep" or fight.attacks_made) and forbids(play.turn, "both actions"):
            return False
        return bool(is_left) and fight.step != "done"
    is_spent = step == "combat" and (fight.turn, COMBAT_IS_SPENT) in fight.marks
    return play.context.actor is not None or fight.ended or (step in _OPEN[fight.step] and not is_spent)


def is_between_attacks(play: Play[Any]) -> bool:
    """Return whether the actor has made some of their attacks, so that their combat step allows only the rest."""
    return bool(play.fight.attacks_made) and play.context.actor is None and not play.fight.ended


def lose_turn(fighter: Fighter[Any]) -> bool:
    """Give up whatever steps are left, if this is their own action on their own turn."""
    play = fighter.play
    own = play.context.actor is None and play.fight.turn == fighter.id and play.fight.step != "done"
    if own:
        play.emit(Stepped("done"))
    return own


def require_someone_up(play: Play[Any]) -> None:
    if not play.fight.sides_up():
        raise Refused("Nobody is up to take a turn; `heal`, `revive` or `add` someone, or `end` the fight")


def outcome_text(sides_up: set[str]) -> str:
    """T4: what to say when the fighting is over, or nothing while it goes on."""
    if len(sides_up) > 1:
        return ""
    return f"Only one side is up: {next(iter(sides_up))}" if sides_up else "Nobody is up"


def begin_round(play: Play[Any]) -> None:
    play.emit(RoundBegan(play.fight.round + 1))
    if play.narrating:
        play.tell("T2", f"Round {play.fight.round}", tone="round")
    if play.fight.has_effects and play.effects:
        play.effects.start_round()
