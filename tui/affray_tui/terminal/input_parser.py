"""Turns what a terminal sends into events. A sequence that means nothing to Affray is dropped whole."""

import re
from collections.abc import Iterable, Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.keys import Keys
from textual.message import Message

_KITTY_KEY = re.compile(
    r"\x1b\[(?P<code>\d*)(?::(?P<shifted>\d*)[\d:]*)?(?:;(?P<modifiers>\d*)(?::(?P<event>\d*))?)?"
    r"(?:;(?P<text>[\d:]*))?(?P<end>[u~A-FHP-S])"
)
_KITTY_SHIFT, _KITTY_RELEASE = "2", "3"
_WHOLE_SEQUENCE = re.compile(r"\x1b\[(?!<?[-\d;]+[mM]|\?\d+;\d\$y|[M\[])[0-?]*[ -/]*[@-~]")
"""This leaves out reports of the mouse and of modes, which Textual reads later, and the starts of longer sequences."""
_TOO_LONG = re.compile(r"\x1b\[[0-?]{30,}[@-~]")
"""Textual gives up on a sequence of this length, and types it."""
_LARGEST_WINDOW = 2000


class _Parser(XTermParser):
    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        ignored = [events.Key(Keys.Ignore, sequence)]
        # Textual cannot read the parts after a colon, which some terminals send unasked.
        if ":" in sequence and (key := _KITTY_KEY.fullmatch(sequence)):
            if key["event"] == _KITTY_RELEASE:
                return ignored
            text = key["text"] or (key["shifted"] if key["modifiers"] == _KITTY_SHIFT else "")
            sequence = f"\x1b[{key['code']};{key['modifiers'] or ''};{text or ''}{key['end']}"
        # Textual would type an unknown sequence letter by letter, and each letter is a command.
        found = list(super()._sequence_to_key_events(sequence, alt))
        return found or (ignored if _WHOLE_SEQUENCE.fullmatch(sequence) else [])


class InputParser:
    def __init__(self) -> None:
        self._parser = _Parser()

    def feed(self, typed: str) -> Iterator[Message]:
        for character in _TOO_LONG.sub("", typed):
            try:
                found = list(self._parser.feed(character))
            except (ValueError, ArithmeticError):
                # A number in the sequence is impossible. Textual's parser cannot go on after an error.
                self._parser, found = _Parser(), []
            yield from filter(_is_possible, found)
        yield from self.tick()

    def tick(self) -> Iterable[Message]:
        """Call this or `feed` regularly, since a pause is what tells Esc from a sequence."""
        return self._parser.tick()


def _is_possible(message: Message) -> bool:
    return not isinstance(message, events.Resize) or all(0 < side <= _LARGEST_WINDOW for side in message.size)
