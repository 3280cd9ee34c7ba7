"""Textual's terminal driver, with an input loop that survives invalid UTF-8 and notices a hang-up."""

import codecs
import os

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from affray.base import posix

_HUNG_UP = 129
"""What a shell reports for death by SIGHUP."""


class Driver(LinuxDriver):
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
