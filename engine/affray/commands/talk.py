"""`say` and `whisper`, in the GM's own voice, or with `NAME:` as a combatant."""

from typing import Any

from affray.base.errors import Refused
from affray.commands.secrecy import starts_or_ends_with_secretly
from affray.fight.events import Told
from affray.fight.play import Fighter, Play
from affray.language.words import Words
from affray.ruleset.command import Command, names


def _speaker(play: Play[Any]) -> Fighter[Any] | None:
    """An effect's lines are the GM's words, even if the effect has a bearer."""
    return None if play.out_of_turn is None or play.in_effect else play.actor


def _say(play: Play[Any], words: Words) -> None:
    if not words:
        raise words.refusal("Say what to tell the table")
    if not play.in_effect and starts_or_ends_with_secretly(words.peek_rest()):
        raise Refused("Everyone sees what `say` says; use `whisper`, or put the words in quotes to say them all")
    if speaker := _speaker(play):
        play.tell("", speaker, f" says: {words.rest()}", tone="note")
    else:
        play.tell("", words.rest(), tone="note")


def listeners(play: Play[Any], words: Words) -> list[Fighter[Any]]:
    """Take the names at the start of a whisper. The GM hears every whisper, so `gm` names nobody."""
    if words.copy().whole_name(play) is None and words.peek().lower().rstrip(":") == "gm":
        words.word("who")
        return listeners(play, words) if words.take([","]) and words.copy().whole_name(play) else []
    return words.fighters(play)


def _whisper(play: Play[Any], words: Words) -> None:
    speaker, hearing = _speaker(play), listeners(play, words)
    text = words.rest().removeprefix(":").strip()
    if not text:
        raise words.refusal("Say what to whisper")
    parts: list[str | int] = [speaker.id, " whispers to "] if speaker else ["The GM whispers to "]
    for one in hearing:
        parts += [one.id, ", "]
    if hearing:
        parts[-1] = f": {text}"
    else:
        parts.append(f"the GM: {text}")
    only_for = tuple(part for part in parts if isinstance(part, int))
    if play.narrating:
        play.emit(Told(tuple(parts), tone="note", secret=play.in_secret or not only_for, only_for=only_for))


SAY = Command(
    "say TEXT", "Say something that everyone sees", _say, key="'", label="say", prompts="text", offered=lambda _: False
)
WHISPER = Command(
    "whisper NAMES|gm TEXT",
    "Say something that only their players and the GM see",
    _whisper,
    (lambda play: ["gm", *names(play)], ()),
    key='"',
    label="whisper",
    prompts="text",
    offered=lambda _: False,
)
COMMANDS = (SAY, WHISPER)
