"""`add ... from FILE` and `party`, which read and write files. A rule may do no I/O, so the table does it."""

from affray.base.errors import AffrayError, Refused
from affray.base.paths import find_file
from affray.base.text import clean, count_of, fold, quote_value
from affray.base.values import canonical_key
from affray.commands.arrival_text import of_kind, read_request
from affray.commands.arrivals import DEFINES
from affray.commands.dispatch import parse
from affray.encounter.party import living_heroes
from affray.encounter.reader import read_encounter
from affray.encounter.writer import combatant_table, definitions_for, encounter_text, inline, toml_path, write_file
from affray.fight.state import Fight
from affray.ruleset.registry import load_rules, read_only_play


def with_file_inlined(line: str, fight: Fight, allowed: bool) -> str:
    """Rewrite `add NAME from FILE` with the file's stats in place of its name, so the save needs no other file."""
    rules = load_rules(fight.rules)
    parsed = parse(line, rules)
    if parsed.verb != "add" or parsed.actor is not None or not parsed.rest or parsed.rest.startswith("[{"):
        return line
    request = read_request(parsed.rest, read_only_play(fight))
    if request.file is None:
        return line
    if not allowed:
        raise Refused("Only the user who hosts the table can read a file; `add NAME KEY=VALUE` needs none")
    try:
        roster = read_encounter(find_file(request.file))
    except AffrayError as error:
        raise Refused(str(error)) from None
    if roster.rules != fight.rules:
        raise Refused(f"{quote_value(request.file)} uses `{roster.rules}`, and this fight uses `{fight.rules}`")
    chosen, extra = roster.combatants, request.flags
    if request.name not in ("", "*"):
        one = of_kind(request.name, chosen, "in that file")
        chosen, extra = (one,), {"name": one.name if fold(one.name) == fold(request.name) else one.kind, **extra}
    tables = [combatant_table(one, rules.write_sheet(one.sheet), rules) | extra for one in chosen]
    # The stats that were typed replace the file's, however each is spelled.
    changes = {canonical_key(key): value for key, value in (request.stats or {}).items()}
    command = "force add" if parsed.forced else "add"
    tables = [table | changes for table in tables]
    if definitions := definitions_for(chosen, roster.definitions):
        tables.append({DEFINES: definitions})
    return f"{command} {inline(tables)} {request.place}".rstrip()


def write_party(fight: Fight, typed: str, replace: bool) -> str:
    """Write the living heroes to a file that the next encounter can `include`. Return what to tell the GM."""
    heroes = living_heroes(fight)
    if not heroes:
        raise Refused("There is no living hero to write; `set NAME hero yes` makes one")
    path = toml_path(typed or "party")
    top: dict[str, object] = {"rules": fight.rules}
    if definitions := definitions_for((fight.combatants[who] for who in heroes), fight.definitions):
        top["condition"] = definitions
    write_file(path, encounter_text(top, heroes.values()), replace)
    count = count_of(len(heroes), "hero", "heroes")
    # The path is absolute, because the encounter that includes the file may be in any folder.
    return clean(f"{count} written. Next time: include = {inline([str(path.absolute())])}")
