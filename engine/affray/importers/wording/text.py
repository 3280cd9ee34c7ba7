"""Puts sentences into one plain form, and reads through them.

A reader returns None unless it understands every word, so that nothing is half converted.
"""

import re
from functools import cache
from typing import Any

Table = dict[str, Any]
_NO_NAME = "can|and|or|if|uses|then|is|has|takes|makes|within|target|creature"
IT = rf"(?:the(?: (?!(?:{_NO_NAME})\b)[\w'-]+){{1,4}}?|its?|you)\b"
"""The monster, by any name, or a spell's caster. Its words may hide no other clause."""
WHO = r"(?:(?:the|that|an?|each) (?:(?:[a-z]+ed|prone) )?(?:target|creature)|it)"
FEET = r"([0-9]+) feet"
DICE = r"[0-9]+(?:d[0-9]+(?:[+-][0-9]+)?)?"
DAMAGE = rf"{DICE}(?: [a-z]+)? damage(?:,? (?:plus|and) {DICE} [a-z]+ damage)*"
STAT = "(?:strength|dexterity|constitution|intelligence|wisdom|charisma)"
SIZE = "(?:tiny|small|medium|large|huge) or smaller"
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
COUNT = rf"({'|'.join(COUNTS)})\b"
_PLAIN = {
    # No rule takes such a number, and no reader knows this word.
    r"[0-9]{4,}|\b0+(?=d[0-9])|(?<=[0-9]d)0+\b": "impossible",
    r"[0-9]+ ?\(([0-9]+d[0-9]+(?: ?[+-] ?[0-9]+)?)\)": r"\1",
    r"(d[0-9]+) ?([+-]) ?(?=[0-9])": r"\1\2",
    r"([0-9])[- ]?(?:ft\b\.?|foot|feet)(?:[- ]?(long|wide|radius|high))?": r"\1 feet \2",
    r"\bs?he\b": "it",
    r"\b(?:his|her)\b": "its",
    r",(?=[a-z])": ", ",
    r" +(?=[ ,.;:)/]|$)": "",
}
compiled = cache(re.compile)
"""There are more patterns here than `re` keeps."""


def sentences_of(text: str) -> list[str]:
    return compiled(r"(?<=\.) (?=[A-Z])").split(text)


def plain_form(sentence: str) -> str:
    """`Hit: 7 (1d8 + 3) damage, 10 ft.` becomes `hit: 1d8+3 damage, 10 feet`."""
    sentence = sentence.lower()
    for pattern, form in _PLAIN.items():
        sentence = compiled(pattern).sub(form, sentence)
    return sentence.strip(" .")


def damage_dice(printed: str) -> list[str]:
    """Turn `1d6+4 piercing damage plus 1 fire damage` into `1d6+4 piercing` and `1 fire`."""
    return compiled(rf"({DICE}(?: [a-z]+)??) damage").findall(printed)


def harm_lines(printed: str) -> list[str]:
    """Damage with no type is extra, and has that of the hit."""
    return [f"damage target {one}" + " {kind}" * (" " not in one) for one in damage_dice(printed)]


def listed(text: str) -> list[str]:
    return compiled(",? (?:and|or) |, ").split(text)


class Text:
    """What is left to read."""

    def __init__(self, text: str) -> None:
        self._text, self.place = text, 0

    def __bool__(self) -> bool:
        return self.place < len(self._text)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Go past the pattern, if it comes next and ends with a word."""
        if found := compiled(rf"(?:{pattern})(?![\w'])").match(self._text, self.place):
            self.place = found.end()
        return found

    def skip(self, pattern: str) -> bool:
        """Go past what leads up to the next word."""
        if found := compiled(pattern).match(self._text, self.place):
            self.place = found.end()
        return found is not None
