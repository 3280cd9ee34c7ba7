"""The commands that `bs` adds."""

from functools import partial

from affray.rules.bs import checks, combat, gear, growth, luck, reputation
from affray.rules.bs.sheet import ABILITIES, Sheet
from affray.ruleset import Command, Play, names
from affray.ruleset.wording import quoted


def _powers(play: Play[Sheet]) -> list[str]:
    return [quoted(name) for fighter in play.with_visible_sheets() for name in fighter.sheet.powers]


def _skills(play: Play[Sheet]) -> list[str]:
    return [quoted(skill) for skill in checks.skills_in_play(play)]


def _feats(play: Play[Sheet]) -> list[str]:
    return [quoted(feat.permits) for one in play.with_visible_sheets() for feat in one.sheet.feats if feat.permits]


def _pantheons(play: Play[Sheet]) -> list[str]:
    return [quoted(pantheon) for one in play.with_visible_sheets() for pantheon in one.sheet.alignment]


_act = partial(Command, acted=True)
_move = partial(Command, acted=True, step="move")
_fight = partial(Command, acted=True, step="combat")
_prep = partial(Command, acted=True, step="prep")
_GROWTH = (names, growth.GROWTHS, lambda play: (*_skills(play), *_powers(play)))

COMMANDS = (
    combat.BSAttack().command("attack [TARGET [unarmed]]", ("unarmed",)),
    _fight(
        "defend [dodge|parry|tank]",
        "Take a stance until the next turn",
        combat.take_stance,
        (tuple(combat.STANCES), ()),
        key="d",
        label="defend",
    ),
    combat.BSAid().command(),
    checks.BSCheck().command(
        "check [ABILITY [SKILL] [dc N | vs NAME [ABILITY [SKILL]]] [key] [STEP]]",
        "Roll against a DC, or contest someone; `key` adds Karma",
        ABILITIES,
    ),
    _act("luck [dc N]", "Make a luck roll", luck.try_luck, (("dc",), ()), gm_only=True, secrecy="allowed"),
    _act(
        "feat [ACTION [STEP] [TEXT]]",
        "Do what a feat permits",
        checks.perform_feat,
        (_feats, ("move", "combat", "prep"), ()),
        key="y",
        label="feat",
        offered=lambda play: any(feat.permits for feat in play.actor.sheet.feats),
    ),
    _move("teleport [SQUARE|TEXT]", "Move blind, by a luck roll", partial(luck.travel, "teleport")),
    _move("tunnel [SQUARE|TEXT]", "Move blind, by a luck roll, with no splinching", partial(luck.travel, "tunnel")),
    _prep("draw", "Draw the weapon, as prep", gear.draw, key="g", label="draw", offered=gear.needs_drawing),
    _prep("sheathe", "Put the weapon away, as prep", gear.sheathe),
    _prep("reload", "Reload the weapon, as prep", gear.reload, key="l", label="reload", offered=gear.needs_reloading),
    *gear.GEAR.commands(),
    Command(
        "fate [NAME|?]",
        "Spend a Fate for one more die on their next roll; `?` asks whose",
        reputation.spend_fate,
        (names, ()),
        key="e",
        label="Fate",
        own=True,
        key_line="fate ?",
        offered=reputation.offer_fate,
        before_a_roll=lambda who: who.sheet.fate > 0,
    ),
    Command("karma NAMES N", "Shift their Karma, in secret", partial(reputation.shift_secret, "karma", 1), (names,)),
    Command("paragon NAMES N", "Shift them toward Paragon", partial(reputation.shift_secret, "paragon", 1), (names,)),
    Command(
        "renegade NAMES N", "Shift them toward Renegade", partial(reputation.shift_secret, "paragon", -1), (names,)
    ),
    Command(
        "align NAME PANTHEON N|boon TEXT|restriction TEXT",
        "Change their standing with a pantheon",
        reputation.align,
        (names, _pantheons, ("boon", "restriction")),
    ),
    Command(
        "buy NAME ABILITY|mana|wealth|fate|skill S|power P|feat F [xN]",
        "Spend points, or see prices; a feat may go on `needs SKILL RANK` and `permits ACTION` or `passes SKILL`",
        growth.buy,
        _GROWTH,
        key="b",
        label="spend points",
        own=True,
        offered=lambda play: play.fight.in_camp and any(growth.has_points(one.sheet) for one in play.everyone()),
    ),
    Command("train NAME WHAT", "As `buy`, but an event in the story pays for it", growth.train, _GROWTH),
    Command("transcend NAME SKILL", "Allow rank 4 in a skill or power", growth.transcend, (names, _GROWTH[2])),
    Command("deed NAMES [TEXT]", "Tally an action that counts toward a level", growth.deed, (names, ())),
    Command(
        "levelup NAME",
        "Grant a level",
        growth.level_up,
        (names, ()),
        key="L",
        label="level up",
        prompts="target",
        offered=lambda play: play.fight.in_camp,
    ),
)
