"""The headless host: one process that owns the save, and plays every screen's commands one at a time."""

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
from affray.base.text import clean, shown
from affray.hosting.admission import Allowance, Identity, NoSeat, identify, seat_for, terms_for
from affray.hosting.authorized_keys import invited_guests
from affray.hosting.waiting import WaitingGuests, unknown_guest_warning
from affray.network import messages
from affray.seats import calls
from affray.seats.local import STALE, LocalSeat
from affray.seats.player import PlayerSeat
from affray.table.seat_commands import GUEST, players_of
from affray.table.table import Table, history_of
from affray.views.model import Attendance, SeatHolder

_HELLO_SECONDS = 5
_MOST_SCREENS = 8
"""For each other user."""
_MOST_STRANGERS = 32
"""Connections of one other user's that are open at once, seated or not."""
_LATEST_ENTRIES = 24


class _OtherProtocol(Refused):
    """The client speaks another version of the protocol."""


class _Screen:
    """One connection. It is sent the view as it is when it can take one, so a stalled screen builds up no queue."""

    def __init__(
        self, who: Identity, seat: LocalSeat | PlayerSeat, terms: object, writer: asyncio.StreamWriter
    ) -> None:
        self.who = who
        self.seat = seat
        self.terms = terms
        self.writer = writer
        self.stale = asyncio.Event()
        # It counts only the changes that this screen is shown, and does not repeat after a restart.
        self.number = secrets.randbits(48)
        self._sent: object = None

    def update(self, here: Collection[str], always: bool = False) -> None:
        """`here` are the users who are connected."""
        view = replace(self.seat.view(), number=0)
        if isinstance(self.seat, LocalSeat):
            view = replace(view, played_by=players_of(self.seat.history, view.waiting or view.turn, here))
        latest = self.seat.log(max(view.log_length - _LATEST_ENTRIES, 0), view.log_length)
        history, log = self.seat.history, self.seat.viewer.log
        now = view, latest, history.length if self.seat.viewer.visibility.gm else log.revision
        if always or now != self._sent:
            self._sent, self.number = now, self.number + 1
            self.writer.write(messages.line_of(messages.Update(replace(view, number=self.number), latest)))

    def dismiss(self, reason: str) -> None:
        if not self.writer.is_closing():
            self.writer.write(messages.line_of(messages.Goodbye(reason)))
            _close(self.writer)


