"""`affray new`: characters made from a rule set's form, and an encounter made from them."""

import random
import re
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import slug
from affray.base.text import clean, fold, quote_value
from affray.base.values import Mistakes
from affray.declarations.combatants import read_combatants
from affray.encounter.reader import COMMON_CONDITIONS, empty_encounter
from affray.encounter.writer import encounter_text, inline, toml_path, write_file
from affray.fight.state import Combatant, Fight, Setting
from affray.forecast.report import Forecaster
from affray.forecast.simulation import Scenario
from affray.frontend.form_fields import declared_fields, takes_a_number
from affray.ruleset.form import Budget
from affray.ruleset.form import Chosen as Chosen
from affray.ruleset.form import Field as Field
from affray.ruleset.registry import load_rules, working_rule_sets
from affray.views.combatants import CombatantViews
from affray.views.model import CombatantView, ForecastView
from affray.views.visibility import GM

_NAME_STARTS = ("Al", "Bry", "Cor", "Dun", "Ed", "Fen", "Gar", "Hes", "Ith", "Jor", "Kel", "Lin", "Mor", "Ned", "Os")
_NAME_ENDS = ("a", "an", "eth", "ic", "in", "is", "o", "ra", "wen", "yn")
_TRIES = 400


class Review(Struct, frozen=True):
    """A character as it stands."""

    fields: list[tuple[Field, Setting]]
    budgets: list[Budget]
    combatant: CombatantView | None
    error: str = ""


def buildable_rule_sets() -> list[str]:
    return list(working_rule_sets())


class Builder:
    def __init__(self, rules_name: str, seed: int | None = None) -> None:
        rules = load_rules(rules_name)
        self.rules_name = rules_name
        self.characters: list[Chosen] = []
        self.forecaster = Forecaster()
        self._rules = rules
        self._form = rules.builder_form
        self._declared = {hero: declared_fields(rules, hero) for hero in (False, True)}
        self._random = random.Random(seed)

    def blank(self, hero: bool) -> Chosen:
        return self._whole({"hero": hero})

    def changed(self, chosen: Chosen, key: str, value: Setting) -> Chosen:
        return self._whole({**chosen, key: value})

    def review(self, chosen: Chosen) -> Review:
        fields = [(field, chosen[field.key]) for field in self._fields(chosen)]
        try:
            combatant = self._read({**chosen, "name": clean(str(chosen["name"])) or "Unnamed"})[0]
        except AffrayError as error:
            return Review(fields, [], None, str(error))
        fight = Fight(
            self.rules_name, (combatant,), (combatant,), (0,), empty_encounter(self.rules_name).house_rules, ()
        )
        budgets = self._form.budgets(combatant.sheet) if chosen["hero"] else []
        return Review(fields, budgets, CombatantViews(self._rules, GM).of(fight, 0))

    def at_random(self, chosen: Chosen) -> Chosen:
        """Return a random character. Random changes are kept whenever they leave the budgets no less full."""
        current = self.changed(self.blank(bool(chosen["hero"])), "count", chosen.get("count", 1))
        for _ in range(_TRIES):
            trial = current
            for _ in range(self._random.randint(1, 3)):
                if fields := [one for one in self._own_fields(trial) if one.choices and one.random]:
                    field = self._random.choice(fields)
                    trial = self.changed(trial, field.key, self._random.choice(field.choices))
            current = trial if self._slack(trial) <= self._slack(current) else current
        return self.changed(current, "name", chosen["name"] or self._unused_name())

    def keep(self, chosen: Chosen, place: int | None = None) -> None:
        """Put a character in the encounter, or over the one at `place`."""
        if not fold(str(chosen["name"])):
            raise AffrayError("Give them a name")
        characters = list(self.characters)
        characters[len(characters) if place is None else place : len(characters) if place is None else place + 1] = [
            chosen
        ]
        names = [fold(one.name) for character in characters for one in self._read(character)]
        if len(set(names)) < len(names):
            raise AffrayError(f"Someone is already called {quote_value(chosen['name'])}; choose another name")
        if len(names) > limits.COMBATANTS:
            raise AffrayError(f"An encounter is limited to {limits.COMBATANTS} combatants")
        self.characters = characters

    def as_inline_table(self, chosen: Chosen) -> str:
        """Return one character as TOML on one line, for a command."""
        if not fold(str(chosen["name"])):
            raise AffrayError("Give them a name")
        self._read(chosen)
        return inline(self._table(chosen))

    def forecast(self) -> ForecastView | None:
        """Return the forecast so far, once the encounter has a hero and a foe. It runs in the background."""
        if len({character["hero"] for character in self.characters}) < 2:
            return None
        return self.forecaster.of(list(self.characters), self._scenario)

    def _scenario(self) -> Scenario:
        everyone = tuple(one for character in self.characters for one in self._read(character))
        return Scenario.of_encounter(structs.replace(empty_encounter(self.rules_name), combatants=everyone))

    def default_file(self, title: str) -> str:
        return f"{slug(title)}.toml"

    def write(self, title: str, file: str, replace: bool) -> Path:
        if not self.characters:
            raise AffrayError("Add a hero or a foe first")
        top = {"title": clean(title)[: limits.NAME_LENGTH]} if fold(title) else {}
        path = toml_path(file or self.default_file(title))
        keys = {**top, "rules": self.rules_name, "include": [COMMON_CONDITIONS]}
        write_file(path, encounter_text(keys, map(self._table, self.characters)), replace)
        return path

    def _fields(self, chosen: Chosen) -> list[Field]:
        count = [] if chosen["hero"] else [Field("count", "How many", tuple(range(1, 21)), 1)]
        return [Field("name", "Name", (), ""), *count, *self._own_fields(chosen)]

    def _own_fields(self, chosen: Chosen) -> list[Field]:
        return self._form.fields(chosen, self._declared[bool(chosen["hero"])])

    def _whole(self, chosen: Chosen) -> Chosen:
        """Return the choices with a value for each field that the form now has, and for no other."""
        return {
            "hero": chosen["hero"],
            **{field.key: chosen.get(field.key, field.usual) for field in self._fields(chosen)},
        }

    def _table(self, chosen: Chosen) -> dict[str, Any]:
        shared = {"name": clean(str(chosen["name"])), "hero": chosen["hero"], "count": chosen.get("count", 1)}
        given = {
            key: self._as_written(key, value) for key, value in chosen.items() if key not in shared and value != ""
        }
        own = self._form.table(given)
        plain = (("hero", False), ("count", 1))
        return {key: value for key, value in shared.items() if (key, value) not in plain} | own

    def _as_written(self, key: str, value: Setting) -> Setting:
        """A number that was typed into a text field is written without quotes."""
        is_digits = isinstance(value, str) and re.fullmatch("[+-]?[0-9]{1,9}", value)
        return int(value) if is_digits and takes_a_number(self._rules, key) else value

    def _read(self, chosen: Chosen) -> list[Combatant]:
        try:
            return read_combatants(self._table(chosen), self.rules_name)
        except Mistakes as mistakes:
            raise AffrayError(str(mistakes)) from None

    def _slack(self, chosen: Chosen) -> float:
        try:
            budgets = self._form.budgets(self._read({**chosen, "name": "x", "count": 1})[0].sheet)
        except AffrayError:
            return float("inf")
        return sum(budget.total - budget.spent if budget.kept else float("inf") for budget in budgets)

    def _unused_name(self) -> str:
        taken = {character["name"] for character in self.characters}
        names = [start + end for start in _NAME_STARTS for end in _NAME_ENDS if start + end not in taken]
        return self._random.choice(names or [f"Stranger {len(taken)}"])
