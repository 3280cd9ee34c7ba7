"""New characters, made from a rule set's form: with its usual choices, or with random ones that keep its budgets."""

import random
import re
from collections.abc import Collection
from typing import Any

from affray.base.text import fold
from affray.base.values import Mistakes
from affray.declarations.combatants import read_combatants
from affray.fight.state import Setting
from affray.forms.form_fields import declared_fields, takes_a_number
from affray.ruleset.form import Chosen, Field
from affray.ruleset.registry import load_rules

_NAME_STARTS = ("Al", "Bry", "Cor", "Dun", "Ed", "Fen", "Gar", "Hes", "Ith", "Jor", "Kel", "Lin", "Mor", "Ned", "Os")
_NAME_ENDS = ("a", "an", "eth", "ic", "in", "is", "o", "ra", "wen", "yn")
_TRIES = 400


class CharacterMaker:
    """Each character is a `[[combatant]]` table, whose name is not among those `taken`."""

    def __init__(self, rules_name: str, seed: int | None = None) -> None:
        self._rules_name = rules_name
        self._rules = load_rules(rules_name)
        self._form = self._rules.builder_form
        self._declared = {hero: declared_fields(self._rules, hero) for hero in (False, True)}
        self._random = random.Random(seed)

    def usual(self, hero: bool, taken: Collection[str]) -> dict[str, Any]:
        return {"name": self.unused_name(taken)} | self.table(self.whole({"hero": hero}))

    def at_random(self, hero: bool, taken: Collection[str]) -> dict[str, Any]:
        chosen = self.random_choices(hero)
        return {"name": self.unused_name(taken)} | self.table(chosen)

    def random_choices(self, hero: bool) -> Chosen:
        """Random changes are kept whenever they leave the budgets no less full."""
        current = self.whole({"hero": hero})
        for _ in range(_TRIES):
            trial = current
            for _ in range(self._random.randint(1, 3)):
                if fields := [one for one in self.fields(trial) if one.choices and one.random]:
                    field = self._random.choice(fields)
                    trial = self.whole({**trial, field.key: self._random.choice(field.choices)})
            current = trial if self._slack(trial) <= self._slack(current) else current
        return current

    def main_keys(self, hero: bool) -> list[str]:
        """Return the keys that the form asks for, in its order. The builder shows these first."""
        chosen = self.whole({"hero": hero})
        asked = [*(key.partition(".")[0] for key in chosen), *self.table(chosen)]
        return [key for key in dict.fromkeys(asked) if key in self._rules.keys]

    def fields(self, chosen: Chosen) -> list[Field]:
        return self._form.fields(chosen, self._declared[bool(chosen["hero"])])

    def whole(self, chosen: Chosen) -> Chosen:
        """Return the choices with a value for each field that the form now has, and for no other."""
        return {
            "hero": chosen["hero"],
            **{field.key: chosen.get(field.key, field.usual) for field in self.fields(chosen)},
        }

    def table(self, chosen: Chosen) -> dict[str, Any]:
        given = {key: self._as_written(key, value) for key, value in chosen.items() if key != "hero" and value != ""}
        return ({"hero": True} if chosen["hero"] else {}) | self._form.table(given)

    def _as_written(self, key: str, value: Setting) -> Setting:
        """A number that was typed into a text field is written without quotes."""
        is_digits = isinstance(value, str) and re.fullmatch("[+-]?[0-9]{1,9}", value)
        return int(value) if is_digits and takes_a_number(self._rules, key) else value

    def _slack(self, chosen: Chosen) -> float:
        try:
            budgets = self._form.budgets(read_combatants({"name": "x"} | self.table(chosen), self._rules_name)[0].sheet)
        except Mistakes:
            return float("inf")
        return sum(budget.total - budget.spent if budget.kept else float("inf") for budget in budgets)

    def unused_name(self, taken: Collection[str]) -> str:
        used = set(map(fold, taken))
        names = [start + end for start in _NAME_STARTS for end in _NAME_ENDS if fold(start + end) not in used]
        return self._random.choice(names or [f"Stranger {len(used)}"])
