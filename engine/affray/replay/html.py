"""Exports a fight as one HTML page, which runs no script and fetches nothing."""

from html import escape

from affray.replay.export import FightExport, Row, log_sections
from affray.replay.recap import Moment, Record, luck_text, record_text
from affray.replay.retelling import story_of
from affray.views.past import Story

_STYLE = """
:root { color-scheme: light dark; --page: #fbfaf7; --ink: #22252b; --faint: #5f6672; --card: #efece4;
  --friend: #0b5fa5; --foe: #a8440a; --good: #1d6b2c; --grave: #b3123a; }
@media (prefers-color-scheme: dark) { :root { --page: #15171e; --ink: #d7dae0; --faint: #98a1b3; --card: #222633;
  --friend: #7cc7ff; --foe: #ffa066; --good: #8fd68f; --grave: #ff7085; } }
body { background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; max-width: 46rem;
  margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.2; margin: .5rem 0 0; }
h1 ~ h1 { margin-top: 2.5rem; }
h2, summary { font-size: 1.15rem; font-weight: 700; margin: 1.5rem 0 .5rem; }
summary { cursor: pointer; }
p { margin: 0; }
ul { list-style: none; margin: 0; padding: 0; }
a { color: inherit; }
.cards { display: grid; gap: .5rem; grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); }
.cards li, .notes { background: var(--card); border-radius: .5rem; padding: .5rem .75rem; }
.story { margin-top: .75rem; }
.notes { white-space: pre-line; }
.bar { height: .3rem; border-radius: .2rem; margin: .25rem 0; background: currentColor; }
.log li { display: grid; grid-template-columns: 2.4rem minmax(0, 1fr);
  padding: .4rem 0; border-top: 1px solid var(--card); }
.log li:target { background: var(--card); }
.faint, .working, .note { color: var(--faint); }
.working { font-size: .9em; }
.friend { color: var(--friend); font-weight: 600; }
.foe { color: var(--foe); font-weight: 600; }
.result { font-weight: 600; }
.good .result { color: var(--good); }
.grave { color: var(--grave); font-weight: 700; }
"""


def html(*fights: FightExport, with_log: bool = True) -> str:
    """Return one page for all the fights. Without the log, each is told as a short story."""
    body = []
    for place, fight in enumerate(fights):
        body += _whole_fight(fight, f"f{place + 1}a" if place else "a") if with_log else _story(story_of(fight))
    head = (
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{escape(fights[0].view.title)}</title>",
        f"<style>{_STYLE}</style>",
    )
    return "\n".join(
        ("<!doctype html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", *body, "</body>", "</html>\n")
    )


def _story(story: Story) -> list[str]:
    paragraphs = (*story.moments, " ".join(story.afterward))
    start = f"<h1>{escape(story.title)}</h1>", f'<p class="faint">{escape(story.outcome)}</p>'
    return [*start, *(f'<p class="story">{escape(one)}</p>' for one in paragraphs)]


def _whole_fight(fight: FightExport, anchors: str) -> list[str]:
    """`anchors` starts the id of each of its actions."""
    view, recap = fight.view, fight.recap
    most_dealt = max((one.dealt for one in recap.combatants), default=0) or 1
    friends = {one.side for one in view.combatants if one.friendly}
    body = [f"<h1>{escape(view.title)}</h1>", f'<p class="faint">{escape(recap.outcome)}</p>']
    body += [
        "<h2>Recap</h2>",
        '<ul class="cards">',
        *(_card(one, most_dealt, one.side in friends) for one in recap.combatants),
        "</ul>",
    ]
    if recap.turning_point:
        body += ["<h2>Turning point</h2>", f"<p>{_link(recap.turning_point, anchors)}</p>"]
    if recap.knockouts:
        body += ["<h2>Knockouts</h2>", "<ul>", *(f"<li>{_link(one, anchors)}</li>" for one in recap.knockouts), "</ul>"]
    if view.notes:
        body += ["<h2>GM's notes</h2>", f'<p class="notes">{escape(view.notes)}</p>']
    linked: set[int] = set()
    for section in log_sections(fight):
        details = "<details>" if section.kind == "set-up" else "<details open>"
        body += [f"{details}<summary>{escape(section.title)}</summary>", '<ul class="log">']
        for rows in section.actions:
            number = rows[0].action
            anchor = "" if number in linked else f' id="{anchors}{number}"'
            linked.add(number)
            body.append(
                f'<li{anchor}><span class="faint">{number or ""}</span><div>{"".join(map(_line, rows))}</div></li>'
            )
        body.append("</ul></details>")
    return body


def _card(one: Record, most_dealt: int, friendly: bool) -> str:
    """Return one combatant's card in the recap. Its bar compares their damage with the most that anyone dealt."""
    kind = "friend" if friendly else "foe"
    state = escape(f"{one.side}, {one.fate}")
    luck = f'<p class="working">Dice {escape(luck_text(one.luck))}</p>' if one.luck else ""
    return (
        f'<li><span class="{kind}">{escape(one.name)}</span> <span class="faint">{state}</span>'
        f'<div class="bar {kind}" style="width: {100 * one.dealt // most_dealt}%"></div>'
        f"<p>{escape(record_text(one))}</p>{luck}</li>"
    )


def _link(moment: Moment, anchors: str) -> str:
    return f'<a class="faint" href="#{anchors}{moment.action}">Round {moment.round}</a> {escape(moment.text)}'


def _line(row: Row) -> str:
    spans = (
        f'<span class="{one.style}">{escape(one.text)}</span>' if one.style else escape(one.text)
        for one in row.line.spans
    )
    return f'<p class="{row.line.tone}">{"".join(spans)}</p>'
