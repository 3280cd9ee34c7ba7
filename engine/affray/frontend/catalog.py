"""All that the app may do with files: list them, open them, and share a fight."""

import contextlib
import secrets
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.paths import (
    free_path,
    names_in_folder,
    path_from_text,
    slug,
)
from affray.base.text import clean
from affray.commands.registry import commands_of
from affray.dice.seeded import DiceMode
from affray.encounter.bestiary import read_part
from affray.encounter.writer import write_file
from affray.frontend.encounter_list import encounter_files, large_bestiary
from affray.frontend.opening import open_camp, open_table, read_file, read_history, recover_save, warn_of_empty_seats
from affray.frontend.picks import Pickable, foes_to_pick
from affray.frontend.save_list import example_fights, result_of, saved_fights
from affray.frontend.start import Building, Replaying
from affray.history.find_file import find_file
from affray.history.known_saves import save_files
from affray.history.links import fights_up_to, where_it_stands
from affray.history.save_file import is_save
from affray.network.sockets import known_sockets
from affray.replay.source import FileSource, HistorySource
from affray.ruleset.registry import DEFAULT_RULES, rule_set_names, working_rule_sets
from affray.seats.local import LocalSeat
from affray.seats.protocol import Seat
from affray.table.table import Table, history_of
from affray.views.between_fights import Listing
from affray.views.model import Completion, View
from affray.views.viewer import Viewer
from affray.views.visibility import SPECTATOR

if TYPE_CHECKING:
    from affray.network.discovery import OpenTable


class Catalog(Protocol):
    """Everything that the home screen may do."""

    def saves(self) -> list[Listing]:
        """List the saves, newest first, and then the examples."""

    def encounters(self, rules: str | None = None) -> list[Listing]: ...

    def is_first_fight(self) -> bool:
        """Return whether the user has at most one save, which may be the fight that they are playing."""

    def preview(self, path: str) -> View:
        """Return the fight as it would open. Nothing is written."""

    def complete(self, text: str, suffixes: tuple[str, ...]) -> Completion:
        """Return the ways to complete a half-typed path."""

    def open(self, path: str, warn: Callable[[str], object], dice: DiceMode | None = None) -> Seat:
        """Start or resume a fight, or join it if this user is hosting it. `dice` says who rolls in a new one."""

    def is_new_fight(self, path: str) -> bool:
        """Return whether opening this would roll initiative. Raise AffrayError if it is an encounter with mistakes."""

    def is_for_importing(self, path: str) -> bool:
        """Return whether this is another program's file."""

    def camp(self, path: str, warn: Callable[[str], object], dice: DiceMode) -> Seat:
        """Open camp for the party of an encounter or a save."""

    def save_recap(self, title: str, text: str) -> str:
        """Write a recap to a new file in the current folder, and return the file's path."""

    def save_replay(self, save: str, whole_campaign: bool) -> str:
        """Write a page that plays the save back to a new file in the current folder, and return the file's path."""

    def replay(self, path: str, warn: Callable[[str], object], whole_campaign: bool) -> Replaying: ...

    def typical_fight(self, save: str, wins: bool) -> Replaying:
        """Play the save's fight out, until it is a typical win or loss for the heroes. Nothing is written."""

    def result(self, save: str) -> str:
        """Return how that fight came out, in a word or two."""

    def recover(self, path: str) -> tuple[str, list[str]]:
        """Rescue a damaged save. Return the new save's path, and what to tell the GM."""

    def share(self, seat: Seat) -> tuple[Seat, str]:
        """Start a host for the seat's fight, so that others can join.

        Return the GM's seat at the shared table and an empty string. On failure, return a solo seat and the reason.
        """

    def restart_host(self, seat: Seat) -> None:
        """Start the seat's host again. Every screen that was at the table then reconnects."""

    def build(self, path: str | None) -> Building:
        """Open the builder on an encounter, or on a new one. A rule set's name is a new one for that game."""

    def foes(self, rules: str) -> list[Pickable]:
        """List the foes of the GM's own bestiary, of the bundled one, and of the files in the current folder."""

    def keyed_verbs(self) -> list[str]:
        """Return the verbs that have a key under any rule set."""


