"""A seat at a table in another process. A thread listens to the host, and finds it again if it goes."""

import contextlib
import itertools
import queue
import shlex
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar, cast

import msgspec

from affray.base import posix
from affray.base.errors import AffrayError, Overrulable, Refused
from affray.base.text import shown
from affray.network import messages
from affray.network.discovery import (
    NO_ANSWER,
    REPLY_SECONDS,
    Caller,
    Found,
    HostNotAnswering,
    HostRefused,
    Line,
    tables,
)
from affray.replay.source import ReplaySource
from affray.seats import calls
from affray.views.model import (
    Advice,
    Attendance,
    Completion,
    Entry,
    ForecastView,
    Handbook,
    Part,
    Preview,
    View,
    Viewpoint,
)

T = TypeVar("T")

_LONG_CALLS = dict.fromkeys(("send", "preview", *calls.FOR_A_REPLAY), 30)
"""Seconds, for those that can go over a whole fight."""
_AWAY = "The host is not answering. Trying again"
_WAITING = "Waiting for the host, which is not answering"
_SCREEN_SECONDS = 1
"""How long a screen is held up for a reply, before it says that it is waiting and takes keys again."""
_RETRY_SECONDS = 0.3


class Unreachable(AffrayError):
    pass


class _NoReplyYet(Unreachable):
    """The call was sent, and the host may still answer it."""


