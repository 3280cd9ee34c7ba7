"""The creation rules (D1), and the choices that the builder offers."""

from typing import Any

from affray.rules.destiny.sheet import CREATURES, STATS, Sheet, stats_in_play
from affray.ruleset import Budget, Chosen, Field, Form, HouseRules
from affray.ruleset.wording import closest


def warnings(sheet: Sheet, hero: bool, house_rules: HouseRules) -> list[str]:
    found = [
        f"the trait `{trait.name}` does nothing; did you mean `{near}`?"
        for trait in sheet.traits
        if (near := closest(trait.name, CREATURES)) and not trait.dice and not sheet.has(near)
    ]
    if not hero:
        return found
    scores = [sheet.score(stat) for stat in stats_in_play(house_rules)]
    budget = 10 if house_rules["courage"] else 8
    if sum(scores) != budget:
        found.append(f"a hero's stats total {budget}, and this one's total {sum(scores)}")
    if max(scores) > 5:
        found.append(f"a hero's stats go up to 5, and this one has a {max(scores)}")
    if sheet.max_health != sheet.body + 2:
        found.append(f"a hero's health is Body + 2, which is {sheet.body + 2}, not {sheet.max_health}")
    if sheet.destiny > 2:
        found.append(f"a hero starts with 2 Destiny, not {sheet.destiny}")
    return found


class DestinyForm(Form[Sheet]):
    def fields(self, chosen: Chosen, declared: list[Field]) -> list[Field]:
        usual = zip(STATS, (2, 3, 3, 2), strict=True)
        stats = [Field(stat, stat.title(), (1, 2, 3, 4, 5), score) for stat, score in usual]
        return [*stats, Field("traits", "Kind", ("plain", *CREATURES), "plain")]

    def table(self, chosen: Chosen) -> dict[str, Any]:
        return {key: [value] if key == "traits" else value for key, value in chosen.items() if value != "plain"}

    def budgets(self, sheet: Sheet) -> list[Budget]:
        return [Budget("Stat points", sum(map(sheet.score, STATS)), 10, exact=True)]
