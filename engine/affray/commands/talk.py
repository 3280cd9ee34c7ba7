"""`say` and `whisper`, in the GM's own voice, or with `NAME:` as a combatant."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Self

from affray.base.text import SECRETLY
from affray.fight.events import Told
from affray.fight.play import Fighter, Play
from affray.language.free_text import in_quotes
from affray.language.intent import Intent, Text
from affray.language.name_text import read_names, whole_name
from affray.language.scope import Scope
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, outside_quotes
from affray.ruleset.command import Command, names


def _speaker(play: Play[Any]) -> Fighter[Any] | None:
    """An effect's lines are the GM's words, even if the effect has a bearer."""
    return None if play.context.actor is None or play.in_effect else play.actor


class Say(Text, frozen=True):
    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        bare = outside_quotes(words.peek_rest())
        # In the middle of a sentence, the word is only part of what is said.
        if (found := SECRETLY.search(bare)) and (not found.start() or found.end() == len(bare)):
            doubt = "Everyone sees what `say` says; use `whisper`, or put the words in quotes to say them all"
            scope.doubt(doubt, found[0].strip(" ,.!()"), (words.peek_rest(), in_quotes(words.peek_rest(), "")))
        return super().read(words, scope)


class Whisper(Intent, frozen=True):
    to: Selector
    """The GM hears every whisper, so `gm` names nobody."""
    text: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        to = NOBODY
        if not whole_name(words.copy(), scope) and words.keyword("gm", "to gm", "to the gm"):
            if words.take([","]) and whole_name(words.copy(), scope):
                to = read_names(words, scope)
        else:
            if not whole_name(words.copy(), scope):
                words.keyword("to")
            to = read_names(words, scope)
        words.take([":"])
        if not words:
            raise words.refusal("Say what to whisper")
        return cls(to, words.rest())

    def words(self) -> Iterable[object]:
        return self.to or "gm", in_quotes(self.text)


def _say(play: Play[Any], intent: Say) -> None:
    if speaker := _speaker(play):
        play.tell("", speaker, f" says: {intent.text}", tone="note")
    else:
        play.tell("", intent.text, tone="note")


def _whisper(play: Play[Any], intent: Whisper) -> None:
    speaker, hearing, text = _speaker(play), intent.to.all(play) if intent.to else [], intent.text
    parts: list[str | int] = [speaker.id, " whispers to "] if speaker else ["The GM whispers to "]
    for one in hearing:
        parts += [one.id, ", "]
    if hearing:
        parts[-1] = f": {text}"
    else:
        parts.append(f"the GM: {text}")
    only_for = tuple(part for part in parts if isinstance(part, int))
    if play.narrating:
        play.emit(Told(tuple(parts), tone="note", secret=play.context.secret or not only_for, only_for=only_for))


_talk = partial(Command, prompts="text", offered=lambda _: False, does="talk")
COMMANDS = (
    _talk("say TEXT", "Say something that everyone sees", _say, key="'", label="say", read=Say.read),
    _talk(
        "whisper NAMES|gm TEXT",
        "Say something that only their players and the GM see",
        _whisper,
        (lambda play: ["gm", *names(play)], ()),
        key='"',
        label="whisper",
        read=Whisper.read,
    ),
)
