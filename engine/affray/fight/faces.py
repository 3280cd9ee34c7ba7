"""Reads the faces of real dice as people type them: `3 5`, `08351`, or `2 hits`."""

import re
from collections.abc import Sequence
from typing import TypeVar

from affray.base.errors import Refused
from affray.base.text import count_of, shown
from affray.fight.questions import Dice, Faces

T = TypeVar("T", bound=Sequence[object])
_HITS = re.compile(r"(?P<count>[0-9]{1,4}|no) ?(?:h|hits?|success(?:es)?)")
_FUDGE = {"-": 1, "−": 1, "0": 2, "+": 3}


class CountedHits(tuple[int, ...]):
    """Faces that stand in for a number of hits. The table did not say which faces it rolled."""


def read_faces(reply: str, question: Dice) -> Faces:
    """The faces in `roll 3 5`, or none when the app is to roll. The word `roll` may be left out."""
    said, begins_with_roll = re.subn(r"^roll\b", "", reply.lower())
    said = said.strip()
    if question.shorthand and (faces := question.shorthand(said)):
        return _checked(faces, question)
    if not begins_with_roll and not reply[:1].isdigit():
        raise Refused(f"{question.title}: give `roll` and the faces, `roll` alone to let the app roll, or `cancel`")
    if _HITS.fullmatch(said):
        raise Refused("This roll counts no hits; give the faces as they show")
    words = [word for word in re.findall(r"[^\s,]+", said) if word != "and"]
    if not words:
        return ()
    if len(words) < len(question.dice) and (faces := _run_together(words, question.dice)):
        return faces
    _checked(words, question)
    return tuple(_read_face(word, sides) for word, sides in zip(words, question.dice, strict=True))


def read_hits(dice: int, hits_by_face: Sequence[int], said: str) -> Faces | None:
    """For `2 hits`, some faces of that many dice which make exactly those hits."""
    found = _HITS.fullmatch(said)
    if found is None:
        return None
    wanted = left = 0 if found["count"] == "no" else int(found["count"])
    faces = []
    for _ in range(dice):
        hits = max((hits for hits in hits_by_face if hits <= left), default=min(hits_by_face))
        faces.append(hits_by_face.index(hits) + 1)
        left -= hits
    if left:
        raise Refused(f"{count_of(dice, 'die', 'dice')} cannot make {count_of(wanted, 'hit')}")
    return CountedHits(faces)


def read_fudge(said: str) -> Faces | None:
    signs = re.sub("[ ,]", "", said)
    return tuple(_FUDGE[sign] for sign in signs) if signs and set(signs) <= _FUDGE.keys() else None


def _checked(given: T, question: Dice) -> T:
    dice = question.dice
    if len(given) != len(dice):
        wanted = f"{len(dice)}d{dice[0]}" if len(dice) > 6 and len(set(dice)) == 1 else " ".join(f"d{n}" for n in dice)
        fix = ", with spaces between" if len(given) < len(dice) else ""
        raise Refused(f"This roll is {wanted}: give {count_of(len(dice), 'face')}, not {len(given)}{fix}")
    return given


def _run_together(words: list[str], dice: tuple[int, ...]) -> Faces:
    """The faces in digits with spaces left out, if the digits can be read in only one way."""
    text = " ".join(words)
    if not re.fullmatch("[0-9 ]+", text):
        return ()
    if len(words) == 1 and text[0] != "0" and len(text) < 8 and len(dice) <= int(text) <= sum(dice):
        raise Refused(f"{shown(text)} could be the total of the dice; give {len(dice)} faces, with spaces between")
    # By how much of the text is used up: one way to get there, and whether it is the only way.
    ways: dict[int, tuple[Faces, bool]] = {0: ((), True)}
    for sides in dice:
        further: dict[int, tuple[Faces, bool]] = {}
        for start, (faces, is_only) in ways.items():
            start += text[start : start + 1] == " "
            for end in range(start + 1, min(start + len(str(sides)), len(text)) + 1):
                if face := _face(text[start:end], sides):
                    further[end] = ((*faces, face), is_only and end not in further)
        ways = further
    faces, is_only = ways.get(len(text), ((), False))
    return faces if is_only else ()


def _face(word: str, sides: int) -> int | None:
    # Most ten-sided dice print their 10 as 0.
    if word == "0" and sides == 10:
        return 10
    return int(word) if re.fullmatch("[1-9][0-9]{0,3}", word) and int(word) <= sides else None


def _read_face(word: str, sides: int) -> int:
    face = _face(word.lstrip("0") or word, sides)
    if face is None:
        raise Refused(f"A d{sides} has no face {shown(word)}; give the face as it shows, 1 to {sides}")
    return face
