"""Converts between a save's bytes and its History. A save is checked like any other input."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from affray.base.errors import AffrayError, DamagedSave, Refused, SaveError
from affray.base.paths import for_a_shell
from affray.base.text import clean, clean_lines
from affray.base.values import BadValue
from affray.battlefield.grid import TERRAIN
from affray.encounter.maps import read_map
from affray.fight import events
from affray.fight.answers import Throw
from affray.fight.state import Combatant, Condition
from affray.history.migration import from_format_1
from affray.history.records import FORMAT, Amended, Header, Played, Record
from affray.history.tree import History
from affray.ruleset.common import house_rules_of
from affray.ruleset.registry import load_rules
from affray.ruleset.rule_set import RuleSet

DAMAGE = (msgspec.MsgspecError, ValueError, LookupError, RecursionError, BadValue)
# An escape, or the UTF-8 of a character that `clean` strips. Few lines have one, so few pay for cleaning.
_MAY_HIDE_CONTROLS = re.compile(rb"\\[ubfnrt]|\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
_INDENTED = re.compile(rb"\s*\{[ \t]*\n")
_BREAK_INSIDE_A_RECORD = re.compile(rb"\n(?:[ \t]+|(?=\}))")
_START_OF_AN_ACTION = re.compile(rb'\{"record":"played","n":([1-9][0-9]{0,8})(?=,)')
_RECORDS: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class _Version(Struct):
    affray: int


class Decoded(Struct, frozen=True):
    history: History
    content: bytes
    """The lines that are whole, in the form in which Affray writes them."""
    notice: str = ""


def encode(line: Header | Record) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def read_back(line: bytes, history: History) -> Record:
    """Return a new record as a later load will see it, so that a rule's mistake cannot leave an unreadable save."""
    try:
        return read_record(line.rstrip(), history)
    except DAMAGE as error:
        cause, rules = clean(str(error))[:120], history.header.encounter.rules
        raise Refused(f"Under the rule set `{rules}`, that gives a value that a save cannot hold ({cause})") from None


def read_record(line: bytes, history: History) -> Record:
    """Raise one of `DAMAGE` if the line is not a record that could follow this history."""
    rules, version = load_rules(history.header.encounter.rules), history.header.affray
    known = len((history.actions[-1].fight if history.actions else history.opening).combatants)
    if start := _START_OF_AN_ACTION.match(line):
        return replace(_read_action(line[start.end() :], known, rules, version), n=int(start[1]))
    record = _RECORDS.decode(_cleaned(line))
    if isinstance(record, Played):
        return _checked_action(record, known, rules, version)
    if not isinstance(record, Amended):
        return record
    known, actions = len(history.fight_before(history.actions[record.first]).combatants), []
    for action in record.actions:
        actions.append(_checked_action(action, known, rules, version))
        known += sum(isinstance(event, events.Joined) for event in action.events)
    return replace(record, actions=tuple(actions))


@lru_cache(maxsize=4096)
def _read_action(rest_of_line: bytes, known: int, rules: RuleSet[Any], version: int) -> Played:
    """Most lines of a long fight differ from an earlier one only in their number, and are read and stored once."""
    record = _RECORDS.decode(_cleaned(b'{"record":"played","n":0' + rest_of_line))
    return _checked_action(cast(Played, record), known, rules, version)


def as_written(data: bytes) -> bytes:
    """Undo what an editor or a formatter does to JSON without changing its meaning."""
    encoding = json.detect_encoding(data)
    if encoding == "utf-8-sig":
        data = data.removeprefix(codecs.BOM_UTF8)
    elif encoding != "utf-8":
        data = data.decode(encoding, errors="replace").encode()
    if b"\r" in data:
        data = re.sub(rb"\r+\n?", b"\n", data)
    if _INDENTED.match(data):
        data = _BREAK_INSIDE_A_RECORD.sub(b"", data)
    # Some DOS tools end a file with Ctrl-Z.
    return data.lstrip().rstrip(b"\x1a")


def looks_like_a_save(start: bytes) -> bool:
    """Return whether the text starts with a brace, which no TOML document does."""
    return as_written(start).startswith(b"{")


def decode(data: bytes, name: str) -> Decoded:
    data = as_written(data)
    tail = data[data.rfind(b"\n") + 1 :]
    tail = b"" if _is_json(tail) else tail
    if len(tail) == len(data) and looks_like_a_save(tail):
        raise SaveError(f"{name}:1: the save is cut short before the fight begins; start again from the encounter")
    content = data[: len(data) - len(tail)]
    # One at a time, since a list of millions of short lines would take many times the file's size.
    lines = io.BytesIO(content)
    history = History(decode_header(next(lines, b""), name))
    read_lines(history, lines, name, 2)
    notice = f"{name}: the last line was cut short, and is dropped" if tail.strip() else ""
    return Decoded(history, content, notice)


def read_lines(history: History, lines: Iterable[bytes], name: str, first_number: int) -> None:
    for number, line in enumerate(lines, first_number):
        try:
            if not line.isspace() and line:
                history.add(read_record(line, history))
        except DAMAGE as error:
            raise DamagedSave(
                f"{name}:{number}: this line is damaged ({clean(str(error))[:120]}). The file was left alone; "
                f"`affray recover {for_a_shell(name)}` writes the rest to a new save"
            ) from None


