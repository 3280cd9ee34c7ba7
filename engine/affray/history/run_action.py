"""Runs an action against the history, and makes the record of what it did. Nothing here changes anything."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import quote_value
from affray.commands.dispatch import run_line, with_dispatcher
from affray.commands.wording import plain_line
from affray.dice.seeded import DiceMode
from affray.fight.answers import Ahead, Answer, Diverged, Early, Gathering, Roller, Spot, TableAnswerer, Unanswered
from affray.fight.events import Event, Harmed
from affray.fight.perception import is_secret
from affray.fight.play import Play
from affray.fight.questions import Choice, Question
from affray.fight.state import Fight
from affray.history.records import Played, Player, SecretWait
from affray.history.tree import Action, History
from affray.ruleset.registry import read_only_play

_STALE = "This action was begun under rules that have since been corrected; `cancel` it and play it again"


class _Run(Struct, frozen=True):
    events: tuple[Event, ...] = ()
    given: tuple[Answer, ...] = ()
    question: Question | None = None
    warnings: Sequence[str] = ()
    has_earlier_rules: bool = False
    given_early: tuple[Early, ...] = ()
    spot: Spot | None = None
    ahead: Sequence[Ahead] = ()


def begin(
    history: History,
    command: str,
    by: Player | None = None,
    fight: Fight | None = None,
    warnings: list[str] | None = None,
) -> Played:
    """Run a new command, and add its warnings to `warnings`. Give `fight` to try it on another state."""
    at_head, drawn = (history.head.fight, history.head.drawn) if history.actions else (history.opening, 0)
    play = play_for(fight or at_head, by)
    play.set_context(is_fresh=True)
    run = _run(history, play, command, (), None, drawn, history.dice, _gathering(history, play, drawn))
    if warnings is not None:
        warnings += run.warnings
    return Played(
        history.length + 1, command, run.given, run.events, run.question is not None, by, wait_for(run.question)
    )


def answer(
    history: History, reply: str, warnings: list[str] | None = None, by_the_gm: bool = True, who: int | None = None
) -> Played:
    """Run the unfinished action again from its start, one answer further. `who` is whose question it answers."""
    action = history.head
    so_far = _so_far(history, action, history.dice)
    if so_far.question is None:
        raise Refused(_STALE)
    play = play_for(history.fight_before(action), action.by, so_far.has_earlier_rules)
    gathering = _gathering_for(history, play, action)
    gathering.reply_for = None if who == so_far.question.who else who
    run = _run(history, play, action.command, action.answers, reply, action.drawn, history.dice, gathering, by_the_gm)
    if warnings is not None:
        warnings += run.warnings[len(so_far.warnings) :]
    events, is_asking = run.events[len(so_far.events) :], run.question is not None
    return Played(history.length + 1, None, run.given, events, is_asking, None, wait_for(run.question), run.given_early)


def with_fewer_answers(history: History, answers: tuple[Answer, ...]) -> Played:
    """Return the unfinished action as it was when it had only these."""
    action = history.head
    run = _run(history, play_for(history.fight_before(action), action.by), action.command, answers)
    return Played(
        history.length + 1, action.command, answers, run.events, True, action.by, wait_for(run.question), action.early
    )


def question_after(history: History, command: str, by: Player, replies: Sequence[str]) -> Question | None:
    """Return where a command would stop after these replies, if it were played before any unfinished action."""
    answers: tuple[Answer, ...] = ()
    for reply in (None, *replies):
        play = play_for(history.fight_without_open_action, by)
        play.set_context(is_fresh=True)
        run = _run(history, play, command, answers, reply, history.head.drawn, history.dice)
        answers += run.given
    return run.question


def wait_for(question: Question | None) -> SecretWait:
    if question is None or not question.asking.secret:
        return ""
    return "between turns" if question.asking.between_turns else "in a turn"


def open_question(history: History, action: Action) -> Question | None:
    if not action.asking:
        return None
    return _so_far(history, action, history.dice).question or Choice(action.fight.turn or 0, _STALE, "", (), "cancel")


def everyone_asked(history: History, action: Action) -> list[Ahead]:
    """Return whoever has the open question, and then those who are being asked with them."""
    if (question := open_question(history, action)) is None:
        return []
    run = _so_far(history, action, history.dice)
    return [Ahead(question.who, question, (), run.spot or (0, question.who, len(action.answers))), *run.ahead]


def _gathering(history: History, play: Play[Any], drawn: int, early: Sequence[Early] = ()) -> Gathering:
    return Gathering(roller_for(play, history.header.seed, drawn, history.dice), early)


def _gathering_for(history: History, play: Play[Any], action: Action) -> Gathering:
    return _gathering(history, play, action.parent.drawn if action.parent else 0, action.early)


@lru_cache(maxsize=4)
def _so_far(history: History, action: Action, dice: DiceMode) -> _Run:
    """Return what the recorded answers produce and the question that they lead to.

    An action that today's rules would have begun differently goes on by the earlier ones, if those fit it.
    Every seat's view asks for this, and then the next answer does. The cache also keeps the question's odds.
    `dice` is in its key since that decides who is asked in a gather.
    """
    runs = []
    for has_earlier_rules in (False, True):
        play = play_for(history.fight_before(action), action.by, has_earlier_rules)
        try:
            run = _run(history, play, action.command, action.answers, gathering=_gathering_for(history, play, action))
        except (Diverged, Refused):
            continue
        if run.question and _outline(run.events) == _outline(action.events):
            return run
        runs.append(run)
    return next((run for run in runs if run.question), _Run())


def _outline(events: Sequence[Event]) -> list[object]:
    """Return what must agree between two runs of one action. The wording of the log may change between releases."""
    return [one if isinstance(one, Harmed) else type(one) for one in events]


def _run(
    history: History,
    play: Play[Any],
    command: str,
    recorded: tuple[Answer, ...],
    reply: str | None = None,
    drawn: int = 0,
    dice: DiceMode | None = None,
    gathering: Gathering | None = None,
    by_the_gm: bool = False,
) -> _Run:
    roller = roller_for(play, history.header.seed, drawn, dice)
    play.answerer = answerer = TableAnswerer(recorded, reply, roller, by_the_gm, gathering)
    stop = _until_a_question(play, command)
    if answerer.spare_faces:
        raise Refused(f"That is more faces than the group rolls, and {quote_value(answerer.spare_faces)} is left over")
    run = _Run(tuple(play.events), tuple(answerer.given), None, play.warnings, play.context.has_earlier_rules)
    if stop is None:
        return run
    return replace(
        run, question=stop.question, given_early=tuple(answerer.given_early), spot=stop.spot, ahead=stop.ahead
    )


def play_for(fight: Fight, by: Player | None, has_earlier_rules: bool = False) -> Play[Any]:
    """Return a Play for the GM or a player. A player's leaves out the hidden, so that no refusal can reveal them."""
    play = read_only_play(fight.as_players_name_it() if by else fight)
    play.set_context(has_earlier_rules=has_earlier_rules, renumbers=not (fight.seen_as or has_earlier_rules))
    if by:
        unseen = frozenset(who for who in range(len(fight.combatants)) if is_secret(fight, who, by.own))
        play.set_context(unseen=unseen, by_a_player=True)
    with_dispatcher(play)
    return play


