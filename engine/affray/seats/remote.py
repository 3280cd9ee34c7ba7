"""A seat at a table in another process. A thread listens to the host, and reconnects if the connection is lost."""

import contextlib
import itertools
import queue
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import msgspec

from affray.base import system
from affray.base.errors import AffrayError, Overrulable, Refused
from affray.base.paths import for_a_shell, path_from_text
from affray.base.text import quote_value
from affray.network import messages
from affray.network.discovery import (
    NO_ANSWER,
    REPLY_SECONDS,
    Caller,
    Connection,
    HostNotAnswering,
    HostRefused,
    OpenTable,
    close_table,
    find_tables,
)
from affray.replay.source import ReplaySource
from affray.seats import calls
from affray.seats.protocol import Browsers
from affray.views.attendance import Attendance
from affray.views.between_fights import Handover, Listing
from affray.views.chances import Advice, ForecastView
from affray.views.model import Completion, Entry, Handbook, Reply, View
from affray.views.past import Part, Preview, Retelling, Story, Viewpoint

T = TypeVar("T")

_LONG_CALLS = dict.fromkeys(
    ("send", "preview", "retelling", "previously", "next_fights", "handover", "open_web", *calls.FOR_A_REPLAY), 30
)
"""How many seconds to wait for the calls that may have to go through a whole fight, or load a library."""
_RECONNECTING = "The host is not answering. Trying again"
_WAITING = "Waiting for the host, which is not answering"
_SCREEN_SECONDS = 1
"""How long a screen waits for a reply before it says that it is waiting, and takes keys again."""
_RETRY_SECONDS = 0.3


class Unreachable(AffrayError):
    """A call could not be made, because the host is gone or is not answering."""


class _NoReplyYet(Unreachable):
    """The call was sent, and the host may still answer it."""


