"""Textual's terminal driver, with an input loop that survives bad bytes and notices a hang-up, and a leaner output."""

import codecs
import os

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from affray.base import posix
from affray_tui.thrift import thrifty

_HUNG_UP = 129
"""What a shell reports for death by SIGHUP."""


class Driver(LinuxDriver):
    def write(self, data: str) -> None:
        super().write(thrifty(data))

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            try:
                typed = decoder.decode(posix.read_terminal(self.fileno, timeout=0.05))
            except EOFError:
                # There is no terminal left to restore, and everything that was shown is already on disk.
                os._exit(_HUNG_UP)
            for message in (*(parser.feed(typed) if typed else ()), *parser.tick()):
                self.process_message(message)
