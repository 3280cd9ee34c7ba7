"""A hero's form as plain data, for a screen that has no builder."""

from collections.abc import Collection

from affray.base.errors import Refused
from affray.base.values import Mistakes
from affray.declarations.combatants import read_combatants
from affray.encounter.writer import inline
from affray.fight.state import Fight
from affray.forms.characters import CharacterMaker
from affray.ruleset.form import Chosen
from affray.ruleset.registry import load_rules
from affray.views.between_fights import FormField, HeroForm

_MOST_FIELDS = 200


def hero_form(fight: Fight, chosen: Chosen, at_random: bool, taken: Collection[str]) -> HeroForm:
    """Return the form with these choices filled in. A field that has no choice yet takes its usual one."""
    if len(chosen) > _MOST_FIELDS:
        raise Refused(f"A form has at most {_MOST_FIELDS} fields")
    maker, rules = CharacterMaker(fight.rules), load_rules(fight.rules)
    name = chosen.get("name", maker.unused_name(taken))
    whole = maker.random_choices(True) if at_random else maker.whole({**chosen, "hero": True})
    fields = [FormField(one.key, one.label, one.choices, whole[one.key]) for one in maker.fields(whole)]
    table = {"name": name} | maker.table(whole)
    budgets, problems = [], []
    try:
        sheet = read_combatants(table, fight.rules)[0].sheet
        budgets = [f"{one.label} {one.spent:g} of {one.total:g}" for one in rules.builder_form.budgets(sheet)]
        problems = list(rules.warnings(sheet, True, fight.house_rules))
    except Mistakes as mistakes:
        problems = [str(mistakes)]
    return HeroForm((FormField("name", "Name", (), name), *fields), budgets, problems, f"propose {inline(table)}")
