"""Reading an encounter or a save by its name, and opening it as a table."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import example_saves, new_save_path
from affray.base.text import clean, count_of, join_words
from affray.dice.seeded import DiceMode
from affray.encounter.links import read_links
from affray.encounter.party import Party, party_after, party_in, with_party
from affray.encounter.reader import empty_encounter, read_for_party
from affray.fight.state import Encounter
from affray.history.find_file import find_file
from affray.history.known_saves import look_at
from affray.history.links import where_it_stands
from affray.history.recovery import recover
from affray.history.save_file import SaveFile, is_save, read_save, recovered_path
from affray.history.tree import History, action_at
from affray.ruleset.registry import rule_set_names
from affray.table.table import Table, continue_from, history_of, start_camp


def _find(name: str) -> Path | Encounter:
    """Return the file with this name. If there is none and the name is a rule set's, return an empty encounter."""
    return empty_encounter(name) if name in rule_set_names() and not Path(name).is_file() else find_file(name)


_PARTY_IN_A_SAVE = "--party puts heroes into an encounter, and this is a save; leave it out"


def read_file(name: str, warn: Callable[[str], object], party: str | None = None) -> Encounter | History:
    """Read an encounter or a save, without locking or writing anything. `party` names a file whose heroes join."""
    path = find_file(name)
    if not is_save(path):
        return _encounter(path, party, warn)
    if party is not None:
        raise AffrayError(_PARTY_IN_A_SAVE)
    return history_of(Table.read(path, warn=warn))


def _encounter(found: Path | Encounter, party: str | None, warn: Callable[[str], object]) -> Encounter:
    heroes = None if party is None else party_named(party)
    if isinstance(found, Encounter):
        return with_party(found, heroes) if heroes else found
    return read_for_party(found, heroes, warn)


def party_named(name: str) -> Party:
    loaded = read_file(name, lambda _: None)
    if isinstance(loaded, History) and loaded.fight_without_open_action.is_set_up:
        campaign = loaded.header.campaign
        party = party_after(loaded.fight_without_open_action, loaded.header.id, campaign.dead if campaign else ())
    else:
        party = party_in(loaded.header.encounter if isinstance(loaded, History) else loaded)
    if not party.heroes:
        raise AffrayError(f"{clean(name)}: it has no living hero, so it cannot be the party")
    return party


def open_camp(name: str, warn: Callable[[str], object], dice: DiceMode) -> Table:
    """Open camp for a file's party. A save makes camp where it stands, and an encounter's fight is still to come."""
    path = _find(name)
    if isinstance(path, Path) and is_save(path):
        table, _ = open_table(name, warn)
        try:
            if not history_of(table).head.fight.in_camp:
                table.do("camp")
        except AffrayError:
            table.close()
            raise
        return table
    encounter = _encounter(path, None, warn)
    # A hero who arrives late is left to the fight, so that they still do.
    present = tuple(one for one in encounter.combatants if not one.arrives)
    heroes = party_in(replace(encounter, combatants=present)).heroes
    if not heroes or isinstance(path, Encounter):
        raise AffrayError("It has no hero to make camp; choose a party, or a fight that has one")
    if len(heroes) < len(encounter.combatants):
        before = f"Camp before {encounter.title}"[: limits.NAME_LENGTH]
        encounter = replace(encounter, title=before, notes="", then=read_links([path.name], path, warn))
    camp = replace(encounter, combatants=heroes, map=(), events=(), party_at=(), doors=(), rooms=(), fog=False)
    return start_camp(camp, new_save_path(camp.title), dice)


def read_history(name: str, warn: Callable[[str], object]) -> History:
    return history_of(Table.read(find_file(name), warn=warn))


def open_table(
    name: str,
    warn: Callable[[str], object],
    save: Path | None = None,
    seed: int | None = None,
    dice: DiceMode | None = None,
    always_save: bool = True,
    at: int | None = None,
    party: str | None = None,
    default_dice: DiceMode = "auto",
) -> tuple[Table, bool]:
    """Open an encounter or a save. Return its table, and whether the fight was resumed.

    `save` is where to save, and may be a folder. With `at`, or for one of the examples, the fight continues in a new
    save and the old one is not changed.
    """

    def new_save(title: str) -> Path | None:
        if save is None:
            return new_save_path(title) if always_save else None
        return new_save_path(title, save) if save.is_dir() else save

    path = _find(name)
    if isinstance(path, Encounter) or not is_save(path):
        if at is not None:
            raise AffrayError("--at picks a moment in a save, and this is an encounter; leave it out")
        encounter = _encounter(path, party, warn)
        return Table.start(encounter, save=new_save(encounter.title), seed=seed, dice=dice or default_dice), False
    if party is not None:
        raise AffrayError(_PARTY_IN_A_SAVE)
    if at is not None or path.resolve() in {one.resolve() for one in example_saves().values()}:
        history = history_of(Table.read(path, warn=warn))
        line = history.actions if at is None else history.actions[: action_at(history.actions, at).number + 1]
        header = replace(history.header, dice=dice or history.dice)
        return continue_from(header, line, new_save(header.encounter.title), seed), True
    if save and save.is_dir():
        save = new_save_path(path.stem, save)
    in_place = save is None or (save.exists() and save.samefile(path))
    table = Table.resume(path, copy_to=None if in_place else save, warn=warn)
    if (known := look_at(path)) and known.went_on and where_it_stands(path) != path:
        warn(f"The table went from here to {known.went_on.title}; `then` goes there")
    if seed is not None:
        warn("--seed is not used: a save keeps the dice that it began with")
    if dice and dice != history_of(table).dice:
        table.do(f"dice {dice}")
    return table, True


def warn_of_empty_seats(table: Table, warn: Callable[[str], object]) -> None:
    """A fight that is resumed on one screen is not shared, and its players may be waiting at theirs."""
    if users := list(history_of(table).seats):
        warn(clean(f"This fight is not shared now, so {join_words(users, 'and', 4)} cannot join; T shares it again"))


def recover_save(name: str, save: Path | None = None) -> tuple[Path, list[str]]:
    """Write all that can be read of a save to a new one. Return the new path, and what to tell the GM."""
    damaged = find_file(name)
    found = recover(read_save(damaged), clean(str(damaged)))
    path = save or recovered_path(damaged)
    if path.is_dir():
        path = recovered_path(path / damaged.name)
    SaveFile.create(path, found.content).close()
    report = [clean(f"Recovered {count_of(found.history.head.number, 'action')} into {path}.")]
    if found.bad_lines:
        numbers = join_words(map(str, found.bad_lines), "and")
        report.append(f"Left out, as damaged or repeated: {'lines' if len(found.bad_lines) > 1 else 'line'} {numbers}.")
    if found.missing_before:
        report.append(f"Something is missing before line {join_words(map(str, found.missing_before), 'and')}.")
    if found.has_gap:
        if found.last_exact_action is None:
            certainty = "Part of the set-up was lost, so no action is certain"
        else:
            certainty = f"The fight is exact up to action {found.last_exact_action}"
        report.append(
            f"{certainty}. The later actions are kept, but what the lost lines changed is missing, so check the sheets."
        )
    if len(report) == 1:
        report.append("Nothing was left out.")
    return path, report
