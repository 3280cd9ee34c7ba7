"""Turns an edited text back into bytes, in the encoding and with the line ends of the bytes that it was read from."""

import re
from collections import Counter
from typing import NamedTuple

from affray.encounter import toml_text
from affray.encounter.carry_over import carried_over

_PIECE = re.compile(rf"{toml_text.LINE_END}|.", re.DOTALL)
_STRAY_BYTES = re.compile(f"({toml_text.STRAY_BYTE}+)")


class Encoded(NamedTuple):
    data: bytes
    escaped: list[str]
    """The characters that the encoding cannot hold, which are written as TOML's escapes."""
    text: str
    """The text with those escapes in it."""


def encoded(text: str, origin: bytes) -> Encoded:
    shown, encoding = toml_text.decode(origin), toml_text.encoding_of(origin)
    if text == shown:
        return Encoded(origin, [], text)
    exact = toml_text.exact_text(origin, encoding)
    body = exact.removeprefix("\ufeff")
    mark, pieces = exact[: len(exact) - len(body)], _PIECE.findall(body)
    line_end = max(ends := Counter(re.findall(toml_text.LINE_END, body) or "\n"), key=ends.__getitem__)
    letters = sorted(one for one in set(text) if not one.isascii())

    def written(to_escape: list[str]) -> Encoded:
        escapes = {ord(one): _escape(one) for one in to_escape}
        data = _as_bytes(mark + carried_over(pieces, shown, text, escapes | {ord("\n"): line_end}), encoding)
        escaped_text = carried_over(shown, shown, text, escapes) if escapes else text
        return Encoded(data, [one for one in to_escape if escaped_text.count(one) < text.count(one)], escaped_text)

    attempt = written([one for one in letters if not _holds(encoding, one)])
    is_read_back = attempt.data.isascii() or toml_text.encoding_of(attempt.data) == encoding
    # In a file of mixed encodings, an edit can change which of them is detected. An escape reads the same in both.
    return attempt if is_read_back else written(letters)


def _holds(encoding: str, character: str) -> bool:
    return bool(character.encode(encoding, errors="ignore"))


def _escape(character: str) -> str:
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


def _as_bytes(exact: str, encoding: str) -> bytes:
    parts = _STRAY_BYTES.split(exact)
    return b"".join(
        bytes(ord(one) & 0xFF for one in part) if place % 2 else part.encode(encoding)
        for place, part in enumerate(parts)
    )
