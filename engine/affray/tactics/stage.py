"""Lays out the small fight in which a trial is played. It holds only what it is given."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NoReturn

from msgspec import Struct
from msgspec.structs import asdict, replace

from affray.fight.snapshot import Snapshot
from affray.fight.state import Combatant, Fight, features_of

OPEN_GROUND = Fight("", (), (), (), {}, round=1)
_LEFT_OUT = b"left out"
_OPERATORS = "add sub mul truediv floordiv mod divmod pow and or xor lshift rshift"
_USES = "getattribute bool eq ne lt le gt ge hash repr str format int float index round neg pos abs invert"
_USES += " len iter reversed contains getitem call"


class Needed(BaseException):
    """A rule has used a field of a sheet that was left out. No rule's `except Exception` may catch this."""

    def __init__(self, who: int, field: str) -> None:
        self.who, self.field = who, field


@cache
def _stand_in_for(who: int, field: str) -> object:
    def stop(*_: object) -> NoReturn:
        raise Needed(who, field)

    uses = [*_USES.split(), *(side + one for one in _OPERATORS.split() for side in ("", "r"))]
    return type("LeftOut", (), {f"__{use}__": stop for use in uses})()


def fields_left_out(sheet: Any) -> dict[str, object]:
    """Return a mark for each field that can wait until a rule uses it. One that may be tested with `is` cannot."""
    if hasattr(sheet, "__post_init__"):
        return {}
    values = asdict(sheet).items()
    return {
        key: _LEFT_OUT for key, one in values if one and (type(one) in (int, dict, tuple) or isinstance(one, Struct))
    }


def surroundings_of(fight: Fight, in_company: bool) -> Fight:
    """Return what a snapshot lacks: what conditions do, and `in_company` the names, squares and events too."""
    common = fight.common_conditions
    # A common condition joins the definitions again when it is given, so it need not tell two fights apart.
    own = tuple([one for one in fight.definitions if one not in common])
    scene = replace(OPEN_GROUND, definitions=own, common_conditions=common, has_effects=True)
    if not in_company:
        return scene
    return replace(
        scene,
        combatants=tuple([_placed(Combatant("", "", None), one) for one in fight.combatants]),
        # Who gets which dice must not depend on initiative.
        order=tuple(sorted(fight.order)),
        field=replace(fight.field, fog=False),
        aside=tuple(sorted(fight.aside)),
        events=fight.events,
        former_names=fight.former_names,
        checked=fight.checked,
    )


def fight_of(cast: Sequence[Snapshot[Any]], scene: Fight, shown: Mapping[tuple[int, str], object] | None) -> Fight:
    """`shown` has the values of the fields that were left out, and have since been needed."""
    everyone = []
    for who, one in enumerate(cast):
        sheet = one.sheet
        if shown is not None:
            missing = [key for key, value in asdict(sheet).items() if value is _LEFT_OUT]
            sheet = replace(sheet, **{key: shown.get((who, key), _stand_in_for(who, key)) for key in missing})
        named = replace(one.combatant, name=f"Someone {who + 1}", sheet=sheet)
        everyone.append(_placed(named, scene.combatants[who]) if scene.combatants else named)
    return replace(
        scene,
        rules=cast[0].rules,
        house_rules=cast[0].house_rules,
        combatants=tuple(everyone),
        arrivals=tuple(everyone),
        features=features_of(everyone),
        order=scene.order or tuple(range(len(cast))),
    )


def _placed(one: Combatant, place: Combatant) -> Combatant:
    one = replace(one, name=place.name, kind=place.kind, hidden=place.hidden, is_hazard=place.is_hazard)
    return replace(one, at=place.at, size=place.size)
