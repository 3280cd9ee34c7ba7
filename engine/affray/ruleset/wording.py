"""Helpers for a rule set's log lines and messages."""

from affray.base.text import (
    closest,
    count_of,
    fold,
    hint,
    join_words,
    number,
    quote_value,
    quoted,
    shortened,
    signed,
    terms_text,
)

__all__ = [
    "closest",
    "count_of",
    "fold",
    "hint",
    "join_words",
    "number",
    "quote_value",
    "quoted",
    "shortened",
    "signed",
    "terms_text",
]