def roller_for(play: Play[Any], seed: int, drawn: int, dice: DiceMode | None) -> Roller:
    """Return the app's dice for an action. With no `dice` mode, the app answers nothing for anyone."""

    def app_rolls_for(who: int) -> bool:
        asked = play.fight.combatants[who]
        is_a_players = asked.hero and not play.context.asking.secret
        # A wait for the dice of someone who is unaware, or still to arrive, would give them away.
        is_away = bool(asked.arrives) or (asked.aware is False and who in play.fight.never_seen)
        return dice is not None and (dice == "auto" or asked.auto or is_away or (dice == "heroes" and not is_a_players))

    def app_chooses_for(who: int) -> bool:
        # What they do on purpose is still the GM's to say.
        return dice is not None and play.fight.combatants[who].auto and play.context.cause not in (None, who)

    return Roller(seed, drawn, app_rolls_for, app_chooses_for)


def perform(play: Play[Any], command: str) -> Question | None:
    """Run the line, and return the question that it stopped at, if there is one."""
    stop = _until_a_question(play, command)
    return stop.question if stop else None


def _until_a_question(play: Play[Any], command: str) -> Unanswered | None:
    try:
        # An older save may have a name before the colon that has since become the start of a command.
        run_line(play, plain_line(command, play) if command else command)
    except Unanswered as unanswered:
        return unanswered
    return None
