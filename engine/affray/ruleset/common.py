"""The house rules and the help of a rule set, with those that every rule set shares."""

from typing import Any

from affray.base.text import clean
from affray.base.values import one_of, text, whole_number, written_as, yes_or_no
from affray.ruleset.common_rulings import RULINGS
from affray.ruleset.rule_set import HouseRule, RuleSet, attack_command, check_command
from affray.ruleset.sheet_view import Ruling


@written_as(text)
def _one_line(raw: object) -> str:
    return clean(text(raw))


USUAL_FALL = "out target fell"
_AMOUNT = whole_number(-20, 20)
_HOUSE_RULES = {
    "initiative": HouseRule(
        "rules", one_of("rules", "listed"), "`rules` rolls for the order; `listed` keeps the file's"
    ),
    "fall": HouseRule(USUAL_FALL, _one_line, "The command for a `target` who falls into a chasm"),
}


def house_rules_of(rules: RuleSet[Any]) -> dict[str, HouseRule]:
    check = check_command(rules)
    usual = getattr(check.run, "search", "") if check else ""
    search = HouseRule(usual, _check_words, "The check that finds a secret door, in the words of `check`")
    attack = attack_command(rules)
    amount = getattr(attack.run, "cover_modifier", 0) if attack else 0
    # A game where low is good that has not set its own would otherwise be helped by cover.
    cover = HouseRule(abs(amount) if rules.low_is_good else amount, _AMOUNT, "Added to a shot at someone behind cover")
    draws = HouseRule(
        rules.has_opportunity_attacks, yes_or_no, "Whether an enemy who leaves someone's reach draws an attack"
    )
    return {**_HOUSE_RULES, "opportunity_attacks": draws, "search": search, "cover": cover, **rules.house_rules}


@written_as(text)
def _check_words(raw: object) -> str:
    return _one_line(raw).removeprefix("check ")


def rulings_of(rules: RuleSet[Any]) -> tuple[Ruling, ...]:
    return (*rules.rulings, *RULINGS)
