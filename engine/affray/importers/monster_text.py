"""Reduces stat blocks in text to fields and sentences: from a page or a PDF, in Markdown, or from Homebrewery."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from affray.importers.stat_block import STATS, Ability, Section, StatBlock, plain

_LABELS = {
    **{"armor class": "armor class", "ac": "armor class", "hit points": "hit points", "hp": "hit points"},
    **{"challenge": "challenge", "cr": "challenge", "saving throws": "saving throws", "saves": "saving throws"},
    **{f"damage {one}": f"damage {one}" for one in ("vulnerabilities", "resistances", "immunities")},
    **{one: f"damage {one}" for one in ("vulnerabilities", "resistances", "immunities")},
    **{one: one for one in ("condition immunities", "speed", "initiative", "skills", "senses", "languages", "gear")},
    "proficiency bonus": "proficiency bonus",
}
# A copy from a PDF can lose the space after a label.
_FIELD = re.compile(rf"(?i)({'|'.join(one + '(?![a-z])' * (len(one) == 2) for one in _LABELS)})[ :]*(.*)")
_ARMOR = re.compile(r"(?i)(?:armor class|ac)[ :]*[0-9]")
_SIZE = re.compile(r"(?i)(?:tiny|small|medium|large|huge|gargantuan)\b")
_HEADINGS: dict[str, Section] = {"traits": "trait", "actions": "action", "bonus actions": "bonus"}
_HEADINGS |= {"reactions": "reaction", "legendary actions": "legendary", "mythic actions": "legendary"}
_HEADINGS |= {"lair actions": "trait", "regional effects": "trait", "villain actions": "trait"}
_WORD = r"(?:[A-Z][\w'/-]*|of|the|and|or|in|on|to|a|with|from)"
_ENTRY = re.compile(
    rf"((?:\+[0-9] )?[A-Z][\w'/-]*(?: {_WORD}){{0,5}}(?:,? \+[0-9])?(?: ?\([^()]{{1,80}}\))?)\. ?([A-Z(].*)?"
)
_NOT_TEXT = re.compile(r"(?i)[-_=:|+ ]*|\{\{.*|\}\}|\\(?:page|column)|monsters ?\([a-z]\)|system reference document.*")
_LAST_FIELDS = ("challenge", "proficiency bonus")
_ABOUT_LEGENDARY_ACTIONS = "Legendary Actions"


def stat_blocks(text: str) -> Iterator[tuple[str, Callable[[], StatBlock]]]:
    """Yield each one's name, with a function that reads it."""
    # A PDF breaks words at the end of a line. A number before the hyphen, as in `30-foot`, keeps it.
    text = re.sub(r"(?<=[0-9])-\s*\n\s*(?=[a-z])", "-", re.sub(r"(?<=[a-z])[-\u00ad] *\n\s*(?=[a-z])", "", text))
    lines = [line for line in map(_without_markup, text.split("\n")) if not _NOT_TEXT.fullmatch(line)]
    pairs = enumerate(pairwise(lines), 1)
    starts = [_start(lines, place) for place, (above, line) in pairs if _ARMOR.match(line) and not _ARMOR.match(above)]
    for start, end in pairwise((*dict.fromkeys(starts), len(lines))):
        yield lines[start], partial(_read, lines[start:end])


def _without_markup(line: str) -> str:
    return plain(re.sub(r"^[\s>#•]*(?:[-*] +)?|::", " ", line))


def _start(lines: list[str], armor: int) -> int:
    """The name is just above the armor class, or above the line with the size."""
    return armor - 2 if armor > 1 and _SIZE.match(lines[armor - 1]) else armor - 1


def _read(lines: list[str]) -> StatBlock:
    has_a_kind = not _ARMOR.match(lines[1])
    block, rest = StatBlock(lines[0], lines[1] if has_a_kind else "", {}, {}, []), lines[1 + has_a_kind :]
    label, table = "", list[str]()
    while rest and not (rest[0].lower() in _HEADINGS or (label != "" and _starts_an_ability(rest[0], block))):
        line = rest.pop(0)
        if found := _FIELD.fullmatch(line):
            label = _LABELS[found[1].lower()]
            block.fields[label] = ", ".join(filter(None, (block.fields.get(label), found[2])))
        elif re.match(r"(?i)[| ]*(?:str|dex|con|int|wis|cha|stat|mod|score)\b|[| ]*[-+(]?[0-9]+[ )|(+0-9-]*$", line):
            table.append(line)
        elif label in _LAST_FIELDS:
            # It cannot be more of that field, so it is kept as an ability.
            rest.insert(0, line)
            break
        else:
            block.fields[label] = f"{block.fields.get(label, '')} {line}"
    _read_scores(block, " ".join(table).replace("|", " "))
    if found := re.search(r"(?i)initiative[ :]*(.*)", block.fields["armor class"]):
        block.fields["initiative"] = found[1]
    about = [found for line in rest if (found := re.fullmatch(r"(?i)(habitat|treasure|environment): ?(.*)", line))]
    block.fields |= {found[1].lower(): found[2] for found in about}
    block.abilities = _with_choices_joined(_abilities([one for one in rest if one not in (it[0] for it in about)]))
    return block


def _starts_an_ability(line: str, block: StatBlock) -> bool:
    found = _ENTRY.fullmatch(line)
    return bool(found and found[2] and "speed" in block.fields and not re.match("Speed|Senses|Languages", line))


def _read_scores(block: StatBlock, table: str) -> None:
    """The 2024 table has a save beside each score. The older one has the six scores in a row."""
    rows = re.findall(r"(?i)\b(str|dex|con|int|wis|cha) *([0-9]+) *[+-][0-9]+ *([+-][0-9]+)", table)
    if len(rows) == len(STATS):
        block.scores = {stat.lower(): int(score) for stat, score, _ in rows}
        better = (f"{stat} {save}" for stat, score, save in rows if int(save) != (int(score) - 10) // 2)
        block.fields["saving throws"] = ", ".join(better)
    else:
        block.scores = dict(zip(STATS, map(int, re.findall(r"(?<![-+(0-9])[0-9]+", table)), strict=False))


def _abilities(lines: list[str]) -> list[Ability]:
    found: list[Ability] = []
    section: Section = "trait"
    is_fresh = True
    if lines[1:] and lines[-2].endswith(".") and re.fullmatch(r"[A-Z][\w,]*(?: [A-Z][\w,]*){0,2}", lines[-1]):
        # It is the heading of the next group of monsters.
        lines = lines[:-1]
    for line in lines:
        entry = _ENTRY.fullmatch(line)
        if line.lower() in _HEADINGS:
            section, is_fresh = _HEADINGS[line.lower()], True
        elif entry and (is_fresh or not found[-1].text.endswith((",", "the", "be", "or", "and"))):
            found.append(Ability(section, entry[1], entry[2] or ""))
            is_fresh = False
        elif is_fresh:
            found.append(Ability(section, _ABOUT_LEGENDARY_ACTIONS if section == "legendary" else "Note", line))
            is_fresh = False
        else:
            found[-1] = replace(found[-1], text=f"{found[-1].text} {line}".strip())
    return found


def _with_choices_joined(abilities: list[Ability]) -> list[Ability]:
    """The breaths after `uses one of the following breath weapons` share one recharge, and are one ability."""
    joined: list[Ability] = []
    for one in abilities:
        if joined and "following breath weapons" in joined[-1].text and one.name.endswith("Breath"):
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {one.name}. {one.text}")
        else:
            joined.append(one)
    return joined