class RemoteSeat:
    def __init__(self, table: Found, caller: Caller) -> None:
        self.table = table
        self.dismissed = ""
        """Why the host has said goodbye."""
        self._caller = caller
        self._changed: Callable[[], object] = lambda: None
        self._replies: queue.SimpleQueue[messages.Reply | messages.Refusal | None] = queue.SimpleQueue()
        self._ids = itertools.count()
        self._left = threading.Event()
        self._line: Line | None = None
        self._has_a_screen = False
        self._overdue: messages.Call | None = None
        """The call that the host is late in answering. No other is sent meanwhile."""
        self._late_news = ""
        """The reply to a command, if it came after `send` had stopped waiting."""
        self._lost_command = ""
        """The notice about a command whose reply will never come."""
        self._reply_lock = threading.Lock()
        self._cached_handbook = cache(self._fetch_handbook)
        try:
            line = self._sit(table)
        except NO_ANSWER:
            raise HostNotAnswering(table.socket, table.owner, for_guest=caller.guest is not None) from None
        except OSError:
            raise AffrayError(f"{table.address} has closed; `affray join --list` shows the open tables") from None
        self._shown = self._latest
        threading.Thread(target=self._listen, args=(line,), daemon=True).start()

    # What a screen draws from never raises: with no host, it is the last that was heard, or empty.

    def view(self) -> View:
        self._shown = self._latest
        return self._shown.view

    def log(self, start: int, stop: int) -> list[Entry]:
        known = {entry.number: entry for entry in self._shown.latest}
        if not all(number in known for number in range(start, stop)):
            known = {entry.number: entry for entry in self.ask("log", list[Entry](), start, stop)} | known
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
        return self.ask("complete", Completion(0, ()), text)

    def advice(self, answers: Sequence[str]) -> Advice:
        return self.ask("advice", Advice("", {}), answers)

    def forecast(self) -> ForecastView:
        return self.ask("forecast", ForecastView(0, 0, False, _AWAY))

    def drop_forecast(self) -> None:
        self.ask("drop_forecast", None)

    def attendance(self) -> Attendance:
        return self.ask("attendance", Attendance(self.table.name, ()))

    def send(self, line: str, seen: int) -> str:
        """It is never sent twice. If the host goes meanwhile, the next view says whether it was played."""
        if trouble := self.trouble():
            raise Unreachable(f"{trouble}. {shown(line)} was not sent")
        self._late_news = self._lost_command = ""
        try:
            return cast(str, self.call("send", line, seen))
        except _NoReplyYet:
            return f"{_WAITING}. Your command is sent, and is played when the host wakes"

    def parts(self, action: int) -> list[Part]:
        return cast(list[Part], self.call("parts", action))

    def preview(self, line: str) -> Preview:
        return cast(Preview, self.call("preview", line))

    def source(self) -> ReplaySource:
        return cast(ReplaySource, _RemoteSource(self))

    def watch(self, changed: Callable[[], object]) -> None:
        self._changed, self._has_a_screen = changed, True

    def trouble(self) -> str:
        if self.dismissed:
            return self.dismissed
        if self._line is None:
            return _AWAY
        return _WAITING if self._overdue else ""

    def notice(self) -> str:
        return self._lost_command or self._late_news or self._shown.view.notice

    def stopped_host_save(self) -> str | None:
        is_ours = self.table.owner == posix.own_user() and self._caller.guest is None
        return self._shown.view.save if is_ours and self._line is None and not self.dismissed else None

    def dismissal(self) -> str:
        return self.dismissed

    def parting(self, affray: str) -> str:
        unanswered = self._lost_command or _unanswered_notice(self._overdue)
        return ". ".join(filter(None, (unanswered, self._way_back(affray))))

    def _way_back(self, affray: str) -> str:
        join = shlex.join([affray, "join", self.table.address])
        if self.dismissed:
            return self.dismissed
        if save := self.stopped_host_save():
            serve = shlex.join([affray, "serve", save])
            return f"The host has stopped, and the fight is saved. To host it again: {serve}"
        if self.trouble():
            return f"The host is not answering. When it is back: {join}"
        return f"The table goes on. To come back: {join}"

    def leave(self) -> None:
        self._left.set()
        if line := self._line:
            line.hang_up()

    @property
    def latest_number(self) -> int:
        return self._latest.view.number

    def ask(self, name: str, otherwise: T, *arguments: object) -> T:
        try:
            return cast(T, self.call(name, *arguments))
        except AffrayError:
            return otherwise

    def call(self, name: str, *arguments: object) -> Any:
        is_long = name in _LONG_CALLS and not (self._has_a_screen and name == "send")
        if is_long and self._has_a_screen:
            # A quick call first shows that the host is awake, so that no screen waits long for one that is not.
            self.call("log", 0, 0)
        call, line = messages.Call(next(self._ids), name, list(arguments)), self._line
        if line is None or self._overdue or self._left.is_set():
            raise Unreachable(self.trouble() or "You have left the table")
        try:
            line.write(call)
            reply = self._reply_to(call, line, is_long)
        except (OSError, queue.Empty):
            self._line = None if self._line is line else self._line
            line.hang_up()
            raise Unreachable(
                self.dismissed or "The host stopped answering. When it is back, see whether that was played"
            ) from None
        if isinstance(reply, messages.Refusal):
            raise Overrulable(reply.reason) if reply.kind == "overrulable" else Refused(reply.reason)
        try:
            return msgspec.json.decode(reply.value, type=calls.signature(name)[1])
        except messages.UNREADABLE:
            raise Unreachable("The host's reply is malformed") from None

    def _reply_to(self, call: messages.Call, line: Line, is_long: bool) -> messages.Reply | messages.Refusal:
        is_hurried = self._has_a_screen and not is_long
        seconds = _SCREEN_SECONDS if is_hurried else _LONG_CALLS.get(call.name, REPLY_SECONDS)
        while True:
            try:
                reply = self._replies.get(timeout=seconds)
            except queue.Empty:
                if not is_hurried:
                    raise
                with self._reply_lock:
                    if self._replies.empty():
                        self._overdue = call
                        raise _NoReplyYet(_WAITING) from None
                continue
            if reply is None and self._line is not line:
                raise ConnectionError
            # A reply to a call that was given up on may still be waiting.
            if reply is not None and reply.id in (call.id, None):
                return reply

    def _take_reply(self, reply: messages.Reply | messages.Refusal) -> None:
        with self._reply_lock:
            overdue, self._overdue = self._overdue, None
            if overdue is None:
                self._replies.put(reply)
                return
        if overdue.name == "send" and isinstance(reply, messages.Refusal):
            self._late_news = f"{shown(overdue.arguments[0])} was not played: {reply.reason}"
        elif overdue.name == "send" and isinstance(reply, messages.Reply):
            with contextlib.suppress(*messages.UNREADABLE):
                self._late_news = msgspec.json.decode(reply.value, type=str)
        self._changed()

    def _sit(self, table: Found) -> Line:
        line = Line(table.socket, self._caller, "seat", table.owner)
        first = line.read()
        if not isinstance(first, messages.Update):
            line.close()
            raise ConnectionError("it sent no view")
        line.socket.settimeout(None)
        self._latest, self._line = first, line
        return line

    def _listen(self, line: Line | None) -> None:
        while line and not self._left.is_set():
            try:
                self._hear(line)
            except HostRefused as refused:
                self.dismissed = str(refused)
            except OSError:
                pass
            line.close()
            # After leaving, the state stays as it was, for the parting words.
            if not self._left.is_set():
                with self._reply_lock:
                    self._lost_command = _unanswered_notice(self._overdue) or self._lost_command
                    self._line = self._overdue = None
                    self._replies.put(None)
                self._changed()
            line = None if self.dismissed else self._find_again()

    def _hear(self, line: Line) -> None:
        while True:
            message = line.read()
            if isinstance(message, messages.Reply | messages.Refusal):
                self._take_reply(message)
                continue
            if isinstance(message, messages.Update):
                self._latest = message
            self._changed()

    def _find_again(self) -> Line | None:
        """Only the same user's table of the same name will do."""
        while not self._left.wait(_RETRY_SECONDS):
            found, problems = tables(self._caller, self.table.owner)
            for table in (one for one in found if one.name == self.table.name):
                with contextlib.suppress(OSError, HostRefused):
                    line = self._sit(table)
                    self._changed()
                    return line
            for problem in problems:
                if isinstance(problem, HostRefused) and problem.other_protocol:
                    self.dismissed = str(problem)
                    self._changed()
                    return None
        return None


def _unanswered_notice(call: messages.Call | None) -> str:
    """Return what to say if the call is a command. The host may have saved it just before it stopped answering."""
    if call is None or call.name != "send":
        return ""
    return f"{shown(call.arguments[0])} may not have been played, because the host never answered; check the log"


class _RemoteSource:
    def __init__(self, seat: RemoteSeat) -> None:
        self._seat = seat

    def refresh(self) -> int:
        return self._seat.latest_number

    def handbook(self) -> Handbook:
        return self._seat.handbook()

    def entries(self, viewpoint: Viewpoint, numbers: Sequence[int]) -> list[Entry]:
        return self._seat.ask("entries", [Entry(number, ()) for number in numbers], viewpoint, numbers)

    def __getattr__(self, name: str) -> Any:
        if name not in calls.FOR_A_REPLAY:
            raise AttributeError(name)
        return partial(self._seat.call, name)
