"""E7: checks that a whole group makes, and the commands `morale` and `surprise`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self

from affray.base.errors import NothingToDo, Refused
from affray.commands.gm import put_out
from affray.effects import checks
from affray.effects.aiming import in_order
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.events import Checked
from affray.fight.gather import gather
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Until
from affray.fight.turns import pass_turn
from affray.language.intent import Intent, OwnWords, Whom
from affray.language.name_text import read_names, starts_with_a_name
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens
from affray.ruleset.check import Check
from affray.ruleset.command import Command, names_and_groups
from affray.ruleset.line import Line
from affray.ruleset.rule_set import check_command, rules_of

_SURPRISED = "surprised"


def roll_each(play: Play[Any], group: Sequence[Fighter[Any]], line: Line) -> Checked:
    """Have each of them who is up give the line's command. Return who failed and who passed."""
    rollers = [one for one in in_order(play, group) if one.state == "up"]
    if not rollers:
        raise NothingToDo("None of them is up")
    roll: Callable[[Fighter[Any]], object]
    if isinstance(check := line.command.run, Check) and not str(line.intent):
        # The GM is asked what to roll only once.
        roll = partial(check.resolve, trial=check.ask_trial(rollers[0]))
    else:
        roll = partial(_run, line)
    with checks.in_a_group(play, rollers):
        results = gather(rollers, lambda one: (one, checks.result_of(one, partial(roll, one))))
    failed, passed = ([one for one, result in results if result is wanted] for wanted in (False, True))
    if failed or passed:
        # Players have seen each roll that they may see, and this list could name someone hidden.
        words = ("Failed: ", failed) if failed else ("Nobody failed",)
        play.tell("E7", *words, tone="bad" if failed else "good", secret=True)
    return Checked(tuple(one.id for one in failed), tuple(one.id for one in passed))


def _run(line: Line, who: Fighter[Any]) -> None:
    line.run(who.play)


class Morale(Intent, frozen=True):
    who: Selector
    check: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        if not starts_with_a_name(words, scope):
            words.keyword("check", "check for", "for")
        who = read_names(words, scope)
        words.take([":"])
        words.keyword("check")
        return cls(who, words.rest(unquote=False))

    def words(self) -> Iterable[object]:
        return [f"{self.who}: {self.check}" if self.check else self.who]


def _morale(play: Play[Any], intent: Morale) -> None:
    command = check_command(rules_of(play))
    if command is None:
        raise Refused("These rules have no `check`; `flee NAMES` has them run")
    group, how = intent.who.all(play, with_hidden=play.context.has_earlier_rules), intent.check
    if not how and isinstance(command.run, Check):
        how = command.run.morale
    if all(one.state != "up" for one in group):
        raise NothingToDo("None of them is up")
    play.tell("E7", "Morale is tested", tone="note", secret=all(one.is_secret for one in group))
    checked = roll_each(play, group, Line(command, OwnWords(how)))
    if not (checked.failed or checked.passed):
        raise Refused(f"That check has nothing to beat; the form is `{command.usage}`")
    play.emit(checked)
    if checked.failed:
        put_out(play, [play.fighters[who] for who in checked.failed], "fled")


def _surprise(play: Play[Any], intent: Whom) -> None:
    group = intent.who.all(play)
    place = conditions.definition_named(_SURPRISED, play.fight.definitions)
    if place is None:
        place = conditions.define(play, Effect(_SURPRISED, "turn start", skips_turn=True, on_the_spot=True))
    has_not_acted = play.fight.step == "move" and not play.in_effect
    gifts = []
    for fighter in group:
        # E10: a turn that is under way is the one that they lose. One that is just ending has nothing left to lose.
        until = conditions.to_turn(play.fight, fighter.id, "end", not_this_one=play.context.asking.between_turns)
        gifts.append((fighter, Condition(_SURPRISED, until=until, definition=place)))
        if play.rules.has_standard_conditions:
            # Some blows count against the surprised for the whole round, even after their turn.
            gifts.append((fighter, Condition("ambushed", until=Until(max(play.fight.round, 1)), quiet=True)))
    conditions.give_each(gifts, "E7")
    if has_not_acted and play.turn in group and play.turn and conditions.stopping_condition(play.turn):
        play.tell("E2", play.turn, " loses the turn", result=_SURPRISED, tone="bad")
        pass_turn(play)


COMMANDS = (
    Command("surprise NAMES", "Have each of them lose a turn", _surprise, (names_and_groups,), read=Whom.read),
    Command(
        "morale NAMES [: CHECK]",
        "Have each of them check, and those who fail flee",
        _morale,
        (names_and_groups,),
        read=Morale.read,
    ),
)
