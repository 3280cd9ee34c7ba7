// One combatant's sheet, from the tables and lines that the rule set supplies.

import { button, byId, capitalized, classes, fill, html } from "./dom.js";
import { healthBar, healthText, sideClass } from "./order.js";

const joined = (...parts) => parts.filter(Boolean).join(", ");

function table(rows, isDead) {
  const cell = (one) => html("td", { class: one.style }, isDead && one.is_health ? "" : one.text);
  const body = rows.map((row) => html("tr", {}, row.map(cell)));
  return html("table", {}, html("tbody", {}, body));
}

function part(title, items) {
  return items.length > 0 && [html("h3", {}, title), html("ul", {}, items)];
}

function item(name, aside, text, isSpent) {
  return html(
    "li",
    { class: classes(isSpent && "faint") },
    html("strong", {}, name),
    aside && html("small", {}, ` ${aside}`),
    text && html("div", {}, text),
  );
}

/** `back`, if given, returns to the player's own sheet. */
export function drawSheet(one, caption, back) {
  if (!one) {
    fill(byId("sheet"));
    return;
  }
  fill(
    byId("sheet"),
    html(
      "div",
      { class: `sheet-head ${sideClass(one)}` },
      html("h2", {}, one.name),
      html("span", { class: "health" }, healthText(one), one.state === "up" && healthBar(one, caption)),
    ),
    html("p", { class: "faint" }, joined(one.side, ...(one.sheet?.tags ?? []), ...caption.remarks)),
    one.sheet?.tables.map((rows) => table(rows, one.state === "dead")),
    one.sheet?.lines.map((line) => html("p", { class: line.style }, line.text)),
    one.facts.length > 0 && html("p", {}, capitalized(one.facts.join("; "))),
    part(
      "Conditions",
      one.conditions.map((each) => item(each.name, each.duration, each.effect, each.quiet)),
    ),
    part(
      "Specials",
      one.specials.map((each) => item(each.name, each.status, each.does, !each.is_ready)),
    ),
    part(
      "Items",
      one.items.map((name) => html("li", {}, name)),
    ),
    back && button({ click: back }, "Back to my sheet"),
  );
}
