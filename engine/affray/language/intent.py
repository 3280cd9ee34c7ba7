"""What a line asks for, once it has been read. Each command has an intent of its own, or one of the few here."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple

from affray.language.free_text import in_quotes, read_text
from affray.language.name_text import read_names, whole_name
from affray.language.scope import Scope
from affray.language.selectors import BOUND, NOBODY, Part, Selector
from affray.language.tokens import Tokens

_DURATION_WORDS = ("until", "round", "rounds", "turn", "turns", "except", "but")
_OTHER_STATES = {"^(?:dead|unconscious)$": "`kill` and `damage` do that"}


class Intent(Struct, frozen=True):
    """`str` writes it back, as words that read as an equal intent."""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> "Intent":
        """Take the words after the verb. Any that are left are then refused."""
        return cls()

    def words(self) -> Iterable[object]:
        """Return what is written after the verb. Anything that is false is left out."""
        return astuple(self)

    def __str__(self) -> str:
        return " ".join([str(word) for word in self.words() if word])

    def selectors(self) -> list[Selector]:
        return [one for one in astuple(self) if isinstance(one, Selector)]

    def inflicts(self) -> Iterable[str]:
        """Return the conditions and the kinds of harm that it brings."""
        return ()

    def helps(self, low_is_good: bool) -> bool:
        """Return whether a change is for the better, for those whom it names."""
        return False


class Instead(Intent, frozen=True):
    """The line is another way to give this command, as `heal Kira 5 temp` is `temp Kira 5`."""

    command: str


class Whom(Intent, frozen=True):
    who: Selector = NOBODY

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        return cls(read_names(words, scope, needs_commas=False))

    @classmethod
    def read_if_any(cls, words: Tokens, scope: Scope) -> Self:
        return cls.read(words, scope) if words else cls()


class Out(Intent, frozen=True):
    """They leave the fight."""

    who: Selector
    reason: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        return cls(
            read_names(words, scope),
            read_text(words, scope, "the reason", keywords=_DURATION_WORDS, phrases=_OTHER_STATES),
        )

    def words(self) -> Iterable[object]:
        return self.who, in_quotes(self.reason)


class Text(Intent, frozen=True):
    """All of the line after the verb is text."""

    text: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        if not words:
            raise words.refusal("Give the text")
        return cls(words.rest())

    def words(self) -> Iterable[object]:
        return [in_quotes(self.text, "")]


class OwnWords(Intent, frozen=True):
    """The words of a command that a rule set reads as it plays it."""

    text: str = ""
    named: Selector = NOBODY
    """Those whose whole names are among the words."""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        text, parts = words.peek_rest(), []
        while words:
            if name := whole_name(words, scope):
                parts.append(Part("name", name))
            elif scope.in_effect and words.peek().lower() in BOUND:
                parts.append(Part("bound", words.word("who").lower()))
            else:
                words.skip()
        return cls(text, Selector(tuple(parts), is_single=True))

    def words(self) -> Iterable[object]:
        return [self.text]