class LocalCatalog:
    """The catalog of this user's files."""

    def saves(self) -> list[Listing]:
        tables = _own_tables()
        saves = (replace(one, detail="hosted now") if _host_of(one.path, tables) else one for one in saved_fights())
        return [*saves, *example_fights()]

    def encounters(self, rules: str | None = None) -> list[Listing]:
        """List the encounters in `.` and `./encounters`, then the bundled ones, then an empty one for each rule set."""
        empty = (Listing(name, "An empty fight", name, rules=name) for name in ([rules] if rules else rule_set_names()))
        return [*encounter_files(rules), *empty]

    def is_first_fight(self) -> bool:
        return len(list(islice(save_files(), 2))) < 2

    def preview(self, path: str) -> View:
        if is_save(Path(path)):
            table = Table.read(path)
        elif large := large_bestiary(Path(path)):
            names = large.names()
            notes = f"This is the first of {len(names):,} foes. In a fight, + searches them."
            table = Table.start(replace(read_part(Path(path), names[0]).playable(), notes=notes), dice="typed")
        else:
            table, _ = open_table(path, lambda _: None, dice="typed", always_save=False)
        return LocalSeat(table).view()

    def complete(self, text: str, suffixes: tuple[str, ...]) -> Completion:
        return Completion(*names_in_folder(text, suffixes))

    def open(self, path: str, warn: Callable[[str], object], dice: DiceMode | None = None) -> Seat:
        path = str(path_from_text(path))
        if hosted := _host_of(path, _own_tables()):
            return _seat_at(hosted)
        table, _ = open_table(path, warn, default_dice=dice or "auto")
        warn_of_empty_seats(table, warn)
        return LocalSeat(table)

    def is_new_fight(self, path: str) -> bool:
        if path in rule_set_names() and not Path(path).is_file():
            return True
        return not is_save(find_file(path)) and bool(read_file(path, lambda _: None))

    def is_for_importing(self, path: str) -> bool:
        if not path.lower().endswith(".json"):
            return False
        with contextlib.suppress(OSError, AffrayError), find_file(path).open("rb") as stream:
            return not stream.read(16).startswith(b'{"affray"')
        return True

    def camp(self, path: str, warn: Callable[[str], object], dice: DiceMode) -> Seat:
        return LocalSeat(open_camp(path, warn, dice))

    def save_recap(self, title: str, text: str) -> str:
        path = free_path(Path(f"{slug(title)}-recap.md"))
        write_file(path, text, replace=False)
        return clean(str(path.absolute()))

    def save_replay(self, save: str, whole_campaign: bool) -> str:
        from affray.replay.playable import playable

        history = read_history(save, lambda _: None)
        fights = fights_up_to(history, find_file(save), lambda _: None) if whole_campaign else [history]
        path = free_path(Path(f"{slug(fights[0].header.encounter.title)}-replay.html"))
        write_file(path, playable([Viewer(one, SPECTATOR) for one in fights]), replace=False)
        return clean(str(path.absolute()))

    def replay(self, path: str, warn: Callable[[str], object], whole_campaign: bool) -> Replaying:
        source = FileSource(find_file(path), warn)
        earlier = source.earlier_fights(warn) if whole_campaign else ()
        return Replaying(source, earlier=earlier, plays_at_once=whole_campaign, save=path)

    def typical_fight(self, save: str, wins: bool) -> Replaying:
        from affray.table.typical import typical_fight

        history = read_history(save, lambda _: None)
        played = typical_fight((history, history.head), wins, secrets.randbits(32))
        return Replaying(HistorySource(history_of(played)), entry=history.head.number, plays_at_once=True)

    def result(self, save: str) -> str:
        try:
            return result_of(read_history(save, lambda _: None).head.fight)
        except AffrayError:
            return "damaged"

    def recover(self, path: str) -> tuple[str, list[str]]:
        recovered, report = recover_save(path)
        return str(recovered), report

    def share(self, seat: Seat) -> tuple[Seat, str]:
        # These are imported here so that solo play does not wait for them to load.
        from affray.hosting.launch import Hosting, host_detached
        from affray.network.discovery import choose_table

        save = path_from_text(seat.view().save or "")
        if not save.is_file():
            return seat, "Only a fight that is saved can be shared"
        seat.leave()
        # Leaving checks the save, and may have had to write it elsewhere.
        save = path_from_text(seat.view().save or "")
        try:
            name = host_detached(save, Hosting()).name
        except AffrayError as error:
            return LocalSeat(Table.resume(save)), str(error)
        return _seat_at(choose_table(_own_tables(), name)), ""

    def restart_host(self, seat: Seat) -> None:
        from affray.hosting.launch import Hosting, host_detached

        if save := seat.stopped_host_save():
            host_detached(
                where_it_stands(path_from_text(save)), Hosting(seat.attendance().table or "", is_a_restart=True)
            )

    def build(self, path: str | None) -> Building:
        from affray.frontend.builder.builder import Builder

        is_new = path is None or (path in rule_set_names() and not Path(path).is_file())
        return Building(Builder.new(path or DEFAULT_RULES) if is_new else Builder.open(path or ""))

    def foes(self, rules: str) -> list[Pickable]:
        return foes_to_pick(rules, Path())

    def keyed_verbs(self) -> list[str]:
        commands = (one for rules in working_rule_sets().values() for one in commands_of(rules).values())
        return [*dict.fromkeys(one.verb for one in commands if one.key), "party", "reveal", "allow", "deny"]


def _own_tables() -> "list[OpenTable]":
    if not known_sockets():
        return []
    from affray.network.discovery import Caller, find_tables

    return find_tables(Caller(), system.own_user())[0]


def _host_of(name: str, tables: "list[OpenTable]") -> "OpenTable | None":
    for table in tables:
        with contextlib.suppress(OSError, AffrayError):
            if table.save and table.save.samefile(find_file(name)):
                return table
    return None


def _seat_at(table: "OpenTable") -> Seat:
    from affray.network.discovery import Caller
    from affray.seats.remote import RemoteSeat

    return RemoteSeat(table, Caller(), was_served=False)
