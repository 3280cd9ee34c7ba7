"""Points, the soft cap and levels (B17 to B21). These use no step, and only `buy` is for players too."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from affray.rules.bs import powers
from affray.rules.bs.creation import KEPT_POINTS, barred_rank
from affray.rules.bs.sheet import ABILITIES, RANKS, Ability, Character, Feat, Power, Sheet
from affray.ruleset import Option, Play, Refused, Words, point_out, rest_as_text
from affray.ruleset.wording import count_of, fold, quoted

GROWTHS = (*ABILITIES, "skill", "power", "feat", "mana", "wealth", "fate")
# Which points pay for what. Rainbow points pay for anything, and so go last.
_PAID_WITH = {
    **dict.fromkeys((*ABILITIES, "mana"), ("ability_points",)),
    **dict.fromkeys(("skill", "power"), ("skill_points",)),
    "feat": ("skill_points", "ability_points"),
}
_SEVERAL = re.compile(r"(?P<what>.+) [x×] ?(?P<times>[1-9][0-9]?)", re.IGNORECASE)
_FEAT = re.compile(r"(.+?)(?: needs (.+?) ([0-4]))?(?: (permits|passes) (.+))?", re.IGNORECASE)


def buy(play: Play[Sheet], words: Words) -> None:
    who = words.fighter(play)
    typed = words.rest(unquote=False) or _ask_what_to_buy(who)
    several = _SEVERAL.fullmatch(typed)
    for _ in range(int(several["times"]) if several else 1):
        bought = words.with_text(several["what"] if several else typed)
        what = bought.choice("something that points buy", GROWTHS)
        _pay(who, _purses(what))
        _grow(who, what, bought)


def _purses(what: str) -> tuple[str, ...]:
    return (*_PAID_WITH.get(what, ()), "rainbow")


def _ask_what_to_buy(who: Character) -> str:
    """Return the words for a whole improvement, so that one answer may spend many points."""
    sheet, options = who.sheet, list[Option[str]]()

    def offer(what: str, label: str, price: int = 1, name: str = "") -> None:
        has = sum(getattr(sheet, purse) for purse in _purses(what))
        paid, answer = min(price, has, 99), f"{what} {name}".strip()
        banks = f", of which this pays {paid}" if paid < price else ""
        rainbow = paid - (has - sheet.rainbow)
        detail = count_of(price, "point") + banks + (f" ({rainbow} rainbow)" if rainbow > 0 else "")
        if paid:
            options.append(
                Option(
                    answer, f"{answer} x{paid}", label, str(len(options) + 1)[:1] if len(options) < 9 else "", detail
                )
            )

    for ability in ABILITIES:
        price = max(sheet.cost_of_next(ability) - sheet.progress.get(ability, 0), 1)
        offer(ability, f"{ability.title()} {sheet.score(ability)} → {sheet.score(ability) + 1}", price)
    ranks = [
        *(("skill", *pair) for pair in sheet.skills.items()),
        *(("power", k, v.rank) for k, v in sheet.powers.items()),
    ]
    for what, name, rank in ranks:
        if rank < 4 and not barred_rank(sheet, name, rank + 1):
            offer(what, f"{name.capitalize()} {rank} → {rank + 1}", name=name)
    if sheet.powers:
        offer("mana", f"Mana {sheet.mana} → {sheet.mana + 1}")
    if sheet.wealth < 7:
        offer("wealth", f"Wealth ${sheet.net_worth:,} → ${replace(sheet, wealth=sheet.wealth + 1).net_worth:,}")
    offer("fate", f"Fate {sheet.fate} → {sheet.fate + who.play.house_rule('fate_rate')}")
    if not has_points(sheet):
        raise Refused(f"{who.name} has no points to spend; a level gives more")
    if not options:
        raise Refused(f"Name a new skill for {who.name}'s points, as in `buy {quoted(who.name)} skill riding`")
    points = {"ability": sheet.ability_points, "skill": sheet.skill_points, "rainbow": sheet.rainbow}
    purse = ", ".join(f"{count} {kind}" for kind, count in points.items() if count)
    nothing = Option("cancel", "", "Nothing", detail="a new skill or feat is typed: `buy NAME skill S`")
    options.append(replace(nothing, warning=KEPT_POINTS if sheet.rainbow else ""))
    return who.choose("B17", f"What does {who.name} buy? Points: {purse}", options, suggested="cancel")


def has_points(sheet: Sheet) -> bool:
    return bool(sheet.rainbow or sheet.ability_points or sheet.skill_points)


def train(play: Play[Sheet], words: Words) -> None:
    """Give the benefit of a point for free, as the reward of an event in the story."""
    who = words.fighter(play)
    _grow(who, words.choice("something that can grow", GROWTHS), words)


def _pay(who: Character, purses: Sequence[str]) -> None:
    purse = next((purse for purse in purses if getattr(who.sheet, purse)), None)
    who.play.require(purse is not None, f"{who.name} has no points for that; `train` is growth that costs none")
    if purse:
        had = getattr(who.sheet, purse)
        who.change(**{purse: had - 1})
        who.play.tell("B17", who, " spends a point", working=f"{purse.replace('_', ' ')} {had} → {had - 1}")


def _grow(who: Character, what: str, words: Words) -> None:
    if what in ("skill", "power", "feat"):
        name_only = re.split(" (?:needs|permits|passes) ", words.peek_rest())[0]
        point_out(who.play, name_only, f"the {what}'s name", keywords=("needs", "rank"), names=False, numbers=True)
    if what in ("skill", "power"):
        _raise_rank(who, what, words.name(f"which {what}").lower())
    elif what == "feat":
        _learn_feat(who, words.name("which feat"))
    else:
        words.finish()
        ability = next((ability for ability in ABILITIES if ability == what), None)
        if ability:
            _advance(who, ability)
        else:
            {"mana": _raise_mana, "wealth": _raise_wealth, "fate": _gain_fate}[what](who)


def _advance(who: Character, ability: Ability) -> None:
    """B19: progress is banked until it meets the next point's cost."""
    sheet, name = who.sheet, ability.title()
    score, cost, banked = sheet.score(ability), sheet.cost_of_next(ability), sheet.progress.get(ability, 0) + 1
    if score >= 100:
        raise Refused(f"{name} is at 100, the most that a sheet holds")
    if banked < cost:
        who.change(progress={**sheet.progress, ability: banked})
        who.play.tell("B19", who, f" works toward {name} {score + 1}", working=f"{banked} of {cost}")
        return
    progress = {**sheet.progress, ability: banked - cost}
    who.change(**{ability: score + 1}, progress={k: v for k, v in progress.items() if v}, gained=sheet.gained + 1)
    who.play.tell("B19", who, f"'s {name} grows", working=f"{score} → {score + 1}", tone="good")


