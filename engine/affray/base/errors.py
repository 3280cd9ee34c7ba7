"""Faults that a user can mend. Each message names the cause and the mend, and is shown as it is."""


class AffrayError(Exception):
    """Bad input, or a file that cannot be read or written. Nothing was changed."""


class Refused(AffrayError):
    """A command or an answer that cannot be played."""


class Overrulable(Refused):
    """A refusal by a rule, which the GM outranks (T7)."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}. Put `force` first to overrule")
        self.reason = reason


class SaveError(AffrayError):
    """A save that cannot be opened or written."""


class DamagedSave(SaveError):
    """A save with a line that cannot be read. `affray recover` can rescue the rest."""


def reason_of(error: AffrayError) -> str:
    """Return the error's message, without the advice to use `force` if it has any."""
    return error.reason if isinstance(error, Overrulable) else str(error)