class RemoteSeat:
    def __init__(self, table: OpenTable, caller: Caller, was_served: bool = True) -> None:
        """`was_served` means that the user came by `affray join`, and so knows that the table outlives the screen."""
        self.table = table
        self._was_served = was_served
        self._has_closed_it = False
        self._end_reason = ""
        """The reason that the host gave for ending this seat, if it has done so."""
        self._caller = caller
        self._changed: Callable[[], object] = lambda: None
        self._replies: queue.SimpleQueue[messages.Reply | messages.Refusal | None] = queue.SimpleQueue()
        self._ids = itertools.count()
        self._left = threading.Event()
        self._connection: Connection | None = None
        self._has_a_screen = False
        self._overdue: messages.Call | None = None
        """The call that the host is late in answering. No other call is sent meanwhile."""
        self._late_reply = ""
        """The reply to a command, if it came after `send` had stopped waiting."""
        self._lost_command = ""
        """The notice about a command whose reply will never come."""
        self._reply_lock = threading.Lock()
        self._cached_handbook = cache(self._fetch_handbook)
        try:
            connection = self._connect(table)
        except NO_ANSWER:
            raise HostNotAnswering(table.socket, table.owner, for_guest=caller.guest is not None) from None
        except OSError:
            raise AffrayError(f"{table.address} has closed; `affray join --list` shows the open tables") from None
        self._shown = self._latest
        """The update that the screen last drew. `_latest` is the update that the host last sent."""
        threading.Thread(target=self._listen, args=(connection,), daemon=True).start()

    # The methods that a screen draws from never raise. With no host, they return the last known value or an empty one.

    def view(self) -> View:
        self._shown = self._latest
        return self._shown.view

    def log(self, start: int, stop: int) -> list[Entry]:
        known = {entry.number: entry for entry in self._shown.latest}
        if not all(number in known for number in range(start, stop)):
            known = {entry.number: entry for entry in self.call_or("log", list[Entry](), start, stop)} | known
        return [known.get(number, Entry(number, ())) for number in range(start, stop)]

    def handbook(self) -> Handbook:
        view = self._shown.view
        try:
            return self._cached_handbook(view.role, *view.house_rules.values())
        except AffrayError:
            return Handbook((), (), (), {})

    def _fetch_handbook(self, *_cache_key: object) -> Handbook:
        """Ask the host for the handbook, which changes only with the seat's role and the house rules."""
        return cast(Handbook, self.call("handbook"))

    def complete(self, text: str) -> Completion:
        return self.call_or("complete", Completion(0, ()), text)

    def advice(self, answers: Sequence[str]) -> Advice:
        return self.call_or("advice", Advice("", {}), answers)

    def forecast(self, what_if: str = "", explains: bool = False) -> ForecastView:
        return self.call_or("forecast", ForecastView(0, 0, False, _RECONNECTING), what_if, explains)

    def drop_forecast(self) -> None:
        self.call_or("drop_forecast", None)

    def attendance(self) -> Attendance:
        return self.call_or("attendance", Attendance(self.table.name, ()))

    def send(self, line: str, seen: int) -> Reply:
        """Send a line, and never send it twice. If the host dies meanwhile, the log shows whether it was played."""
        if problem := self.connection_problem():
            raise Unreachable(f"{problem}. {quote_value(line)} was not sent")
        self._late_reply = self._lost_command = ""
        try:
            return cast(Reply, self.call("send", line, seen))
        except _NoReplyYet:
            return Reply(f"{_WAITING}. Your command is sent, and is played when the host wakes")

    def parts(self, action: int) -> list[Part]:
        return cast(list[Part], self.call("parts", action))

    def preview(self, line: str) -> Preview:
        return cast(Preview, self.call("preview", line))

    def retelling(self, for_players: bool, whole_campaign: bool) -> Retelling:
        return cast(Retelling, self.call("retelling", for_players, whole_campaign))

    def previously(self) -> Story | None:
        return cast(Story | None, self.call("previously"))

    def next_fights(self) -> list[Listing]:
        return cast(list[Listing], self.call("next_fights"))

    def handover(self, file: str) -> Handover:
        return cast(Handover, self.call("handover", file))

    def source(self) -> ReplaySource:
        return cast(ReplaySource, _RemoteSource(self))

    def browsers(self) -> Browsers:
        return cast(Browsers, SimpleNamespace(**{name: partial(self.call, name) for name in calls.FOR_THE_OWNER}))

    @property
    def _is_the_owners(self) -> bool:
        return self.table.owner == system.own_user() and self._caller.guest is None

    def offers_to_close(self) -> bool:
        if not self._is_the_owners or self._shown.view.role != "gm" or self.connection_problem():
            return False
        return not self._was_served or self.attendance().web is not None

    def close_table(self) -> None:
        # A host that has already gone needs no closing.
        with contextlib.suppress(OSError):
            close_table(self.table)
        self._has_closed_it = True

    def watch(self, changed: Callable[[], object]) -> None:
        self._changed, self._has_a_screen = changed, True

    def connection_problem(self) -> str:
        if self._end_reason:
            return self._end_reason
        if self._connection is None:
            return _RECONNECTING
        return _WAITING if self._overdue else ""

    def notice(self) -> str:
        return self._lost_command or self._late_reply or self._shown.view.notice

    def stopped_host_save(self) -> str | None:
        has_stopped = self._connection is None and not self._end_reason
        return self._shown.view.save if self._is_the_owners and has_stopped else None

    def end_reason(self) -> str:
        return self._end_reason

    def exit_message(self, affray: str) -> str:
        unanswered = self._lost_command or _unanswered_notice(self._overdue)
        return ". ".join(filter(None, (unanswered, self._how_to_return(affray))))

    def _how_to_return(self, affray: str) -> str:
        """Return what to tell the user about coming back to the table."""
        join = for_a_shell(affray, "join", self.table.address)
        program, save = for_a_shell(affray), for_a_shell(path_from_text(self._shown.view.save or ""))
        if self._has_closed_it:
            return f"The table is closed, and your fight is saved. To continue: {program} run {save}"
        if self._end_reason:
            return self._end_reason
        if self.stopped_host_save():
            return f"The host has stopped, and the fight is saved. To host it again: {program} serve {save}"
        if self.connection_problem():
            return f"The host is not answering. When it is back: {join}"
        stop = f", until `{program} serve --stop {for_a_shell(self.table.name)}`" if self._is_the_owners else ""
        return f"The table is still open{stop}. To come back: {join}"

    def leave(self) -> None:
        self._left.set()
        if connection := self._connection:
            connection.hang_up()

    @property
    def latest_number(self) -> int:
        return self._latest.view.number

    def call_or(self, name: str, default: T, *arguments: object) -> T:
        """Make a call, and return `default` if it fails."""
        try:
            return cast(T, self.call(name, *arguments))
        except AffrayError:
            return default

    def call(self, name: str, *arguments: object) -> Any:
        """Call a method of this seat in the host, and return its result."""
        is_long = name in _LONG_CALLS and not (self._has_a_screen and name == "send")
        if is_long and self._has_a_screen:
            # A quick call first shows that the host is awake, so that no screen waits long for one that is not.
            self.call("log", 0, 0)
        call, connection = messages.Call(next(self._ids), name, list(arguments)), self._connection
        if connection is None or self._overdue or self._left.is_set():
            raise Unreachable(self.connection_problem() or "You have left the table")
        try:
            connection.write(call)
            reply = self._reply_to(call, connection, is_long)
        except (OSError, queue.Empty):
            self._connection = None if self._connection is connection else self._connection
            connection.hang_up()
            raise Unreachable(
                self._end_reason or "The host stopped answering. When it is back, see whether that was played"
            ) from None
        if isinstance(reply, messages.Refusal):
            raise Overrulable(reply.reason) if reply.kind == "overrulable" else Refused(reply.reason)
        try:
            return msgspec.json.decode(reply.value, type=calls.signature(name)[1])
        except messages.UNREADABLE:
            raise Unreachable("The host's reply is malformed") from None

    def _reply_to(
        self, call: messages.Call, connection: Connection, is_long: bool
    ) -> messages.Reply | messages.Refusal:
        """Wait for the reply. A screen waits only briefly, and the call is then overdue and is answered later."""
        waits_briefly = self._has_a_screen and not is_long
        seconds = _SCREEN_SECONDS if waits_briefly else _LONG_CALLS.get(call.name, REPLY_SECONDS)
        while True:
            try:
                reply = self._replies.get(timeout=seconds)
            except queue.Empty:
                if not waits_briefly:
                    raise
                with self._reply_lock:
                    if self._replies.empty():
                        self._overdue = call
                        raise _NoReplyYet(_WAITING) from None
                continue
            if reply is None and self._connection is not connection:
                raise ConnectionError
            # A reply to a call that was given up on may still be waiting.
            if reply is not None and reply.id in (call.id, None):
                return reply

    def _take_reply(self, reply: messages.Reply | messages.Refusal) -> None:
        """Hand a reply to the caller who is waiting for it. A reply to an overdue command becomes a notice."""
        with self._reply_lock:
            overdue, self._overdue = self._overdue, None
            if overdue is None:
                self._replies.put(reply)
                return
        if overdue.name == "send" and isinstance(reply, messages.Refusal):
            self._late_reply = f"{quote_value(overdue.arguments[0])} was not played: {reply.reason}"
        elif overdue.name == "send" and isinstance(reply, messages.Reply):
            with contextlib.suppress(*messages.UNREADABLE):
                self._late_reply = msgspec.json.decode(reply.value, type=Reply).text
        self._changed()

    def _connect(self, table: OpenTable) -> Connection:
        """Connect to the table, and read the first view."""
        connection = Connection(table.socket, self._caller, "seat", table.owner)
        first = connection.read()
        if not isinstance(first, messages.Update):
            connection.close()
            raise ConnectionError("the host sent no view")
        connection.socket.settimeout(None)
        self.table, self._latest, self._connection = table, first, connection
        return connection

    def _listen(self, connection: Connection | None) -> None:
        """Read the host's messages until this seat is left or ended, and reconnect whenever that is needed."""
        while connection and not self._left.is_set():
            try:
                self._read_messages(connection)
            except HostRefused as refused:
                self._end_reason = str(refused)
            except OSError:
                pass
            connection.close()
            # After the user leaves, the state is kept as it was, because `exit_message` describes it.
            if not self._left.is_set():
                with self._reply_lock:
                    self._lost_command = _unanswered_notice(self._overdue) or self._lost_command
                    self._connection = self._overdue = None
                    self._replies.put(None)
                self._changed()
            connection = None if self._end_reason else self._reconnect()

    def _read_messages(self, connection: Connection) -> None:
        while True:
            message = connection.read()
            if isinstance(message, messages.Reply | messages.Refusal):
                self._take_reply(message)
                continue
            if isinstance(message, messages.Update):
                self._latest = message
            self._changed()

    def _reconnect(self) -> Connection | None:
        """Keep trying to connect to a table with the same owner and name. Return None on giving up."""
        while not self._left.wait(_RETRY_SECONDS):
            found, problems = find_tables(self._caller, self.table.owner)
            for table in (one for one in found if one.name == self.table.name):
                with contextlib.suppress(OSError, HostRefused):
                    connection = self._connect(table)
                    self._changed()
                    return connection
            for problem in problems:
                if isinstance(problem, HostRefused) and problem.other_protocol:
                    self._end_reason = str(problem)
                    self._changed()
                    return None
        return None


def _unanswered_notice(call: messages.Call | None) -> str:
    """Return what to say if the call is a command. The host may have saved it just before it stopped answering."""
    if call is None or call.name != "send":
        return ""
    return f"{quote_value(call.arguments[0])} may not have been played, because the host never answered; check the log"


class _RemoteSource:
    """A `ReplaySource` whose methods are calls to the host."""

    def __init__(self, seat: RemoteSeat) -> None:
        self._seat = seat

    def refresh(self) -> int:
        return self._seat.latest_number

    def handbook(self) -> Handbook:
        return self._seat.handbook()

    def entries(self, viewpoint: Viewpoint, numbers: Sequence[int]) -> list[Entry]:
        return self._seat.call_or("entries", [Entry(number, ()) for number in numbers], viewpoint, numbers)

    def __getattr__(self, name: str) -> Any:
        if name not in calls.FOR_A_REPLAY:
            raise AttributeError(name)
        return partial(self._seat.call, name)
