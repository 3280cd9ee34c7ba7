"""The side that a newcomer joins when none is given."""

from collections import Counter
from collections.abc import Sequence

from affray.fight.state import Combatant


def side_to_join(everyone: Sequence[Combatant], is_hero: bool) -> str | None:
    """Return the fight's own name for the heroes' or the foes' side, or None if the default will do."""
    of_heroes = {one.side for one in everyone if one.hero} or {"party"}
    present = (one for one in everyone if not one.is_hazard)
    sides = Counter(one.side for one in present if (one.hero if is_hero else one.side not in of_heroes))
    return None if not sides or ("party" if is_hero else "foes") in sides else sides.most_common(1)[0][0]
