"""The host: one process with no screen, which owns the save and plays every screen's commands one at a time."""

import asyncio
import socket
from collections import Counter
from collections.abc import Callable, Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from affray.base import system
from affray.base.crash import report_crash
from affray.base.errors import AffrayError, Overrulable, Refused
from affray.base.paths import path_as_text
from affray.base.text import clean, quote_value
from affray.commands.lines import head_of
from affray.history.links import table_name
from affray.history.tree import History
from affray.hosting.admission import Identity, NoSeat, following, identify, player_for, seat_for
from affray.hosting.authorized_keys import invited_guests
from affray.hosting.browser_door import BrowserDoor
from affray.hosting.guests import LoginCheck
from affray.hosting.screen import Screen
from affray.hosting.waiting import WaitingGuests, unknown_guest_warning
from affray.network import messages
from affray.network.channel import Channel, SocketChannel
from affray.network.rate_limit import RateLimit
from affray.seats import calls
from affray.seats.local import STALE, LocalSeat
from affray.seats.player import PlayerSeat
from affray.table.seat_commands import GUEST, players_of
from affray.table.table import Table, history_of
from affray.views.attendance import Attendance, SeatHolder
from affray.views.model import Reply, View
from affray.web.address import Address

_HELLO_SECONDS = 5
_ON_THE_LATEST = ("undo", "redo", "back")
_MOST_SCREENS = 8
"""How many terminals one user may have open. The table's owner has no limit, and a guest has one."""
_MOST_PAGES = 4
"""How many pages one guest may have open."""
_MOST_CONNECTIONS = 32
"""How many connections one user may have open, with or without a seat. The table's owner has no limit."""


class _ProtocolMismatch(Refused):
    """The client speaks another version of the protocol."""


