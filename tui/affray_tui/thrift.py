"""Fewer bytes for the same picture. Textual sets both colors before each run of text, and resets after it."""

import re
from functools import lru_cache

from rich.color import Color

_RUN = re.compile(r"\x1b\[([0-9;]+)m([^\x1b]*)\x1b\[0m")
_MOVES = re.compile(r"(?:\n?\x1b\[[0-9]+;[0-9]+H)*")
_CODE = re.compile(r"[34]8;2;[0-9]+;[0-9]+;[0-9]+|[34]8;5;[0-9]+|[0-9]+")
_NUMBERED = {";".join(map(str, Color.from_ansi(number).get_truecolor())): number for number in range(16, 256)}
"""The colors that have a number, which is half as long to send. The themes keep to these, but for the map."""
_RESET = "\x1b[0m"
_UNSEEN_ON_A_BLANK = {"1", "2", "3"}
"""Bold, dim and italic."""
_OFF = {"1": "22", "3": "23"}
"""The first also ends dim."""

Pen = tuple[frozenset[str], str, str]
"""Its attributes, its foreground and its background."""
_PLAIN: Pen = (frozenset(), "39", "49")


def thrifty(frame: str) -> str:
    """Each run sets only what differs from the run before. The pen is left reset, as it was found."""
    out, pen, end = list[str](), _PLAIN, 0
    for run in _RUN.finditer(frame):
        between, text, wanted = frame[end : run.start()], run[2], _pen(run[1])
        if pen != _PLAIN and not _MOVES.fullmatch(between):
            between, pen = _RESET + between, _PLAIN
        elif pen != _PLAIN:
            # Each line is placed by a move of its own.
            between = between.replace("\n", "")
        if not text.strip(" ") and pen[0] | wanted[0] <= _UNSEEN_ON_A_BLANK:
            wanted = (pen[0], pen[1], wanted[2])
        out += (between, _change(pen, wanted), text)
        pen, end = wanted, run.end()
    return "".join((*out, _RESET * (pen != _PLAIN), frame[end:]))


@lru_cache(maxsize=256)
def _pen(codes: str) -> Pen:
    attributes, foreground, background = set[str](), _PLAIN[1], _PLAIN[2]
    for code in _CODE.findall(codes):
        first = int(code.partition(";")[0])
        if (number := _NUMBERED.get(code.partition(";2;")[2])) is not None:
            code = f"{first};5;{number}"
        if 30 <= first <= 39 or 90 <= first <= 97:
            foreground = code
        elif 40 <= first <= 49 or 100 <= first <= 107:
            background = code
        else:
            attributes.add(code)
    return frozenset(attributes), foreground, background


@lru_cache(maxsize=1024)
def _change(pen: Pen, wanted: Pen) -> str:
    codes = []
    if (gone := pen[0] - wanted[0]) <= _OFF.keys() and "2" not in wanted[0]:
        codes = [_OFF[code] for code in sorted(gone)]
    elif gone:
        codes, pen = ["0"], _PLAIN
    codes += [*sorted(wanted[0] - pen[0]), *(now for was, now in zip(pen[1:], wanted[1:], strict=True) if was != now)]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
