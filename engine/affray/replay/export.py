"""Exports a fight as Markdown, CSV or JSON. Text from users is escaped, so that it is never read as markup."""

import csv
import io
import re
from typing import Any, Literal

from msgspec import Struct, to_builtins

from affray.replay.highlights import Highlight, highlights
from affray.replay.recap import Recap, luck_text, moment_text, recap, record_text
from affray.views.model import Line, View
from affray.views.output import state_json
from affray.views.viewer import Viewer

_MARKUP = re.compile(
    r"""
    [\\`*_~^\[\]<>|#&$!{}]      # markup anywhere in a line
    | (?<=\w)[:.](?=[^\s\d”])   # an address, which would become a link
    | (?<!\w):(?=[\w+-])        # the name of an emoji
    | ^[-+=]                    # a bullet, or the underline of a heading
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?!\S)")
_BYTE_ORDER_MARK = "\ufeff"
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Row(Struct, frozen=True):
    """One line of the log, with the numbers of its action and its round."""

    action: int
    round: int
    line: Line


class FightExport(Struct, frozen=True):
    """Everything that an export holds. It is built from one seat's views, so it has only what that seat may know."""

    view: View
    recap: Recap
    rows: list[Row]
    highlights: list[Highlight]


def build_export(viewer: Viewer, waits: bool = True) -> FightExport:
    rows, round_ = [], 0
    for entry in viewer.log.entries():
        for line in entry.lines:
            if line.begins_round is not None:
                round_ = line.begins_round
            rows.append(Row(entry.number, round_, line))
    told = recap(viewer, waits)
    return FightExport(viewer.view(), told, rows, highlights(viewer, told))


class LogSection(Struct, frozen=True):
    """The part of the log under one heading."""

    kind: Literal["set-up", "round", "ending"]
    title: str
    actions: list[list[Row]] = []
    """The rows, grouped by action."""


def log_sections(fight: FightExport) -> list[LogSection]:
    """Divide the log by rounds. Empty rounds are left out, and so are the lines that only say whose turn it is."""
    sections = [LogSection("set-up", "Set-up")]
    for row in fight.rows:
        if row.line.tone == "round" and row.line.text == sections[-1].title:
            # Players are told of a new round early, while only the hidden have turns left in the old one.
            continue
        if row.line.tone == "round":
            sections.append(LogSection("ending" if row.line.begins_round is None else "round", row.line.text))
        elif row.line.tone != "turn":
            actions = sections[-1].actions
            if not actions or actions[-1][-1].action != row.action:
                actions.append([])
            actions[-1].append(row)
    return [section for section in sections if section.actions or section.kind == "ending"]


def markdown(fight: FightExport) -> str:
    """Return the fight as Markdown. It uses lists, because chat programs do not draw tables."""
    fight_recap = fight.recap
    lines = [f"# {escaped(fight.view.title)}", "", escaped(fight_recap.outcome), "", "## Recap", ""]
    for one in fight_recap.combatants:
        luck = f" Dice {luck_text(one.luck)}." if one.luck else ""
        lines.append(
            f"- **{escaped(one.name)}** ({escaped(one.side)}, {escaped(one.fate)}): {escaped(record_text(one))}.{luck}"
        )
    if fight_recap.turning_point:
        lines += ["", f"**Turning point.** {escaped(moment_text(fight_recap.turning_point))}"]
    if fight_recap.knockouts:
        lines += ["", "## Knockouts", "", *(f"- {escaped(moment_text(one))}" for one in fight_recap.knockouts)]
    if fight.view.notes:
        lines += ["", "## GM's notes", "", *(f"> {escaped(line)}  " for line in fight.view.notes.splitlines())]
    for section in log_sections(fight):
        lines += ["", f"## {escaped(section.title)}"]
        if section.actions:
            lines.append("")
        for rows in section.actions:
            lines += [_list_item(row, starts_action=place == 0) for place, row in enumerate(rows)]
    return "\n".join(lines) + "\n"


def _list_item(row: Row, starts_action: bool) -> str:
    """Return a row in Markdown. An action's first row has its number, and its other rows are nested below that."""
    text = escaped(row.line.text)
    if row.line.tone == "grave":
        text = f"**{text}**"
    if row.action == 0:
        return f"- {text}"
    return f"- `{row.action}` {text}" if starts_action else f"  - {text}"


def escaped(text: str) -> str:
    """Escape text for Markdown. A chat ignores a backslash before @everyone, so `@` gets a zero-width space instead."""
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).replace("@", "@\u200b")


def as_csv(*fights: FightExport, numbered: bool = False) -> str:
    """With `numbered`, a first column has each fight's place in the campaign."""
    out = io.StringIO()
    # Without the mark, Excel reads a CSV file in the system's old code page and not as UTF-8.
    out.write(_BYTE_ORDER_MARK)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        (*(["fight"] if numbered else []), "action", "round", "rule", "subject", "text", "working", "result")
    )
    for number, row in ((fight.view.fight_number, row) for fight in fights for row in fight.rows):
        fields = {"fight": number, **_fields(row)} if numbered else _fields(row)
        # A spreadsheet would run a cell that starts like a formula.
        writer.writerow(
            f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA) else value
            for value in fields.values()
        )
    return out.getvalue()


def json_of(fight: FightExport, with_log: bool) -> dict[str, Any]:
    record = {"title": fight.view.title, "rules": fight.view.rules, "state": state_json(fight.view)}
    log = {"log": list(map(_fields, fight.rows))} if with_log else {}
    return {**record, "recap": to_builtins(fight.recap), **log}


def _fields(row: Row) -> dict[str, str | int]:
    def first(*styles: str) -> str:
        return next((span.text for span in row.line.spans if span.style in styles), "")

    return {
        "action": row.action,
        "round": row.round,
        "rule": row.line.rule,
        "subject": first("friend", "foe"),
        "text": row.line.brief,
        "working": first("working"),
        "result": first("result"),
    }
