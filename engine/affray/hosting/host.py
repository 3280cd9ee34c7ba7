"""The host: one process with no screen, which owns the save and plays every screen's commands one at a time."""

import asyncio
import contextlib
import secrets
import socket
from collections import Counter
from collections.abc import Collection
from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from affray.base import posix
from affray.base.crash import report_crash
from affray.base.errors import AffrayError, Overrulable, Refused
from affray.base.text import clean, quote_value
from affray.history.links import table_name
from affray.history.records import Player
from affray.history.tree import History
from affray.hosting.admission import Identity, NoSeat, RateLimit, following, identify, player_for, seat_for
from affray.hosting.authorized_keys import invited_guests
from affray.hosting.waiting import WaitingGuests, unknown_guest_warning
from affray.network import messages
from affray.seats import calls
from affray.seats.local import STALE, LocalSeat
from affray.seats.player import PlayerSeat
from affray.table.seat_commands import GUEST, players_of
from affray.table.table import Table, history_of
from affray.views.model import Attendance, Reply, SeatHolder

_HELLO_SECONDS = 5
_MOST_SCREENS = 8
"""How many screens one user may have open. The table's owner has no limit, and a guest has one screen."""
_MOST_CONNECTIONS = 32
"""How many connections one user may have open, with or without a seat. The table's owner has no limit."""
_LATEST_ENTRIES = 24


class _ProtocolMismatch(Refused):
    """The client speaks another version of the protocol."""


class _Screen:
    """One connected screen. It is sent the latest view only when it can read one, so a stall builds up no queue."""

    def __init__(
        self, who: Identity, seat: LocalSeat | PlayerSeat, player: Player | None, writer: asyncio.StreamWriter
    ) -> None:
        self.who = who
        self.seat = seat
        self.player = player
        self.writer = writer
        self.stale = asyncio.Event()
        # The view's number counts only the changes that this screen is shown. Its random start keeps a restarted
        # host from repeating a number.
        self.number = secrets.randbits(48)
        self._sent: object = None

    def update(self, connected: Collection[str], always: bool = False) -> None:
        """Send the view if it has changed, or if `always` is true. `connected` holds the users who are connected."""
        view = replace(self.seat.view(), number=0)
        if isinstance(self.seat, LocalSeat):
            view = replace(view, played_by=players_of(self.seat.history, view.waiting or view.turn, connected))
        latest = self.seat.log(max(view.log_length - _LATEST_ENTRIES, 0), view.log_length)
        history, log = self.seat.history, self.seat.viewer.log
        now = history, view, latest, history.length if self.seat.viewer.visibility.gm else log.revision
        if always or now != self._sent:
            self._sent, self.number = now, self.number + 1
            self.writer.write(messages.encode(messages.Update(replace(view, number=self.number), latest)))

    def dismiss(self, reason: str) -> None:
        """Close the connection, and tell the screen not to reconnect."""
        if not self.writer.is_closing():
            self.writer.write(messages.encode(messages.Goodbye(reason)))
            _close(self.writer)


