"""Stops Affray from loading on native Windows, with a message of one line."""

import sys
from importlib import import_module
from types import TracebackType

_MESSAGE = "Affray does not run on native Windows; install it inside WSL (`wsl --install`), or on Linux or macOS."


def require_posix() -> None:
    """Raise ImportError, which a program can catch, if the system lacks the modules that `posix.py` needs."""
    try:
        for name in ("fcntl", "pwd", "termios"):
            import_module(name)
    except ImportError:
        refusal = ImportError(_MESSAGE)
        _hide_traceback(refusal)
        raise refusal from None


def _hide_traceback(refusal: ImportError) -> None:
    """Make Python print only the message if nothing catches this error.

    The `affray` command cannot catch the error, because it imports this package before any of its own code runs.
    """
    previous_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if error is refusal:
            print(error, file=sys.stderr)
        else:
            previous_hook(kind, error, traceback)

    sys.excepthook = hook
