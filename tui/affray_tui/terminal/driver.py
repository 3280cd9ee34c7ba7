"""Textual's terminal driver, with an input loop that survives invalid UTF-8 and notices a hang-up."""

import codecs
import os
import sys

from affray.base import system
from affray_tui.terminal.input_parser import InputParser

_HANG_UP_STATUS = 129
"""The exit status that a shell reports for a process killed by SIGHUP."""


if sys.platform == "win32":
    # A console gives whole characters, and Windows ends the process when the console closes.
    from textual.drivers import win32
    from textual.drivers.windows_driver import WindowsDriver as Driver

    # Textual's thread for the console's input makes its own parser, and offers no other way to change it.
    vars(win32)["XTermParser"] = lambda **_: InputParser()
else:
    from textual.drivers.linux_driver import LinuxDriver

    class Driver(LinuxDriver):
        def run_input_thread(self) -> None:
            parser = InputParser()
            decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
            while not self.exit_event.is_set():
                try:
                    typed = decoder.decode(system.read_terminal(self.fileno, timeout=0.05))
                except EOFError:
                    # There is no terminal left to restore, and every action that was shown is already saved.
                    os._exit(_HANG_UP_STATUS)
                for message in parser.feed(typed):
                    self.process_message(message)


__all__ = ["Driver"]
