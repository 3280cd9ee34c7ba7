"""Reporting a bug. The user sees a short message. The details may hold GM notes, so they go to a private file."""

import os
import tempfile
import traceback


def report_crash(error: BaseException, outcome: str = "") -> str:
    """Write the traceback to a private file, and return the message. `outcome` says what became of the user's work."""
    message = f"Affray hit a bug ({type(error).__name__}). {outcome}".strip()
    try:
        descriptor, path = tempfile.mkstemp(prefix="affray-crash-", suffix=".txt")
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as file:
            traceback.print_exception(error, file=file)
    except OSError:
        return message
    return f"{message}\nDetails for a bug report are in {path}"
