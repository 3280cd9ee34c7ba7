"""Hit points, damage types and dying (R4, R5)."""

from collections.abc import Sequence

from msgspec.structs import replace

from affray.rules.d20.sheet import TRAITS, USUAL_TYPES, Character, Sheet
from affray.ruleset import Harm, Health, Play, State, Words, heal, kill, roll_dice, roll_die, rolled_modifiers
from affray.ruleset.wording import terms_text


class HitPoints(Health[Sheet]):
    harm_rule, fall_rule, heal_rule = "R2", "R5", "R5"
    warning_when_down = "a hit is a failed death save"

    def points(self, sheet: Sheet) -> int:
        return sheet.hp if isinstance(sheet.hp, int) else 0

    def kinds(self, play: Play[Sheet]) -> Sequence[str]:
        in_play = (kind for one in play.with_visible_sheets() for kind in one.sheet.damage_types())
        return list(dict.fromkeys((*in_play, *USUAL_TYPES)))

    def state_at_zero(self, who: Character) -> State:
        return "down" if who.is_hero else "dead"

    def is_nearer_death(self, before: Sheet, after: Sheet) -> bool:
        return after.failures > before.failures

    def take(self, harm: Harm[Sheet]) -> int:
        who, temporary = harm.target, harm.target.sheet.temp_hp
        amount = damage_felt(who.sheet, harm.amount, harm.kind)
        if amount != harm.amount:
            how = " and ".join(one for one in TRAITS if harm.kind in getattr(who.sheet, one))
            who.play.tell("R4", who, f" is {how} to {harm.kind}", working=f"{harm.amount} → {amount}")
        if absorbed := min(amount, temporary):
            who.change(temp_hp=temporary - absorbed)
            who.play.tell("R4", who, f" loses {absorbed} temporary HP", working=f"{temporary} → {temporary - absorbed}")
        if not self.points(who.sheet):
            if amount > absorbed:
                fail_death_saves(who, 1, harm.source)
            return absorbed
        if amount > absorbed or not absorbed:
            super().take(replace(harm, amount=amount - absorbed))
        return amount

    def settle(self, who: Character, before: Sheet, working: str = "") -> None:
        if isinstance(dice := who.sheet.hp, str):
            total, rolled = roll_dice(who, "R1", f"{who.name} rolls hit points: {dice}", dice)
            who.change(hp=max(total, 1), max_hp=max(total, who.sheet.max_hp, 1))
            who.play.tell("R1", who, " rolls hit points", working=f"{rolled} = {who.sheet.hp}")
        super().settle(who, before, working)

    def after_change(self, who: Character, before: Sheet, was: State) -> None:
        if who.sheet.hp and (who.sheet.successes or who.sheet.failures):
            who.change(successes=0, failures=0)


def damage_felt(sheet: Sheet, amount: int, kind: str) -> int:
    """R4: resistance halves the damage, rounding down, vulnerability doubles it, and immunity stops it."""
    if kind in sheet.immune:
        return 0
    amount = amount // 2 if kind in sheet.resistant else amount
    return 2 * amount if kind in sheet.vulnerable else amount


def give_temporary_hp(play: Play[Sheet], words: Words) -> None:
    """R4: temporary HP do not add up, so the larger amount stays."""
    amount, everyone = words.last_number("how many", 1, 10_000), words.fighters(play)
    words.finish()
    for who in everyone:
        had = who.sheet.temp_hp
        if "healing" in who.sheet.immune:
            play.tell("R4", who, " cannot gain temporary HP")
            continue
        who.change(temp_hp=max(had, amount))
        news = " gains temporary HP" if amount > had else " keeps the temporary HP that they have"
        play.tell("R4", who, news, working=f"{had} → {who.sheet.temp_hp}", tone="good")


def end_temporary_hp(who: Character) -> None:
    if had := who.sheet.temp_hp:
        who.change(temp_hp=0)
        who.play.tell("R4", who, "'s temporary HP end", working=f"{had} → 0")


def is_dying(who: Character) -> bool:
    return who.state == "down" and who.sheet.hp == 0 and who.sheet.successes < 3


def roll_death_save(who: Character, kind: str = "") -> None:
    """R5: 10 or more is a success, a 1 is two failures, and a 20 wakes them. Modifiers that name the `kind` add."""
    if not is_dying(who):
        return
    face = roll_die(who, "R5", f"{who.name} rolls a death save, needing 10 or more", 20)
    terms = rolled_modifiers(who, "R5", kind) if kind and 1 < face < 20 else []
    has_passed = face + sum(amount for amount, _ in terms) >= 10
    working, result = f"d20 ({face}){terms_text(terms)}", "succeeds" if has_passed else "fails"
    who.play.tell("R5", who, " rolls a death save", working=working, result=result, critical=face in (1, 20))
    who.play.score(has_passed)
    if face == 20:
        heal(who, 1)
    elif not has_passed:
        fail_death_saves(who, 2 if face == 1 else 1, None)
    elif who.sheet.successes == 2:
        stabilize(who)
    else:
        who.change(successes=who.sheet.successes + 1)
        who.play.tell("R5", who, " holds on", working=death_saves(who.sheet), tone="good")


def stabilize(who: Character) -> None:
    who.change(successes=3, failures=0)
    who.play.tell("R5", who, " is stable", tone="good")


def fail_death_saves(who: Character, failures: int, source: Character | None) -> None:
    # Harm starts the rolling again for someone who was stable (invented).
    successes = 0 if who.sheet.successes == 3 else who.sheet.successes
    who.change(successes=successes, failures=min(who.sheet.failures + failures, 3))
    if who.sheet.failures == 3:
        kill(who, "R5", who, " dies", source=source)
    else:
        who.play.tell("R5", who, " slips toward death", working=death_saves(who.sheet), tone="bad")


def death_saves(sheet: Sheet) -> str:
    return "stable" if sheet.successes == 3 else f"{sheet.successes} saved, {sheet.failures} failed"
