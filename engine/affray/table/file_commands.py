"""`add ... from FILE`, `party` and `keep`, which read and write files. A rule may do no I/O, so the table does it.

`add NAME from FILE` is logged with the stats in place of the file's name, so the save needs no other file.
"""

import re
from pathlib import Path

from msgspec import structs

from affray.base import limits, values
from affray.base.errors import AffrayError, Refused
from affray.base.paths import names_in_folder
from affray.base.text import clean, count_of, fold, quote_value
from affray.base.values import BadValue, canonical_key
from affray.commands.arrival_text import Add, of_kind
from affray.commands.arrivals import DEFINES
from affray.commands.complete import Completion
from affray.commands.gm import rest
from affray.commands.lines import head_of, read_line
from affray.commands.registry import commands_of
from affray.declarations.combatants import converted, takes
from affray.encounter.bestiary import keep, read_part
from affray.encounter.file_names import BESTIARY, OWN_BESTIARY, bestiary_path, is_file
from affray.encounter.party import living_heroes
from affray.encounter.party_file import write_party_file
from affray.encounter.writer import combatant_table, definitions_for, encounter_text, inline, toml_path
from affray.fight.play import Play
from affray.fight.sides import side_to_join
from affray.fight.state import Fight
from affray.forecast.random_answerer import RandomAnswerer
from affray.history.find_file import find_file
from affray.language.scope import scope_of
from affray.language.words import Words
from affray.ruleset.registry import load_rules, read_only_play

_ENDS_IN_A_FILE = re.compile(r"(?:force )?(?:add (?:.* )?from|(?P<verb>then|party)) (?P<file>.*)", re.IGNORECASE)


def with_file_inlined(line: str, fight: Fight, allowed: bool) -> str:
    """Rewrite `add NAME from FILE` with the file's stats in place of its name, so the save needs no other file."""
    rules = load_rules(fight.rules)
    head = head_of(line, rules)
    if head.verb != "add" or " from " not in f" {head.rest}".lower():
        return line
    request = read_line(line, scope_of(read_only_play(fight))).intent
    if not isinstance(request, Add) or request.file is None:
        return line
    if not allowed and request.file.lower() != BESTIARY:
        raise Refused("Only the user who hosts the table can read a file; `add NAME KEY=VALUE` needs none")
    try:
        roster = read_part(_roster_path(request.file, fight.rules, allowed), request.name).playable()
    except AffrayError as error:
        raise Refused(str(error)) from None
    if not takes(fight.rules, roster.rules):
        raise Refused(f"{quote_value(request.file)} uses `{roster.rules}`, and this fight uses `{fight.rules}`")
    chosen, extra = tuple(converted(one, roster.rules, fight.rules) for one in roster.combatants), request.flags
    if request.name not in ("", "*"):
        one = of_kind(request.name, chosen, "in that file")
        chosen, extra = (one,), {"name": one.name if fold(one.name) == fold(request.name) else one.kind, **extra}
    tables = [combatant_table(one, rules.write_sheet(one.sheet), rules) | extra for one in chosen]
    # The stats that were typed replace the file's, however each is spelled.
    changes = {canonical_key(key): value for key, value in request.values.items()}
    command = "force add" if head.forced else "add"
    if request.file.lower() in (BESTIARY, OWN_BESTIARY) and all(one.side == "foes" for one in chosen):
        side = side_to_join([fight.combatants[who] for who in fight.present], is_hero=False)
        changes = {"side": side, **changes} if side and "hero" not in changes else changes
    tables = [table | changes for table in tables]
    if definitions := definitions_for(chosen, roster.definitions):
        tables.append({DEFINES: definitions})
    return f"{command} {inline(tables)} {request.place}".rstrip()


def _roster_path(name: str, rules: str, allowed: bool) -> Path:
    """The user's own `bestiary.toml` comes before the bundled bestiary."""
    is_a_file = allowed and (is_file(Path(name)) or is_file(Path(f"{name}.toml")))
    if is_a_file or name.lower() not in (BESTIARY, OWN_BESTIARY):
        return find_file(name, (BESTIARY, OWN_BESTIARY))
    try:
        return bestiary_path(name, rules)
    except BadValue as wrong:
        raise Refused(f"`from {name.lower()}`: {wrong}") from None


def file_completion(text: str, fight: Fight) -> Completion | None:
    """Complete the file at the end of a half-typed line. Return None if the line does not end in one."""
    found = _ENDS_IN_A_FILE.fullmatch(text)
    if found is None or (found["verb"] or "").lower() in commands_of(load_rules(fight.rules)):
        return None
    start, names = names_in_folder(found["file"], (".toml",))
    if found["verb"] is None and not start:
        names += tuple(name for name in (BESTIARY, OWN_BESTIARY) if name.startswith(found["file"]))
    # After a whole name and a space, the rest of the line is no longer the file.
    return Completion(found.start("file") + start, names) if names or " " not in found["file"] else None


def keep_combatant(fight: Fight, words: Words, replace: bool) -> str:
    """Keep the combatant as the GM has made them, but healed, and with only the conditions that they came with."""
    rules, (who, new_name) = load_rules(fight.rules), _who_and_new_name(words, fight)
    play = Play(rules, fight, RandomAnswerer(), "trial")
    fighter, arrival = play.fighters[who], fight.arrivals[who]
    fighter.become("up")
    rules.revive(fighter)
    rest(fighter)
    rules.heal(fighter, limits.ROLLED_HEALTH)
    one = structs.replace(
        fighter.combatant,
        name=new_name or (fighter.name if fighter.is_hero else fighter.combatant.kind),
        conditions=arrival.conditions,
        hidden=arrival.arrives_hidden if arrival.arrives else arrival.hidden,
        arrives=0,
        auto=False,
    )
    table = combatant_table(one, rules.write_sheet(rules.sheet_for_next_fight(fighter)), rules)
    if one.hero:
        table["veteran"] = True
    return keep(table, definitions_for([one], fight.definitions), fight.rules, replace)


def _who_and_new_name(words: Words, fight: Fight) -> tuple[int, str]:
    who = words.fighter(read_only_play(fight)).id
    if not words.take(["as"]):
        words.finish()
        return who, ""
    try:
        return who, values.name(words.rest().strip('"“”'))
    except BadValue as wrong:
        raise Refused(f"The new name {wrong}") from None


def write_party(fight: Fight, typed: str, replace: bool) -> str:
    """Write the living heroes to a file that the next encounter can `include`. Return what to tell the GM."""
    heroes = living_heroes(fight)
    if not heroes:
        raise Refused("There is no living hero to write; `set NAME hero yes` makes one")
    path = toml_path(typed or "party")
    top: dict[str, object] = {"rules": fight.rules}
    if definitions := definitions_for((fight.combatants[who] for who in heroes), fight.definitions):
        top["condition"] = definitions
    write_party_file(path, encounter_text(top, heroes.values()), replace)
    count = count_of(len(heroes), "hero", "heroes")
    # The path is absolute, because the encounter that includes the file may be in any folder.
    return clean(f"{count} written. Next time: include = {inline([str(path.absolute())])}")