class Host:
    def __init__(self, table: Table, name: str, login: LoginCheck) -> None:
        """The table's name is `name`, or by default the name of its campaign's first save."""
        self.name = name or clean(table_name(history_of(table).header, table.path)) or "table"
        self.door = BrowserDoor(self)
        self._table = table
        self._screens: list[Screen] = []
        self._connections_by_uid = Counter[int]()
        self._rate_limits: dict[tuple[int, str], RateLimit] = {}
        self._stopping = asyncio.Event()
        self._waiting = WaitingGuests(self.announce_attendance)
        self._login = login
        self._notice = login.news
        """What the table's owner is told until their next command."""

    @property
    def history(self) -> History:
        return history_of(self._table)

    @property
    def _connected_users(self) -> set[str]:
        return {screen.who.user for screen in self._screens}

    async def serve(
        self,
        listening: tuple[socket.socket, Path],
        when_ready: Callable[[], object],
        web: Address | None,
        is_a_restart: bool,
    ) -> None:
        system.on_terminate(self._stopping.set)
        try:
            self.door.start(web, as_before=is_a_restart)
        except AffrayError as error:
            if web:
                raise
            closed = f"Browsers cannot come back until you open the table to them again. {error}"
            self._notice = f"{self._notice} {closed}".strip()
        when_ready()
        stop_serving = await system.serve_locally(*listening, self._handle_connection, messages.LONGEST_REQUEST)
        try:
            await self._stopping.wait()
        finally:
            stop_serving()
            self.door.stop()
            for screen in self._screens:
                screen.stop_forecast()
                screen.channel.close()
        # Give the last messages time to be sent.
        await asyncio.sleep(0.05)

    # Clients

    async def _handle_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, uid: int) -> None:
        channel = SocketChannel(reader, writer)
        self._connections_by_uid[uid] += 1
        try:
            if uid != system.own_user() and self._connections_by_uid[uid] > _MOST_CONNECTIONS:
                raise Refused(f"One user is limited to {_MOST_CONNECTIONS} connections; close some")
            hello = _decode_hello(await asyncio.wait_for(channel.receive(), _HELLO_SECONDS))
            await self._admit(identify(uid, hello), hello.want, channel)
        except AffrayError as error:
            is_other_protocol = isinstance(error, _ProtocolMismatch)
            channel.send(messages.Goodbye(str(error), isinstance(error, NoSeat), is_other_protocol))
        except (OSError, EOFError, asyncio.CancelledError):
            pass
        except Exception as error:
            channel.send(messages.Goodbye(_bug_message(error, uid == system.own_user())))
        finally:
            self._connections_by_uid[uid] -= 1
            channel.close()

    async def attend_page(self, guest: str, channel: Channel) -> None:
        try:
            await self._admit(Identity(system.own_user(), guest, None, in_a_browser=True), "seat", channel)
        except (Refused, OSError, EOFError):
            raise
        except Exception as error:
            channel.send(messages.Goodbye(_bug_message(error, is_owner=False)))

    async def _admit(self, who: Identity, want: messages.Want, channel: Channel) -> None:
        """Admit a client. If it came for a seat, handle its calls until it leaves."""
        rate_limit = self._rate_limits.setdefault((who.uid, who.user), RateLimit(generous=who.is_owner))
        if not rate_limit.has_time_left():
            raise Refused("Too many connections, too fast; wait a moment")
        if want == "wait" and who.is_guest and who.user not in self.history.seats:
            self._waiting.heard_from(who.user)
        with rate_limit.spending():
            player, described = player_for(self.history, who)
            if want == "stop" and not who.is_owner:
                raise Refused("Only the user who hosts a table can close it")
            if not who.in_a_browser:
                path = self._table._absolute_path
                save = path_as_text(path) if path and who.is_owner else ""
                channel.send(messages.Welcome(self.name, self.history.header.encounter.title, described, save))
            if want == "stop":
                for screen in self._screens:
                    screen.dismiss(messages.Goodbye("The GM has closed the table", may_reopen=True))
                self._stopping.set()
            if want != "seat":
                return
            self._make_room_for(who)
            screen = Screen(who, seat_for(self._table, who, player), player, channel, self._view_for_a_gm)
            screen.update()
        self._screens.append(screen)
        pushing = asyncio.create_task(screen.keep_up_to_date())
        try:
            self.announce_attendance()
            while not channel.is_closing:
                await channel.drain()
                self._handle_message(screen, await channel.receive(), rate_limit)
                # Messages that are already waiting would otherwise be read without giving anyone else a turn.
                await asyncio.sleep(0)
        finally:
            pushing.cancel()
            self._screens.remove(screen)
            screen.stop_forecast()
            self.announce_attendance()

    def _make_room_for(self, who: Identity) -> None:
        """A cut connection can linger for hours, and a guest cannot end it, so the newest replaces the oldest."""
        theirs = [
            screen
            for screen in self._screens
            if (screen.who.user, screen.who.in_a_browser) == (who.user, who.in_a_browser)
            and not screen.channel.is_closing
        ]
        limit = _MOST_PAGES if who.in_a_browser else 1 if who.is_guest else _MOST_SCREENS
        while not who.is_owner and len(theirs) >= limit:
            theirs.pop(0).dismiss(
                messages.Goodbye(f"You have joined from another {'window' if who.in_a_browser else 'terminal'}")
            )

    def dismiss_pages(self, goodbye: messages.Goodbye, guest: str | None = None) -> None:
        for screen in self._screens:
            if screen.who.in_a_browser and guest in (None, screen.who.user):
                screen.dismiss(goodbye)

    # Calls

    def _handle_message(self, screen: Screen, line: bytes, rate_limit: RateLimit) -> None:
        """Answer one message from a screen."""
        if screen.channel.is_closing:
            return
        call_id = None
        reply: messages.FromHost
        try:
            try:
                call = msgspec.json.decode(line, type=messages.Call)
                call_id = call.id
            except messages.UNREADABLE as error:
                call, cause = None, clean(str(error))[:120]
            if not rate_limit.has_time_left():
                reply = messages.Refusal(call_id, "Too many messages, too fast; wait a moment", "busy")
            else:
                with rate_limit.spending(writes=call is not None and call.name == "send"):
                    if call is None:
                        raise Refused(f"That message is malformed ({cause})")
                    reply = messages.Reply(call.id, Raw(msgspec.json.encode(self._run_call(screen, call))))
        except Overrulable as refusal:
            reply = messages.Refusal(call_id, refusal.reason, "overrulable")
        except AffrayError as error:
            # The message about a failed write has the save's path, which only the owner may know.
            may_know = screen.who.is_owner or isinstance(error, Refused)
            reply = messages.Refusal(
                call_id, str(error) if may_know else "The host cannot save, so that was not played; tell the GM"
            )
        except Exception as error:
            reply = messages.Refusal(call_id, _bug_message(error, screen.who.is_owner))
        screen.channel.send(reply)

    def _run_call(self, screen: Screen, call: messages.Call) -> Any:
        """Check that the screen may make this call, and return the call's result."""
        seat, name = screen.seat, call.name
        for_terminals = (*calls.FOR_THE_GM, *calls.FOR_A_REPLAY, *calls.FOR_THE_OWNER)
        is_for_this_seat = name in calls.FOR_ANYONE or (name in calls.FOR_A_PLAYER and isinstance(seat, PlayerSeat))
        if not is_for_this_seat and (screen.who.in_a_browser or name not in for_terminals):
            raise Refused(f"A table has no call {quote_value(name)}")
        if name in (*calls.FOR_THE_GM, *calls.FOR_THE_OWNER) and not isinstance(seat, LocalSeat):
            raise Refused("Only the GM can do that")
        if name == "continue_from" and not screen.who.is_owner:
            raise Refused("Only the user who hosts the table can start a new save")
        if name in calls.FOR_THE_OWNER and not screen.who.is_owner:
            raise Refused("Only the user who hosts the table can let browsers in")
        try:
            arguments = msgspec.convert(call.arguments, calls.signature(name)[0])
        except messages.UNREADABLE as error:
            raise Refused(f"That message is malformed ({clean(str(error))[:120]})") from None
        if name == "send":
            return self._send(screen, *arguments)
        if name == "attendance":
            return self._attendance(seat, screen.who)
        target = self.door if name in calls.FOR_THE_OWNER else seat.source() if name in calls.FOR_A_REPLAY else seat
        return getattr(target, name)(*arguments)

    def _send(self, screen: Screen, line: str, seen: int) -> Reply:
        screen.update()
        command = head_of(line, screen.seat.viewer.rules).action
        # An undo that is pressed just as someone else acts would take back the wrong thing.
        is_current = seen == screen.number if line.lower() in _ON_THE_LATEST else screen.may_act_on(seen)
        if not (is_current or (command and command.does == "talk")):
            raise Refused(STALE)
        if screen.who.is_owner:
            self._notice = ""
        reply = self._play(screen.seat, line)
        screen.update(always=True)
        return reply

    def play_as_owner(self, line: str) -> str:
        return self._play(LocalSeat(self._table, allow_files=False), line).message

    def _play(self, seat: LocalSeat | PlayerSeat, line: str) -> Reply:
        before, seats_before = self.history, dict(self.history.seats)
        reply = seat.play(line)
        has_moved = self.history is not before
        for user, seated in self.history.seats.items():
            if seated != seats_before.get(user) and not has_moved and (warning := self._warning_about(user)):
                reply.warnings.append(warning)
        for other in self._screens:
            if has_moved:
                other.who = following(other.who, other.player, before, self.history)
            self._reseat(other, has_moved)
            other.stale.set()
        if self.history.seats.keys() != seats_before.keys():
            try:
                self.door.follow_the_seats()
            except AffrayError as error:
                self._notice = str(error)
        return reply

    # Seats

    def _reseat(self, screen: Screen, has_moved: bool) -> None:
        """Apply any change that the GM has made to this screen's seat. `has_moved` means that it is another fight."""
        try:
            player, _ = player_for(self.history, screen.who)
        except AffrayError:
            screen.dismiss(messages.SEAT_TAKEN_AWAY)
            return
        if has_moved or player != screen.player:
            screen.stop_forecast()
            screen.seat, screen.player = seat_for(self._table, screen.who, player), player

    def terminal_guests(self) -> Collection[str]:
        return {*self._waiting.names, *invited_guests()}

    def _warning_about(self, user: str) -> str:
        """Return a warning if the user who was just seated looks like a mistake for some other guest."""
        if not user.startswith(GUEST) or user in self._connected_users:
            return ""
        waiting, invited = self._waiting.names, [*invited_guests(), *self.door.guests]
        if user in waiting or user in invited:
            return ""
        if self.door.requests:
            return "this does not let a browser in; answer its request under T"
        return unknown_guest_warning(user, waiting, invited) if waiting or invited else ""

    def announce_attendance(self) -> None:
        """Tell every GM's screen that someone has connected or left."""
        for screen in self._screens:
            if isinstance(screen.seat, LocalSeat):
                if not screen.channel.is_backed_up:
                    screen.channel.send(messages.AttendanceChanged())
                screen.stale.set()

    def _view_for_a_gm(self, view: View, who: Identity) -> View:
        view = replace(view, played_by=players_of(self.history, view.waiting or view.turn, self._connected_users))
        if not who.is_owner:
            return view
        with_links = (f"{guest} has opened their link, and has no seat" for guest in self.door.waiting_guests)
        return replace(view, asking=(*map(str, self.door.requests), *with_links), notice=view.notice or self._notice)

    def _attendance(self, seat: Any, who: Identity) -> Attendance:
        screens, seats = Counter(screen.who.user for screen in self._screens), self.history.seats
        holders = (SeatHolder(system.user_name(), "GM, and hosts the table", 0), *seat.attendance().holders)
        waiting = dict.fromkeys((*self._waiting.names, *self.door.waiting_guests))
        invited = dict.fromkeys((*invited_guests(), *self.door.guests))
        return Attendance(
            self.name,
            tuple(replace(one, screens=screens[one.user]) for one in holders),
            tuple(guest for guest in waiting if guest not in seats),
            tuple(guest for guest in invited if guest not in seats and guest not in waiting),
            self.door.status() if who.is_owner else None,
            str(self._login) if who.is_owner and self._login.problem else "",
        )


def _decode_hello(line: bytes) -> messages.Hello:
    try:
        theirs = msgspec.json.decode(line, type=messages.Version)
        if theirs.affray == messages.PROTOCOL:
            return msgspec.json.decode(line, type=messages.Hello)
    except messages.UNREADABLE as error:
        raise Refused(f"That message is malformed ({clean(str(error))[:120]}); join with `affray join`") from None
    raise _ProtocolMismatch(
        f"This table runs Affray {version('affray')} (protocol {messages.PROTOCOL}), and yours is "
        f"{clean(theirs.version)[:20]} (protocol {clean(str(theirs.affray))[:20]}); use the same version"
    )


def _bug_message(error: Exception, is_owner: bool) -> str:
    """Write a crash report, and return what to tell the client. Only the table's owner learns where the report is."""
    report = report_crash(error, "The host is still running, and your fight is saved.")
    return report if is_owner else "The host hit a bug, and did not do that"
