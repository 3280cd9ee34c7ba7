"""Reads the faces of real dice as people type them: `3 5`, `08351`, or `2 hits`."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from affray.base.errors import Refused
from affray.base.text import count_of, quote_value

Faces = tuple[int, ...]
T = TypeVar("T", bound=Sequence[object])
_HITS = re.compile(r"(?P<count>[0-9]{1,4}|no) ?(?:h|hits?|success(?:es)?)")
_FUDGE = {"-": 1, "−": 1, "0": 2, "+": 3}


class Asked(Protocol):
    """A question for dice."""

    @property
    def title(self) -> str: ...

    @property
    def dice(self) -> tuple[int, ...]: ...

    @property
    def shorthand(self) -> Callable[[str], Faces | None] | None: ...


class CountedHits(tuple[int, ...]):
    """Made-up faces that give a number of hits, for when the user typed only that number."""


def read_faces(reply: str, question: Asked) -> Faces:
    """Return the faces in `roll 3 5`, or no faces if the app is to roll. The word `roll` may be left out."""
    said, begins_with_roll = re.subn(r"^roll\b", "", reply.lower())
    said = said.strip()
    if question.shorthand and (faces := question.shorthand(said)):
        return _one_for_each_die(faces, question)
    if not begins_with_roll and not reply[:1].isdigit():
        raise Refused(f"{question.title}: give `roll` and the faces, `roll` alone to let the app roll, or `cancel`")
    if _HITS.fullmatch(said):
        raise Refused("This roll counts no hits; give the faces as they show")
    words = [word for word in re.findall(r"[^\s,]+", said) if word != "and"]
    if not words:
        return ()
    if len(words) < len(question.dice) and (faces := _split_digits(words, question.dice)):
        return faces
    _one_for_each_die(words, question)
    return tuple(_read_face(word, sides) for word, sides in zip(words, question.dice, strict=True))


def first_of_several(reply: str, question: Asked) -> tuple[str, str]:
    """Split a line of faces for a group into the first combatant's answer and the rest."""
    said = re.sub(r"^roll\b", "", reply.lower()).strip()
    if not re.match("[0-9]|no ", said):
        return reply, ""
    first, *rest = re.split(" ?[,;/] ?", said, maxsplit=1)
    if _HITS.fullmatch(first):
        return f"roll {first}", "".join(rest)
    words, count = [word for word in re.findall(r"[^\s,;/]+", said) if word != "and"], len(question.dice)
    if count > 1 and len(words[0]) == count and _face_or_none(words[0], question.dice[0]) is None:
        # The first combatant's faces were typed with no spaces, as in `835 214`.
        count = 1
    left = re.match(rf"(?:[^\s,;/]+(?:[\s,;/]|and)*){{1,{count}}}", said)
    return f"roll {' '.join(words[:count])}", said[left.end() :] if left else ""


def read_hits(dice: int, hits_by_face: Sequence[int], said: str) -> Faces | None:
    """Return made-up faces that give the hits in text such as `2 hits`, or None for any other text."""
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


def _one_for_each_die(given: T, question: Asked) -> T:
    dice = question.dice
    if len(given) != len(dice):
        wanted = f"{len(dice)}d{dice[0]}" if len(dice) > 6 and len(set(dice)) == 1 else " ".join(f"d{n}" for n in dice)
        fix = ", with spaces between" if len(given) < len(dice) else ""
        raise Refused(f"This roll is {wanted}: give {count_of(len(dice), 'face')}, not {len(given)}{fix}")
    return given


def _split_digits(words: list[str], dice: tuple[int, ...]) -> Faces:
    """Split digits that were typed without spaces into faces. Return no faces unless exactly one split fits."""
    text = " ".join(words)
    if not re.fullmatch("[0-9 ]+", text):
        return ()
    if len(words) == 1 and text[0] != "0" and len(text) < 8 and len(dice) <= int(text) <= sum(dice):
        raise Refused(
            f"{quote_value(text)} could be the total of the dice; give {len(dice)} faces, with spaces between"
        )
    # Each key is a number of characters read. Its value is one split of them, and whether that is the only split.
    splits: dict[int, tuple[Faces, bool]] = {0: ((), True)}
    for sides in dice:
        longer: dict[int, tuple[Faces, bool]] = {}
        for start, (faces, is_only) in splits.items():
            start += text[start : start + 1] == " "
            for end in range(start + 1, min(start + len(str(sides)), len(text)) + 1):
                if face := _face_or_none(text[start:end], sides):
                    longer[end] = ((*faces, face), is_only and end not in longer)
        splits = longer
    faces, is_only = splits.get(len(text), ((), False))
    return faces if is_only else ()


def _face_or_none(word: str, sides: int) -> int | None:
    # Most ten-sided dice print their 10 as 0.
    if word == "0" and sides == 10:
        return 10
    return int(word) if re.fullmatch("[1-9][0-9]{0,3}", word) and int(word) <= sides else None


def _read_face(word: str, sides: int) -> int:
    face = _face_or_none(word.lstrip("0") or word, sides)
    if face is None:
        raise Refused(f"A d{sides} has no face {quote_value(word)}; give the face as it shows, 1 to {sides}")
    return face