def _raise_rank(who: Character, what: str, typed: str) -> None:
    sheet = who.sheet
    known = sheet.skills if what == "skill" else sheet.powers
    name = next((one for one in known if fold(one) == fold(typed)), typed)
    power = sheet.powers.get(name, Power())
    rank = (sheet.rank(name) if what == "skill" else power.rank) + 1
    if rank > 4:
        raise Refused(f"{who.name} is Godlike in {name}, and there is no rank past that")
    barred = barred_rank(sheet, name, rank)
    who.play.require(not barred, barred.capitalize())
    if what == "skill":
        who.change(skills={**sheet.skills, name: rank})
    else:
        who.change(powers={**sheet.powers, name: replace(power, rank=rank)}, gauges={name: sheet.mana, **sheet.gauges})
    who.play.tell("B18", who, f" improves at {name}", working=f"rank {rank}, {RANKS[rank]}", tone="good")


def _learn_feat(who: Character, typed: str) -> None:
    parts = _FEAT.fullmatch(typed)
    name, skill, rank, does, named = parts.groups("") if parts else (typed, "", "", "", "")
    if any(fold(feat.name) == fold(name) for feat in who.sheet.feats):
        raise Refused(f"{who.name} has {name} already")
    feat = Feat(name.strip('"'), {skill.lower(): int(rank)} if skill else {})
    feat = replace(feat, **{does.lower() or "permits": (named or feat.name).lower()})
    who.play.require(not who.sheet.unmet(feat), f"{feat.name} needs {who.sheet.unmet(feat)}")
    who.change(feats=(*who.sheet.feats, feat))
    who.play.tell("B21", who, f" gains the feat {feat.name}", tone="good")


def _raise_mana(who: Character) -> None:
    powers.require_mana(who)
    sheet = who.sheet
    who.change(mana=sheet.mana + 1, gauges={name: left + 1 for name, left in sheet.gauges.items()})
    who.play.tell("B13", who, "'s mana grows", working=f"{sheet.mana} → {sheet.mana + 1}", tone="good")
    powers.settle(who)


def _raise_wealth(who: Character) -> None:
    was = who.sheet
    if was.wealth == 7:
        raise Refused("Wealth takes at most 7 points")
    who.change(wealth=was.wealth + 1)
    who.play.tell("B17", who, " grows richer", working=f"${was.net_worth:,} → ${who.sheet.net_worth:,}", tone="good")


def _gain_fate(who: Character) -> None:
    had = who.sheet.fate
    who.change(fate=had + who.play.house_rule("fate_rate"))
    who.play.tell("B17", who, " gains Fate", working=f"{had} → {who.sheet.fate}", tone="good")


def transcend(play: Play[Sheet], words: Words) -> None:
    who = words.fighter(play)
    skill = words.choice(f"a skill or power of {who.name}'s", [*who.sheet.skills, *who.sheet.powers])
    words.finish()
    who.change(transcended=tuple(dict.fromkeys((*who.sheet.transcended, skill))))
    play.tell("B18", who, f" transcends the mortal limits of {skill}", tone="good")


def deed(play: Play[Sheet], words: Words) -> None:
    """B20: the tally of deeds helps the GM judge when a level is earned."""
    doers, note = words.fighters(play), rest_as_text(play, words, "the note", names=False)
    for who in doers:
        who.change(deeds=who.sheet.deeds + 1)
        tally = f"{count_of(who.sheet.deeds, 'deed')} this level"
        play.tell("B20", who, " does something that matters" + (f" ({note})" if note else ""), working=tally)


def level_up(play: Play[Sheet], words: Words) -> None:
    """B20: a level needs the GM's approval, which this command gives."""
    who = words.only_fighter(play)
    sheet = who.sheet
    play.require(sheet.gained >= 3, f"{who.name}'s abilities have gained {sheet.gained} of the 3 that a level needs")
    who.change(
        level=sheet.level + 1,
        ability_points=sheet.ability_points + 2,
        skill_points=sheet.skill_points + 2,
        hp=(sheet.hp or 0) + 4,
        max_hp=(sheet.max_hp or 0) + 4,
        gained=0,
        deeds=0,
    )
    gains = "2 ability points, 2 skill points, 4 HP"
    play.tell("B20", who, f" reaches level {sheet.level + 1}", working=gains, tone="good")
    play.rules.settle(who, sheet)
