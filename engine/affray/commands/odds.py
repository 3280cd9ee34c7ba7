"""Works out the odds of a whole command, or of the rest of a command that has begun."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from affray.base.errors import Refused
from affray.commands.autopilot import AUTOPILOT
from affray.commands.dispatch import run_command
from affray.commands.lines import head_of, read_line
from affray.dice.faces import Faces
from affray.fight.answers import Answer, Roller, TableAnswerer
from affray.fight.odds import Counting, odds_to_show
from affray.fight.play import Play
from affray.fight.questions import Choice, Dice, Odds, Option
from affray.fight.state import Fight
from affray.language.scope import scope_of
from affray.ruleset.registry import read_only_play
from affray.ruleset.rule_set import rules_of


class CommandOdds(Struct, frozen=True):
    actor: str
    rows: dict[str | None, Odds]
    """The odds against each defense. The only key is None if the defender has no choice of defense."""
    overall: Odds
    """The odds when everyone gives the best answer."""


def command_odds(fight: Fight, line: str, work: int) -> CommandOdds:
    """Return a command's odds. It is played out of turn, because the step that is open does not affect the odds."""
    play = read_only_play(fight)
    command = head_of(line, rules_of(play)).action
    if not line or (command and (not command.acted or command.run is AUTOPILOT.run)):
        raise Refused("Odds are for one combatant's action, such as `attack NAME` or `NAME: check STAT`")
    play.set_context(is_fresh=True)
    offered: set[str] = set()

    def odds_against(defense: str | None) -> Odds:
        def choose(question: Choice) -> Option[Any]:
            offered.update(option.answer for option in question.options)
            return next((option for option in question.options if option.answer == defense), None) or question.advised()

        return odds_to_show(play, run, Counting(work, choose))

    def run() -> None:
        play.set_context(actor=fight.turn)
        run_command(play, read_line(line, scope_of(play)))

    overall = odds_against(None)
    rows: dict[str | None, Odds] = {None: overall}
    if defenses := [defense for defense in rules_of(play).defenses if defense in offered]:
        rows = {defense: odds_against(defense) for defense in defenses}
    if all(odds.hit is None and not odds.amounts for odds in rows.values()):
        raise Refused("That action leaves nothing to chance; try an attack, first aid, a check or a roll")
    named = read_line(line, scope_of(play)).actor
    return CommandOdds((named.all(play)[0] if named else play.actor).name, rows, overall)


def odds_of_the_rest(play: Play[Any], line: str, answers: Sequence[Answer]) -> Odds:
    def run() -> None:
        if answers:
            play.answerer = _Resumed(play, answers)
        run_command(play, read_line(line, scope_of(play)))

    return odds_to_show(play, run, Counting())


class _Resumed(TableAnswerer):
    """Gives the recorded answers. With the last one, it restores the play's original answerer."""

    def __init__(self, play: Play[Any], answers: Sequence[Answer]) -> None:
        super().__init__(answers, None, Roller(0, 0, lambda _: False))
        self._play, self._original, self._answers_left = play, play.answerer, len(answers)

    def throw(self, question: Dice) -> Faces:
        self._use_one_answer()
        return super().throw(question)

    def choose(self, question: Choice) -> Option[Any]:
        self._use_one_answer()
        return super().choose(question)

    def decide(self, line: Callable[[], str]) -> str:
        self._use_one_answer()
        return super().decide(line)

    def _use_one_answer(self) -> None:
        self._answers_left -= 1
        if not self._answers_left:
            self._play.answerer = self._original
