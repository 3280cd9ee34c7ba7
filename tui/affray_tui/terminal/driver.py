"""Textual's terminal driver, with an input loop that survives invalid UTF-8 and notices a hang-up."""

import codecs
import os

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from affray.base import posix

_HANG_UP_STATUS = 129
"""The exit status that a shell reports for a process killed by SIGHUP."""


class Driver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            try:
                typed = decoder.decode(posix.read_terminal(self.fileno, timeout=0.05))
            except EOFError:
                # There is no terminal left to restore, and every action that was shown is already saved.
                os._exit(_HANG_UP_STATUS)
            messages = list(parser.feed(typed)) if typed else []
            for message in (*messages, *parser.tick()):
                self.process_message(message)
