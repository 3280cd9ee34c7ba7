"""Errors that a user can fix. Each message names the cause and the fix, and is shown to the user unchanged."""


class AffrayError(Exception):
    """The input is bad, or a file cannot be read or written. Nothing was changed."""


class Refused(AffrayError):
    """A command or an answer cannot be played."""

    stops_effects = False
    """An effect usually reports a line that is refused, and goes on. A refused answer must stop it instead."""


class NothingToDo(Refused):
    """A command is well formed, but has nothing to act on just now. In an effect, such a line is passed over."""


class NotUnderstood(Refused):
    """A word of a line has no meaning where it stands, or could have two."""

    def __init__(self, message: str, word: str, *repairs: tuple[str, str]) -> None:
        """Each repair is some text of the line, and what might stand in its place. The likeliest comes first."""
        super().__init__(message)
        self.word, self.repairs = word, repairs
        self.offer = ""
        """The nearest line that would be understood, once one has been found."""

    def __str__(self) -> str:
        message = super().__str__()
        return f"{message}{'' if message.endswith('?') else '.'} Try `{self.offer}`" if self.offer else message


class TooManyDice(Refused):
    """A roll is past a limit."""


class Overrulable(Refused):
    """A rule refused a command, and the GM can overrule it with `force`."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}. Put `force` first to overrule")
        self.reason = reason


class SaveError(AffrayError):
    """A save cannot be opened or written."""


class DamagedSave(SaveError):
    """A line of a save cannot be read. `affray recover` can rescue the other lines."""


def reason_of(error: AffrayError) -> str:
    """Return the error's message, without the advice to use `force` if it has any."""
    return error.reason if isinstance(error, Overrulable) else str(error)