class Host:
    def __init__(self, table: Table, name: str = "") -> None:
        """The table's name is `name`, or by default the name of its campaign's first save."""
        self.name = name or table_name(history_of(table).header, table.path)
        self._table = table
        self._screens: list[_Screen] = []
        self._connections_by_uid = Counter[int]()
        self._rate_limits: dict[tuple[int, str], RateLimit] = {}
        self._stopping = asyncio.Event()
        self._waiting = WaitingGuests(self._announce_attendance)

    @property
    def _history(self) -> History:
        return history_of(self._table)

    @property
    def _connected_users(self) -> set[str]:
        return {screen.who.user for screen in self._screens}

    async def serve(self, listener: socket.socket) -> None:
        posix.on_terminate(self._stopping.set)
        server = await posix.serve_local_socket(listener, self._handle_connection, messages.LONGEST_REQUEST)
        try:
            await self._stopping.wait()
        finally:
            server.close()
            for screen in self._screens:
                _stop_forecast(screen)
                screen.writer.close()
        # Give the last messages time to be sent.
        await asyncio.sleep(0.05)

    async def _handle_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        uid = None
        try:
            uid = posix.peer_user(writer.get_extra_info("socket"))
            self._connections_by_uid[uid] += 1
            if uid != posix.own_user() and self._connections_by_uid[uid] > _MOST_CONNECTIONS:
                raise Refused(f"One user is limited to {_MOST_CONNECTIONS} connections; close some")
            hello = _decode_hello(await asyncio.wait_for(_read_line(reader), _HELLO_SECONDS))
            await self._admit(identify(uid, hello), hello, reader, writer)
        except AffrayError as error:
            goodbye = messages.Goodbye(
                str(error), no_seat=isinstance(error, NoSeat), other_protocol=isinstance(error, _ProtocolMismatch)
            )
            writer.write(messages.encode(goodbye))
        except (OSError, EOFError, asyncio.CancelledError):
            pass
        except Exception as error:
            writer.write(messages.encode(messages.Goodbye(_bug_message(error, uid == posix.own_user()))))
        finally:
            if uid is not None:
                self._connections_by_uid[uid] -= 1
            _close(writer)

    async def _admit(
        self, who: Identity, hello: messages.Hello, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Admit a client. If it came for a seat, handle its calls until it leaves."""
        rate_limit = self._rate_limits.setdefault((who.uid, who.user), RateLimit(generous=who.is_owner))
        if not rate_limit.has_time_left():
            raise Refused("Too many connections, too fast; wait a moment")
        if hello.want == "wait" and who.is_guest and who.user not in self._history.seats:
            self._waiting.heard_from(who.user)
        with rate_limit.spending():
            player, described = player_for(self._history, who)
            seat = seat_for(self._table, who, player) if hello.want == "seat" else None
        if hello.want == "stop" and not who.is_owner:
            raise Refused("Only the user who hosts a table can close it")
        writer.write(messages.encode(messages.Welcome(self.name, self._history.header.encounter.title, described)))
        if hello.want == "stop":
            for screen in self._screens:
                screen.dismiss("The GM has closed the table")
            self._stopping.set()
        if seat is None:
            return
        theirs = [screen for screen in self._screens if screen.who.user == who.user and not screen.writer.is_closing()]
        # A cut connection can linger for hours before SSH notices, and a guest has no shell to end it from.
        # So a new screen over the limit replaces the oldest.
        limit = 1 if who.is_guest else _MOST_SCREENS
        while not who.is_owner and len(theirs) >= limit:
            theirs.pop(0).dismiss("You have joined from another terminal")
        screen = _Screen(who, seat, player, writer)
        self._screens.append(screen)
        pushing = asyncio.create_task(self._keep_up_to_date(screen))
        try:
            screen.update(self._connected_users)
            self._announce_attendance()
            while not writer.is_closing():
                await writer.drain()
                self._handle_message(screen, await _read_line(reader), rate_limit)
                # Lines that are already waiting would otherwise be read without giving anyone else a turn.
                await asyncio.sleep(0)
        finally:
            pushing.cancel()
            self._screens.remove(screen)
            _stop_forecast(screen)
            self._announce_attendance()

    async def _keep_up_to_date(self, screen: _Screen) -> None:
        with contextlib.suppress(OSError):
            while await screen.stale.wait():
                await screen.writer.drain()
                screen.stale.clear()
                if not screen.writer.is_closing():
                    screen.update(self._connected_users)

    def _announce_attendance(self) -> None:
        """Tell every GM's screen that someone has connected or left."""
        for screen in self._screens:
            if (
                isinstance(screen.seat, LocalSeat)
                and not screen.writer.is_closing()
                and not screen.writer.transport.get_write_buffer_size()
            ):
                screen.writer.write(messages.encode(messages.AttendanceChanged()))
                screen.stale.set()

    def _handle_message(self, screen: _Screen, line: bytes, rate_limit: RateLimit) -> None:
        """Answer one message from a screen."""
        if screen.writer.is_closing():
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
        if not screen.writer.is_closing():
            screen.writer.write(messages.encode(reply))

    def _run_call(self, screen: _Screen, call: messages.Call) -> Any:
        """Check that the screen may make this call, and return the call's result."""
        seat, name = screen.seat, call.name
        if name not in (*calls.FOR_ANYONE, *calls.FOR_THE_GM, *calls.FOR_A_REPLAY):
            raise Refused(f"A table has no call {quote_value(name)}")
        if name in calls.FOR_THE_GM and not isinstance(seat, LocalSeat):
            raise Refused("Only the GM can do that")
        if name == "continue_from" and not screen.who.is_owner:
            raise Refused("Only the user who hosts the table can start a new save")
        try:
            arguments = msgspec.convert(call.arguments, calls.signature(name)[0])
        except messages.UNREADABLE as error:
            raise Refused(f"That message is malformed ({clean(str(error))[:120]})") from None
        if name == "send":
            return self._send(screen, *arguments)
        if name == "attendance":
            return self._attendance(seat)
        return getattr(seat.source() if name in calls.FOR_A_REPLAY else seat, name)(*arguments)

    def _send(self, screen: _Screen, line: str, seen: int) -> Reply:
        screen.update(self._connected_users)
        if seen != screen.number:
            raise Refused(STALE)
        before, seats_before = self._history, dict(self._history.seats)
        reply = screen.seat.play(line)
        has_moved = self._history is not before
        for user, seat in self._history.seats.items():
            if seat != seats_before.get(user) and not has_moved and (warning := self._warning_about(user)):
                reply.warnings.append(warning)
        for other in self._screens:
            if has_moved:
                other.who = following(other.who, other.player, before, self._history)
            self._reseat(other, has_moved)
            other.stale.set()
        if not screen.writer.is_closing():
            screen.update(self._connected_users, always=True)
        return reply

    def _warning_about(self, user: str) -> str:
        """Return a warning if the user who was just seated looks like a mistake for some other guest."""
        if not user.startswith(GUEST) or user in self._connected_users:
            return ""
        waiting, invited = self._waiting.names, invited_guests()
        if user in waiting or user in invited or not (waiting or invited):
            return ""
        return unknown_guest_warning(user, waiting, invited)

    def _reseat(self, screen: _Screen, has_moved: bool) -> None:
        """Apply any change that the GM has made to this screen's seat. `has_moved` means that it is another fight."""
        try:
            player, _ = player_for(self._history, screen.who)
        except AffrayError:
            _stop_forecast(screen)
            screen.dismiss("The GM has taken your seat away")
            return
        if has_moved or player != screen.player:
            _stop_forecast(screen)
            screen.seat, screen.player = seat_for(self._table, screen.who, player), player

    def _attendance(self, seat: Any) -> Attendance:
        screens = Counter(screen.who.user for screen in self._screens)
        holders = (SeatHolder(posix.user_name(), "GM, and hosts the table", 0), *seat.attendance().holders)
        waiting = tuple(guest for guest in self._waiting.names if guest not in self._history.seats)
        return Attendance(
            self.name,
            tuple(replace(one, screens=screens[one.user]) for one in holders),
            waiting,
            tuple(guest for guest in invited_guests() if guest not in self._history.seats and guest not in waiting),
        )


def _close(writer: asyncio.StreamWriter) -> None:
    writer.close()
    # Closing waits for the client to read what is left, which a stalled one never does.
    if writer.transport.get_write_buffer_size():
        asyncio.get_running_loop().call_later(1, writer.transport.abort)


def _stop_forecast(screen: _Screen) -> None:
    if isinstance(screen.seat, LocalSeat):
        screen.seat.drop_forecast()


async def _read_line(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.readuntil(b"\n")
    except asyncio.LimitOverrunError:
        raise Refused(f"A message is limited to {messages.LONGEST_REQUEST:,} bytes") from None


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