class Host:
    def __init__(self, table: Table, name: str = "") -> None:
        """By default, the table has its save's name."""
        self.name = name or (table.path.stem if table.path else "table")
        self._table = table
        self._history = history_of(table)
        self._screens: list[_Screen] = []
        self._open = Counter[int]()
        self._allowances: dict[tuple[int, str], Allowance] = {}
        self._stopping = asyncio.Event()
        self._waiting = WaitingGuests(self._tell_the_gms)

    @property
    def _here(self) -> set[str]:
        return {screen.who.user for screen in self._screens}

    async def serve(self, listener: socket.socket) -> None:
        posix.on_terminate(self._stopping.set)
        server = await posix.serve_local_socket(listener, self._connected, messages.LONGEST_REQUEST)
        try:
            await self._stopping.wait()
        finally:
            server.close()
            for screen in self._screens:
                _let_go(screen)
                screen.writer.close()
        # The goodbyes are on their way.
        await asyncio.sleep(0.05)

    async def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        uid = None
        try:
            uid = posix.peer_user(writer.get_extra_info("socket"))
            self._open[uid] += 1
            if uid != posix.own_user() and self._open[uid] > _MOST_STRANGERS:
                raise Refused(f"One user is limited to {_MOST_STRANGERS} connections; close some")
            hello = _hello(await asyncio.wait_for(_line(reader), _HELLO_SECONDS))
            await self._greet(identify(uid, hello), hello, reader, writer)
        except AffrayError as error:
            goodbye = messages.Goodbye(
                str(error), no_seat=isinstance(error, NoSeat), other_protocol=isinstance(error, _OtherProtocol)
            )
            writer.write(messages.line_of(goodbye))
        except (OSError, EOFError, asyncio.CancelledError):
            pass
        except Exception as error:
            writer.write(messages.line_of(messages.Goodbye(_bug_message(error, uid == posix.own_user()))))
        finally:
            self._open.subtract([] if uid is None else [uid])
            _close(writer)

    async def _greet(
        self, who: Identity, hello: messages.Hello, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        allowance = self._allowances.setdefault((who.uid, who.user), Allowance(generous=who.is_owner))
        if not allowance.is_left():
            raise Refused("Too many connections, too fast; wait a moment")
        if hello.want == "wait" and who.is_guest and who.user not in self._history.seats:
            self._waiting.heard_from(who.user)
        with allowance.spending():
            terms, described = terms_for(self._history, who)
            seat = seat_for(self._table, who, terms) if hello.want == "seat" else None
        if hello.want == "stop" and not who.is_owner:
            raise Refused("Only the user who hosts a table can close it")
        writer.write(messages.line_of(messages.Welcome(self.name, self._history.header.encounter.title, described)))
        if hello.want == "stop":
            for screen in self._screens:
                screen.dismiss("The GM has closed the table")
            self._stopping.set()
        if seat is None:
            return
        theirs = [screen for screen in self._screens if screen.who.user == who.user and not screen.writer.is_closing()]
        # A cut connection can linger for hours before SSH notices, and a guest has no shell to end it from.
        room = 1 if who.is_guest else len(theirs) + 1 if who.is_owner else _MOST_SCREENS
        for older in theirs[: max(len(theirs) + 1 - room, 0)]:
            older.dismiss("You have joined from another terminal")
        screen = _Screen(who, seat, terms, writer)
        self._screens.append(screen)
        pushing = asyncio.create_task(self._keep_up_to_date(screen))
        try:
            screen.update(self._here)
            self._tell_the_gms()
            while not writer.is_closing():
                await writer.drain()
                self._handle(screen, await _line(reader), allowance)
                # Lines that are already waiting would otherwise be read without giving anyone else a turn.
                await asyncio.sleep(0)
        finally:
            pushing.cancel()
            self._screens.remove(screen)
            _let_go(screen)
            self._tell_the_gms()

    async def _keep_up_to_date(self, screen: _Screen) -> None:
        with contextlib.suppress(OSError):
            while await screen.stale.wait():
                await screen.writer.drain()
                screen.stale.clear()
                if not screen.writer.is_closing():
                    screen.update(self._here)

    def _tell_the_gms(self) -> None:
        """Who is connected has changed."""
        for screen in self._screens:
            if (
                isinstance(screen.seat, LocalSeat)
                and not screen.writer.is_closing()
                and not screen.writer.transport.get_write_buffer_size()
            ):
                screen.writer.write(messages.line_of(messages.Nudge()))
                screen.stale.set()

    def _handle(self, screen: _Screen, line: bytes, allowance: Allowance) -> None:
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
            if not allowance.is_left():
                reply = messages.Refusal(call_id, "Too many messages, too fast; wait a moment", "busy")
            else:
                with allowance.spending(writes=call is not None and call.name == "send"):
                    if call is None:
                        raise Refused(f"That message is malformed ({cause})")
                    reply = messages.Reply(call.id, Raw(msgspec.json.encode(self._called(screen, call))))
        except Overrulable as refusal:
            reply = messages.Refusal(call_id, refusal.reason, "overrulable")
        except AffrayError as error:
            # A failed write names the save.
            may_know = screen.who.is_owner or isinstance(error, Refused)
            reply = messages.Refusal(
                call_id, str(error) if may_know else "The host cannot save, so that was not played; tell the GM"
            )
        except Exception as error:
            reply = messages.Refusal(call_id, _bug_message(error, screen.who.is_owner))
        if not screen.writer.is_closing():
            screen.writer.write(messages.line_of(reply))

    def _called(self, screen: _Screen, call: messages.Call) -> Any:
        seat, name = screen.seat, call.name
        if name not in (*calls.FOR_ANYONE, *calls.FOR_THE_GM, *calls.FOR_A_REPLAY):
            raise Refused(f"A table has no call {shown(name)}")
        if (name in calls.FOR_THE_GM and not isinstance(seat, LocalSeat)) or (
            name == "play_on" and not screen.who.is_owner
        ):
            raise Refused(
                "That is for the GM alone"
                if name != "play_on"
                else "Only the user who hosts the table can start a new save"
            )
        try:
            arguments = msgspec.convert(call.arguments, calls.signature(name)[0])
        except messages.UNREADABLE as error:
            raise Refused(f"That message is malformed ({clean(str(error))[:120]})") from None
        if name == "send":
            return self._send(screen, *arguments)
        if name == "attendance":
            return self._attendance(seat)
        return getattr(seat.source() if name in calls.FOR_A_REPLAY else seat, name)(*arguments)

    def _send(self, screen: _Screen, line: str, seen: int) -> str:
        screen.update(self._here)
        if seen != screen.number:
            raise Refused(STALE)
        seats_before = dict(self._history.seats)
        news = screen.seat.do(line)
        for user, seat in self._history.seats.items():
            if seat != seats_before.get(user) and (warning := self._warning_about(user)):
                news = f"{news}\n{warning}"
        for other in self._screens:
            self._reseat(other)
            other.stale.set()
        if not screen.writer.is_closing():
            screen.update(self._here, always=True)
        return news

    def _warning_about(self, user: str) -> str:
        """Return a warning if the user who was just seated looks like a mistake for some other guest."""
        if not user.startswith(GUEST) or user in self._here:
            return ""
        waiting, invited = self._waiting.names, invited_guests()
        if user in waiting or user in invited or not (waiting or invited):
            return ""
        return unknown_guest_warning(user, waiting, invited)

    def _reseat(self, screen: _Screen) -> None:
        """A seat that is changed or revoked is so at once."""
        try:
            terms, _ = terms_for(self._history, screen.who)
        except AffrayError:
            _let_go(screen)
            screen.dismiss("The GM has taken your seat away")
            return
        if terms != screen.terms:
            _let_go(screen)
            screen.seat, screen.terms = seat_for(self._table, screen.who, terms), terms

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


def _let_go(screen: _Screen) -> None:
    if isinstance(screen.seat, LocalSeat):
        screen.seat.drop_forecast()


async def _line(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.readuntil(b"\n")
    except asyncio.LimitOverrunError:
        raise Refused(f"A message is limited to {messages.LONGEST_REQUEST:,} bytes") from None


def _hello(line: bytes) -> messages.Hello:
    try:
        theirs = msgspec.json.decode(line, type=messages.Version)
        if theirs.affray == messages.PROTOCOL:
            return msgspec.json.decode(line, type=messages.Hello)
    except messages.UNREADABLE as error:
        raise Refused(f"That message is malformed ({clean(str(error))[:120]}); join with `affray join`") from None
    raise _OtherProtocol(
        f"This table runs Affray {version('affray')} (protocol {messages.PROTOCOL}), and yours is "
        f"{clean(theirs.version)[:20]} (protocol {clean(str(theirs.affray))[:20]}); use the same version"
    )


def _bug_message(error: Exception, is_owner: bool) -> str:
    """Write a crash report, and return what to tell the client. Only the table's owner learns where the report is."""
    report = report_crash(error, "The host is still running, and your fight is saved.")
    return report if is_owner else "The host hit a bug, and did not do that"
