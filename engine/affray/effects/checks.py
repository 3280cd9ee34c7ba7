"""Has a combatant make the game's own check, as an effect or a group needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import fold
from affray.fight.effect import Effect
from affray.fight.effect_text import with_harm
from affray.fight.events import Told
from affray.fight.odds import as_one
from affray.fight.play import Fighter, Play
from affray.language.words import Words
from affray.ruleset.check import Check
from affray.ruleset.rule_set import check_command, rules_of, save_command


def passes(who: Fighter[Any], how: str, is_a_save: bool = True) -> bool:
    """Return whether they pass the roll that these words of `check` describe, or of `save` in a game that has it."""
    play, command = who.play, (save_command if is_a_save else check_command)(rules_of(who.play))
    if command is None:
        raise Refused("These rules have no `check`")

    how = with_harm(how, play.context.effect.harm if play.context.effect else 1)

    def check() -> bool:
        passed = result_of(who, partial(command.run, play, Words(how, command.usage)))
        if passed is None:
            raise Refused(f"`{how}` has nothing to beat; the form is `{command.usage}`")
        # Odds need go on only once for a pass and once for a failure, whatever the total was.
        play.scored = None
        return passed

    return as_one(who, check)


def against(effect: Effect, inflicted: Iterable[str]) -> tuple[str, ...]:
    """Return the words for which an `if` such as `against magic` holds."""
    words = [*map(fold, inflicted), *["magic"] * effect.magical]
    return (*words, *["poison"] * ("poisoned" in words))


def can_resist(who: Fighter[Any]) -> bool:
    if who.state != "down":
        return who.state == "up"
    command = save_command(rules_of(who.play))
    return bool(command and isinstance(command.run, Check) and command.run.is_made_when_down)


def result_of(who: Fighter[Any], check: Callable[[], object]) -> bool | None:
    """Have them act out of turn. Return whether they passed, or None if only the GM can say."""
    play = who.play
    play.scored = None
    with play.within(actor=who.id, cause=who.id):
        check()
    return _verdict(play)


def _verdict(play: Play[Any]) -> bool | None:
    return play.scored.hit if play.scored else None


@contextmanager
def in_a_group(play: Play[Any], rollers: Sequence[Fighter[Any]]) -> Iterator[None]:
    with play.within(asking=replace(play.context.asking, group=tuple(one.id for one in rollers if rollers[1:]))):
        yield


@contextmanager
def in_secret(play: Play[Any]) -> Iterator[None]:
    """Make rolls that only the GM sees. They change nothing but the log, since a change could give them away."""
    fight, start = play.fight, len(play.events)
    with play.within(secret=True, asking=replace(play.context.asking, secret=True)):
        try:
            yield
        finally:
            play.events[start:] = [event for event in play.events[start:] if isinstance(event, Told)]
            play.rewind(fight)
