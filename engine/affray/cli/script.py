"""`affray run --script`, which plays commands with no screen."""

import re
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.cli.comments import without_comment
from affray.cli.printing import print_json, print_lines, warn
from affray.encounter.toml_text import decode
from affray.history.tree import Action, History
from affray.table.table import Table, history_of, play_line
from affray.views.narration import narrate
from affray.views.output import entry_text, question_text
from affray.views.viewer import Viewer
from affray.views.visibility import GM


def read_script(name: str) -> Iterable[str]:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = limits.read_at_most(stream, limits.SCRIPT_BYTES + 1)
    except OSError as error:
        raise AffrayError(clean(f"{name}: the script cannot be read: {error.strerror}")) from None
    if len(data) > limits.SCRIPT_BYTES:
        raise AffrayError(clean(f"{name}: a script is limited to 64 MiB; split it"))
    text = decode(data, lambda notice: warn(clean(f"{name}: warning: {notice}")))
    # The lines are yielded one by one, since a list of millions of short lines would take many times the file's size.
    return (line[0].rstrip("\n") for line in re.finditer(".*\n|.+", text))


def play_script(table: Table, lines: Iterable[str], as_json: bool, resumed: bool) -> None:
    history = history_of(table)
    viewer = Viewer(history)
    if not as_json and not resumed:
        print_lines(entry_text(viewer.log.entry(0)))
    for number, line in enumerate(lines, 1):
        before, was_at = history.head, history
        warn_of_line = partial(_warn_of_line, number)
        try:
            reply = play_line(table, without_comment(line, before.fight, warn_of_line), allow_files=True)
        except AffrayError as error:
            raise AffrayError(f"line {number}: {error}") from None
        for warning in reply.warnings:
            warn_of_line(warning)
        if not as_json:
            print_lines(f"     {text}" for text in reply.message.splitlines())
        history = history_of(table)
        if history is not was_at:
            viewer = Viewer(history)
            print_lines(entry_text(viewer.log.entry(0)) if not as_json and not history.head.number else ())
        elif not as_json and history.head is not before:
            print_lines(_narration(history, viewer, before))
    if as_json:
        print_json(table.state())
    elif question := viewer.view().question:
        print_lines(question_text(question, viewer.advice))


def _warn_of_line(number: int, warning: str) -> None:
    warn(f"line {number}: warning: {warning}")


def _narration(history: History, viewer: Viewer, before: Action) -> list[str]:
    """Return the lines to print about what has changed since `before` was the latest action."""
    now = history.head
    if history.undone and history.undone.action is before and before.amends is now:
        return ["     Taken back: the amend"]
    if now.record < before.record and not history.branched_from:
        what = "an answer in action" if now.number == before.number else "action"
        return [f"     Taken back: {what} {before.number}"]
    if now.before_answer is before:
        return entry_text(viewer.log.entry(now.number))[len(narrate(before.events, before.fight, GM)) :]
    last_kept: Action | None = before
    while last_kept and not history.is_current(last_kept):
        last_kept = last_kept.parent
    return [
        line for entry in viewer.log.entries(last_kept.number + 1 if last_kept else 0) for line in entry_text(entry)
    ]
