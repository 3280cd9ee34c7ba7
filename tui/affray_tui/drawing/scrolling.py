"""The arithmetic of scrolling a list."""

ALL_THE_WAY = 10**6
"""A step that is longer than any list, for Home and End."""


def clamp(value: int, highest: int) -> int:
    """Keep a value from 0 to `highest`. If `highest` is negative, as for an empty list, return 0."""
    return max(min(value, highest), 0)


def scroll_to_show(index: int, length: int, height: int, top: int) -> int:
    """Return the first of `height` items to show so that item `index` is in view. It is as near `top` as possible."""
    return clamp(min(max(top, index - height + 1), index), length - height)
