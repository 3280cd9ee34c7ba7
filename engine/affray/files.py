"""The two commands that touch other files. A rule may do no I/O, so the table does it around the action."""

import re
from typing import Any

from affray.commands.dispatch import parse
from affray.encounter.reader import read_encounter
from affray.encounter.writer import combatant_table, encounter_text, inline, toml_path, write_file
from affray.errors import Refused
from affray.fight.state import Combatant, Fight
from affray.paths import find_file
from affray.rules import load_rules
from affray.text import begins, clean, fold, hint, listing, shown

_FROM = re.compile(
    r"(?:(?P<name>[^=]+?)(?: [x×] ?(?P<count>[0-9]{1,9}))?(?P<flags>(?: at \w+| together| hidden)*) )?"
    r"from (?P<file>[^=]+?)(?P<late_flags>(?: at [a-z]{1,2}[0-9]{1,3}| together| hidden)*)",
    re.IGNORECASE,
)


def with_roster_read(line: str, fight: Fight) -> str:
    """`add NAME from FILE` with the file's stats in its place, so that the log holds all that the action needs."""
    rules = load_rules(fight.rules)
    parsed = parse(line, rules)
    asked = _FROM.fullmatch(parsed.rest) if parsed.verb == "add" and parsed.actor is None else None
    # `from` inside a new or a quoted name is part of the name.
    if asked is None or parsed.rest.lower().startswith(("[{", "new ")) or (asked["name"] or "").count('"') % 2:
        return line
    roster = read_encounter(find_file(asked["file"].strip("\"'")))
    if roster.rules != fight.rules:
        raise Refused(f"{shown(asked['file'])} uses `{roster.rules}`, and this fight uses `{fight.rules}`")
    chosen = roster.combatants if asked["name"] in (None, "*") else [_kind(asked["name"], roster.combatants)]
    tables = [combatant_table(one, rules.write_sheet(one.sheet), rules) for one in chosen]
    flags = ((asked["flags"] or "") + asked["late_flags"]).lower().split()
    extra: dict[str, Any] = {flag: True for flag in ("together", "hidden") if flag in flags}
    extra |= {"at": flags[flags.index("at") + 1]} if "at" in flags else {}
    extra |= {"count": asked["count"]} if asked["count"] else {}
    if asked["name"] not in (None, "*") and fold(chosen[0].name) != fold(asked["name"]):
        extra["name"] = chosen[0].kind
    return f"{'force ' * parsed.forced}add {inline([table | extra for table in tables])}"


def _kind(typed: str, roster: tuple[Combatant, ...]) -> Combatant:
    known = {one.kind: one for one in reversed(roster)}
    exact = [one for one in roster if fold(typed) in (fold(one.name), fold(one.kind), f"{fold(one.kind)}s")]
    fits = exact[:1] or [one for kind, one in known.items() if begins(kind, typed)]
    if len(fits) != 1:
        mend = f"say {listing(one.kind for one in fits)}" if fits else hint(typed, known)
        raise Refused(f"{shown(typed)} is not one kind in that file; {mend}")
    return fits[0]


def write_party(fight: Fight, typed: str, replace: bool) -> str:
    """The living heroes as they now are, for the next encounter to `include`. Returns what to tell the GM."""
    rules = load_rules(fight.rules)
    heroes = [one for who in sorted(fight.order) if (one := fight.combatants[who]).hero and one.state != "dead"]
    if not heroes:
        raise Refused("There is no living hero to write; `set NAME hero yes` makes one")
    tables = [{**combatant_table(one, rules.carry_on(one), rules), "veteran": True} for one in heroes]
    path = toml_path(typed or "party")
    write_file(path, encounter_text({"rules": fight.rules}, tables), replace)
    count = "1 hero" if len(heroes) == 1 else f"{len(heroes)} heroes"
    return clean(f'{count} written. Next time: include = ["{path}"]')
