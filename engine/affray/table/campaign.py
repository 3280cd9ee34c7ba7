"""C1: taking a table from one fight to another.

The old save is told where the table is going before the new save is made, and the new one is made whole or not at all.
So after any crash, either the link leads to a whole new fight, or it leads nowhere and the old fight stands.

A campaign is only links, so there is no index to repair. The table swaps one history and file for another, so seats and
connections stay as they are. The party goes on through the TOML table that `party` would write, so a rule set has one
way to say what lasts.
"""

import contextlib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.base.paths import new_save_path
from affray.base.text import clean, join_words
from affray.commands.dispatch import SET_UP
from affray.fight.state import Encounter
from affray.history import codec, run_action
from affray.history.known_saves import KnownSave
from affray.history.links import Campaigns, heroes_in, link_to
from affray.history.records import Campaign, DiceChosen, Header, Left, Link, Proposed, Record, Seated
from affray.history.save_file import SaveFile
from affray.history.tree import History
from affray.table.next_fight import fight_to_return_to, has_auto_foes, left_behind, next_encounter, party_of
from affray.table.seat_commands import combatants_of
from affray.table.sitting import Sitting, new_header

_Find = Callable[[Campaigns, Link, Path, str], KnownSave | None]


class Mover:
    """Moves one table between fights. Each method returns where the table now is, and what to tell the GM."""

    def __init__(self) -> None:
        self._unsaved: dict[str, History] = {}
        """The fights that were left and are in no file, by id."""

    def go_on(self, here: Sitting, typed: str, warnings: list[str]) -> tuple[Sitting, str]:
        history = here.history
        encounter = next_encounter(history, typed, warnings.append) if typed or not history.went_on else None
        if link := fight_to_return_to(history, encounter):
            if there := self._open(here, link, Campaigns.later):
                return self._return_to(here, there, is_forward=True), f"Back at {link.title}, as you left it"
            warnings.append(f"No save of {link.title} was found, so it starts afresh. `previous` goes back")
        encounter = encounter or next_encounter(history, typed, warnings.append)
        left = left_behind(history.head.fight)
        there = self._begin(here, encounter)
        heroes = join_words((one.name for one in encounter.combatants if one.identity), "and")
        return there, ". ".join(filter(None, (f"On to {encounter.title}, with {heroes}", left)))

    def go_back(self, here: Sitting, warnings: list[str]) -> tuple[Sitting, str]:
        header = here.history.header
        if header.campaign is None:
            raise Refused("No fight came before this one")
        link = header.campaign.previous
        there = self._open(here, link, Campaigns.earlier)
        if there is None:
            fix = f"; put {clean(link.file)} beside this save, or open it once where it is" if link.file else ""
            raise Refused(f"The save of {link.title} is missing{fix}")
        led_to = fight_to_return_to(there.history, None)
        if there.history.went_on and not (led_to and led_to.id == header.id):
            warnings.append(f"{link.title} was played on after {header.encounter.title} began, which lacks that play")
        message = f"Back at {link.title}. `then` returns; if you play on here, it starts that fight afresh"
        return self._return_to(here, there, is_forward=False), message

    def _begin(self, here: Sitting, encounter: Encounter) -> Sitting:
        history, old_path = here.history, _path_of(here)
        path = old_path and new_save_path(encounter.title, old_path.parent)
        previous, earlier = link_to(history.header, old_path, path), history.header.campaign
        first, number = (earlier.first, earlier.number + 1) if earlier else (previous, 2)
        campaign = Campaign(previous, first, number, party_of(history).dead, has_auto_foes(history))
        # The seed follows from the last one, so that a script with `--seed` is repeatable to its end.
        seed = int.from_bytes(sha256(f"{history.header.seed} {history.length}".encode()).digest())
        header = new_header(encounter, path, history.dice, seed, campaign)
        new, content = _first_records(header, history)
        must_end = not history.head.fight.ended
        if must_end:
            here.commit(run_action.begin(history, "end"))
        try:
            here.commit(Left(history.length + 1, link_to(header, path, old_path), is_forward=True))
            file = SaveFile.create(path, content) if path else None
        except AffrayError:
            if must_end:
                with contextlib.suppress(AffrayError):
                    here.commit(history.undo())
            raise
        self._leave(here)
        return Sitting(new, file)

    def _open(self, here: Sitting, link: Link, find: _Find) -> Sitting | None:
        if link.id in self._unsaved:
            return Sitting(self._unsaved[link.id], None)
        own = _path_of(here)
        found = own and find(Campaigns.around(own), link, own, here.history.header.id)
        return Sitting.resume(found.path) if found else None

    def _return_to(self, here: Sitting, there: Sitting, is_forward: bool) -> Sitting:
        """Each save is told of the other, which also marks it as the file in which its fight was last open."""
        try:
            for record in _settings(here.history, there.history):
                there.commit(replace(record, n=there.history.length + 1))
            for one, other, forward in ((here, there, is_forward), (there, here, not is_forward)):
                link = link_to(other.history.header, _path_of(other), _path_of(one))
                one.commit(Left(one.history.length + 1, link, forward))
        except BaseException:
            if there.file:
                there.file.release()
            raise
        self._leave(here)
        return there

    def _leave(self, here: Sitting) -> None:
        if here.file:
            # The record that was just written has checked the file.
            here.file.release()
        else:
            self._unsaved[here.history.header.id] = here.history


