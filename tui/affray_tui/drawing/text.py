"""Makes plain text safe to print, and clips it to a width. Widths are counted in terminal cells."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

# Terminals disagree on the width of an emoji that has a joiner, a variation selector or a skin tone.
_EMOJI_MODIFIERS = (0x200D, 0xFE0E, 0xFE0F, 0x20E3, *range(0x1F3FB, 0x1F400))
_CONTROL_CHARACTERS = (*range(0x20), *range(0x7F, 0xA0))
_REMOVED = dict.fromkeys((*_EMOJI_MODIFIERS, *_CONTROL_CHARACTERS))


def printable(text: str) -> str:
    """Remove control characters, and the characters that make an emoji's width uncertain."""
    if text.isascii() and text.isprintable():
        return text
    return text.translate(_REMOVED)


def clip(text: str, width: int) -> str:
    """Keep the start of the text. An ellipsis stands for the rest."""
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def clip_start(text: str, width: int) -> str:
    """Keep the end of the text, where the user is typing. An ellipsis stands for the start."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    text = text[-max(2 * width, 1) :]
    while text and cell_len(text) + 1 > width:
        text = text[1:]
    return f"…{text}"


def clip_name(name: str, width: int) -> str:
    """Clip a name but keep its number, which is what tells Bandit 1 from Bandit 2."""
    stem, _, number = name.rpartition(" ")
    if cell_len(name) <= width or not (stem and number.isdigit() and len(number) + 2 < width):
        return clip(name, width)
    return clip(f"{stem} ", width - len(number)) + number


def count_fitting_parts(parts: Sequence[str], separator: str, width: int) -> int:
    """Return how many of the parts `join_whole_parts` keeps."""
    return next((count for count in range(len(parts), 0, -1) if cell_len(_join(parts, count, separator)) <= width), 0)


def join_whole_parts(parts: Sequence[str], separator: str, width: int) -> str:
    """Join as many whole parts as fit, since half of a number would mislead. An ellipsis stands for the rest."""
    if count := count_fitting_parts(parts, separator, width):
        return _join(parts, count, separator)
    return "…" if any(parts) and width > 0 else ""


def _join(parts: Sequence[str], count: int, separator: str) -> str:
    text = separator.join(parts[:count])
    return text if count == len(parts) else f"{text.rstrip()} …"