def decode_header(line: bytes, name: str) -> Header:
    if not looks_like_a_save(line):
        raise SaveError(f"{name}: this is not an Affray save; an encounter is opened with `affray run`")
    try:
        version = msgspec.json.decode(line, type=_Version).affray
        if version > FORMAT:
            raise SaveError(f"{name}: this save is format {version}, and this Affray reads up to {FORMAT}; upgrade it")
        header = msgspec.json.decode(_cleaned(line), type=Header)
        encounter = header.encounter
        try:
            rules = load_rules(encounter.rules)
        except AffrayError as error:
            raise SaveError(f"{name}: {error}") from None
        # A house rule that is newer than the save takes its default.
        settings = {
            k: rule.read(encounter.house_rules.get(k, rule.default)) for k, rule in house_rules_of(rules).items()
        }
        combatants = tuple(_with_sheet(combatant, rules.sheet_type) for combatant in encounter.combatants)
        ground = read_map(list(encounter.map))
        if encounter.fog and not ground:
            raise ValueError("there is fog, and no map")
    except DAMAGE as error:
        cause = clean(str(error))[:120]
        raise SaveError(f"{name}:1: this is not an Affray save, or its first line is damaged ({cause})") from None
    return replace(header, encounter=replace(encounter, house_rules=settings, combatants=combatants, map=ground))


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line)
    except DAMAGE:
        return False
    return True


def _cleaned(line: bytes) -> bytes:
    if (line.isascii() and b"\\" not in line and b"\x7f" not in line) or not _MAY_HIDE_CONTROLS.search(line):
        return line
    return msgspec.json.encode(_clean_value(msgspec.json.decode(line)))


def _clean_value(value: object, key: str = "") -> object:
    if isinstance(value, dict):
        return {clean(name): _clean_value(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_clean_value(item) for item in value]
    if not isinstance(value, str):
        return value
    # The bars keep the spaces at the ends of a log line's words.
    return clean_lines(value) if key == "notes" else clean(f"|{value}|")[1:-1]


def _checked_action(record: Played, known: int, rules: RuleSet[Any], version: int) -> Played:
    """Return the record with its sheet values typed, once every id and face in it is known to be real."""
    typed: list[events.Event] = []
    for event in record.events:
        if type(event) is events.Told:
            event = from_format_1(event) if version == 1 else event
            ids: Iterable[object] = event.words
        else:
            event = _with_types(event, rules) if type(event) in _UNTYPED else event
            known += type(event) is events.Joined
            ids = _IDS.get(type(event), _who_in)(event)
        for who in ids:
            if type(who) is int and not 0 <= who < known:
                raise ValueError(f"there is no combatant {who}")
        typed.append(event)
    for answer in record.answers:
        if type(answer) is Throw:
            if not _are_faces_of(answer.faces, answer.dice):
                raise ValueError("a die has no such face")
            if not 0 <= answer.who < known:
                raise ValueError(f"there is no combatant {answer.who}")
    return replace(record, events=tuple(typed)) if typed else record


@lru_cache(maxsize=1024)
def _are_faces_of(faces: tuple[int, ...], dice: tuple[int, ...]) -> bool:
    return all(0 < face <= sides for face, sides in zip(faces, dice, strict=True))


_UNTYPED = {events.SheetChanged, events.CombatantChanged, events.Joined, events.MapSet, events.Seen, events.SharedSet}


def _with_types(event: events.Event, rules: RuleSet[Any]) -> events.Event:
    if isinstance(event, events.SheetChanged):
        return replace(event, values=_typed(event.values, rules.sheet_type))
    if isinstance(event, events.CombatantChanged):
        return replace(event, values=_typed(event.values, Combatant))
    if isinstance(event, events.Joined):
        return replace(event, combatant=_with_sheet(event.combatant, rules.sheet_type))
    if isinstance(event, events.MapSet):
        return replace(event, rows=read_map(list(event.rows)))
    if isinstance(event, events.SharedSet):
        return replace(event, value=msgspec.convert(event.value, type(rules.shared)))
    if isinstance(event, events.Seen) and set("".join(event.squares.values())) - set(TERRAIN.values()):
        raise ValueError("a square has no such terrain")
    return event


def _who_in(event: events.Event) -> tuple[object, ...]:
    who = getattr(event, "who", ())
    return who if isinstance(who, tuple) else (who,)


_IDS: dict[type, Callable[[Any], Iterable[object]]] = {
    **dict.fromkeys((events.Harmed, events.Healed, events.Hit), attrgetter("who", "source")),
    events.DoorSet: lambda event: (event.source,),
    events.Failed: attrgetter("attempt.who", "attempt.rival"),
    events.Checked: lambda event: event.failed + event.passed,
    events.Ordered: attrgetter("order"),
    events.Camped: lambda event: event.party + event.fallen,
    events.CombatantChanged: lambda event: (event.who, *chain(*map(_ids_in, event.values.get("conditions", ())))),
    events.ConditionChanged: lambda event: (event.who, *(_ids_in(event.condition) if event.condition else ())),
    events.ZoneSet: lambda event: (event.zone.bearer, event.zone.until and event.zone.until.who) if event.zone else (),
}
"""The ids in each kind of event that has others than its `who`."""


def _ids_in(condition: Condition) -> tuple[object, ...]:
    return condition.until and condition.until.who, condition.held_by, condition.sustained_by


def _with_sheet(combatant: Combatant, sheet_type: type) -> Combatant:
    return replace(combatant, sheet=msgspec.convert(combatant.sheet, sheet_type))


def _typed(values: dict[str, Any], struct: type) -> dict[str, Any]:
    types = _field_types(struct)
    return {field: msgspec.convert(value, types[field]) for field, value in values.items()}


@cache
def _field_types(struct: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(struct) if field.type is not Any}
