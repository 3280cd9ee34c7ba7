"""The plain data of odds and forecasts, which reach a screen apart from its view."""

from msgspec import Struct


class Figure(Struct, frozen=True):
    """One part of an answer's odds, such as `hit` and `45%`."""

    label: str
    value: str


class Advice(Struct, frozen=True):
    """The odds for an open question. They are sent separately from the view, so that a key never waits for them."""

    best: str
    figures: dict[str, tuple[Figure, ...]]
    """The odds of each answer. A question for dice has its odds under `roll`."""
    covers: dict[str, tuple[str, ...]] = {}
    """For each answer that aims an area, the squares that the area would cover."""
    paths: dict[str, tuple[str, ...]] = {}
    """For each answer that moves someone, the squares that they would enter."""

    @property
    def odds(self) -> dict[str, str]:
        return {answer: figures_text(figures) for answer, figures in self.figures.items()}


def figures_text(figures: tuple[Figure, ...]) -> str:
    """Lay odds out so that their percentages line up in a terminal: `hit  45%  avg 1.2  fells  20%`."""
    return "  ".join(f"{one.label} {one.value:>{4 if one.value.endswith('%') else 0}}" for one in figures)


class Section(Struct, frozen=True):
    title: str
    lines: tuple[str, ...]


class ForecastView(Struct, frozen=True):
    played: int
    fights: int
    running: bool
    headline: str
    verdict: str = ""
    tables: tuple[Section, ...] = ()
    tactics: str = ""
