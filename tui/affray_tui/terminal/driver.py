"""Textual's terminal driver, with an input loop that survives invalid UTF-8 and notices a hang-up."""

import codecs
import os

from textual.drivers.linux_driver import LinuxDriver

from affray.base import posix
from affray_tui.terminal.input_parser import InputParser

_HANG_UP_STATUS = 129
"""The exit status that a shell reports for a process killed by SIGHUP."""


class Driver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser = InputParser()
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            try:
                typed = decoder.decode(posix.read_terminal(self.fileno, timeout=0.05))
            except EOFError:
                # There is no terminal left to restore, and every action that was shown is already saved.
                os._exit(_HANG_UP_STATUS)
            for message in parser.events_in(typed):
                self.process_message(message)