def _path_of(sitting: Sitting) -> Path | None:
    return sitting.file.absolute_path if sitting.file else None


def _first_records(header: Header, before: History) -> tuple[History, bytes]:
    """Return the new fight after its set-up, and the bytes of its save."""
    lines = [codec.encode(header)]
    history = History(codec.decode_header(lines[0], header.encounter.title))

    def add(record: Record) -> None:
        lines.append(codec.encode(history.timed(replace(record, n=history.length + 1))))
        history.add(codec.read_back(lines[-1], history))

    add(run_action.begin(history, SET_UP))
    for record in _settings(before, history):
        add(record)
    return history, b"".join(lines)


def _settings(source: History, target: History) -> list[Record]:
    """Return the records, still to be numbered, that give `target` the dice, seats and offers of `source`."""
    records: list[Record] = [DiceChosen(0, source.dice)] if source.dice != target.dice else []
    records += [Seated(0, user) for user in target.seats if user not in source.seats]
    records += [Proposed(0, user) for user in target.proposals if user not in source.proposals]
    records += [one for user, one in source.proposals.items() if not _is_same(one, target.proposals.get(user))]
    was, fight = heroes_in(source), target.head.fight
    ids_there = heroes_in(target)
    ids = {identity: who for who, identity in ids_there.items()}
    for user, seat in source.seats.items():
        heroes = [ids[was[who]] for who in combatants_of(seat, source.head.fight) if was.get(who) in ids]
        if user in target.seats and seat.role == "player":
            # They also keep a hero who is only in that fight, who then replaces any of theirs who died there.
            only_there = [
                who for who in combatants_of(target.seats[user], fight) if ids_there.get(who) not in was.values()
            ]
            living = [who for who in heroes if fight.combatants[who].state != "dead"]
            heroes = [*living, *only_there] if only_there else heroes
        own = tuple((who, fight.arrivals[who].name) for who in heroes)
        if seat.role == "gm" or own:
            records.append(Seated(0, user, seat.role, own))
        elif user not in target.seats or target.seats[user].role == "gm":
            # A player whose hero is not here watches, unless they had a hero here before.
            records.append(Seated(0, user, "spectator"))
    return [one for one in records if not (isinstance(one, Seated) and _is_same(one, target.seats.get(one.user)))]


def _is_same(record: Record, other: Record | None) -> bool:
    return other is not None and replace(record, n=other.n, time=other.time) == other
