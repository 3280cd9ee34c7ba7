"""Gives input to Textual's own widgets one event at a time.

Textual passes a key to the focused widget through queues, and takes the next key at once. In a burst of keys, as over
SSH, the key after Enter would land in the field that Enter is leaving.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_LEAST_PASSES, _MOST_PASSES = 3, 20
"""A key goes up to the app, its action's message goes up to the screen, and the screen may then move the focus."""


class InputQueue:
    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._waiting = deque[events.Event]()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def put(self, event: events.Event) -> None:
        self._waiting.append(event)
        # The app's own queue must keep moving, since a widget's keys go through it.
        self._task = self._task or asyncio.create_task(self._deliver_all())

    async def _deliver_all(self) -> None:
        try:
            await self._settle()
            while self._waiting and self._app.is_running:
                event = self._waiting.popleft()
                self._lay_out_the_focused()
                await self._deliver(event)
                if not isinstance(event, events.MouseMove):
                    await self._settle()
        except Exception as error:
            self._app._handle_exception(error)
        finally:
            self._task = None

    def _lay_out_the_focused(self) -> None:
        """Textual lays a widget out only when it next paints, and until then a key such as PgDn crashes a list."""
        if self._app.screen_stack and (focused := self._app.screen.focused) and not focused.region:
            self._app.screen._refresh_layout()

    async def _settle(self) -> None:
        """Wait until the focused widget and all that holds it have nothing left to do."""
        for number in range(_MOST_PASSES):
            if not self._app.screen_stack:
                return
            screen = self._app.screen
            nodes = (screen.focused or screen).ancestors_with_self
            if number >= _LEAST_PASSES and not any(node.message_queue_size for node in nodes):
                return
            for node in nodes:
                await self._catch_up(node)

    async def _catch_up(self, node: MessagePump) -> None:
        done = asyncio.Event()
        if not node.call_later(done.set):
            return
        # A widget that is removed meanwhile never gets to the call.
        while not done.is_set() and node.is_attached and self._app.is_running:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), 0.02)
