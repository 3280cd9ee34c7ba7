"""The options for a question about whom to act on, for commands given without a target."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from affray.fight.play import Fighter
from affray.fight.questions import Option

S = TypeVar("S")
T = TypeVar("T")


def target_options(
    targets: Iterable[tuple[Fighter[S], T]],
    warning: Callable[[Fighter[S]], str] = lambda _: "",
    *,
    word: str = "",
    group: str = "",
) -> list[Option[T]]:
    """One option a target, numbered as given. A `word` after the name tells a group's answers apart."""
    options = []
    for place, (target, value) in enumerate(targets, 1):
        spelling = f"{target.name} {word}".strip()
        summary = target.play.rules.draw_sheet(target.sheet).summary
        options.append(
            Option(
                f"target {spelling}",
                value,
                label=target.name,
                key=str(place) if place < 10 else "",
                detail=", ".join(filter(None, (target.combatant.side, summary, _remark(target)))),
                warning=warning(target),
                group=group,
                aliases=(spelling,),
                about=target.id,
            )
        )
    return options


def _remark(target: Fighter[S]) -> str:
    if target.state != "up":
        return target.state
    return "hidden" if target.combatant.hidden else ""
