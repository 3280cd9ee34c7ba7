// The order of turns, and what the table shares, such as its loot.

import { button, byId, capitalized, classes, fill, html } from "./dom.js";

const ROWS_IN_A_COLUMN = 14;

const isGone = (one) => one.state !== "up" && !(one.friendly && one.state === "down");

export const sideClass = (one) => (one.friendly ? "friend" : "foe");

export function healthText(one) {
  if (one.state === "dead") return "";
  return one.sheet ? `${one.sheet.health}/${one.sheet.max_health}` : one.hurt;
}

export function healthBar(one, caption) {
  const filled = html("span");
  filled.style.width = `${100 * caption.health}%`;
  return html("span", { class: classes("bar", one.hurt === "badly hurt" && "low") }, filled);
}

export function roundText(view) {
  if (view.in_camp) return "Camp";
  if (view.ended) return "Ended";
  if (view.exploring) return "Exploring";
  return view.round ? `Round ${view.round}` : "Initiative";
}

export function drawOrder(view, captions, selected, onTap) {
  const list = byId("order").querySelector("ol");
  const focused = list.contains(document.activeElement) && document.activeElement.value;
  const turnBefore = list.querySelector("[aria-current]")?.value;
  const rows = view.combatants.map((one) => {
    const caption = captions.names[one.name];
    const notes = [
      view.own.includes(one.name) && "you",
      one.name === view.up_next && "next",
      view.awaited.includes(one.name) && "asked",
      view.map.length > 0 && one.at,
      ...caption.remarks,
    ];
    return button(
      {
        class: classes(sideClass(one), one.state !== "up" && "fallen", one.name === selected && "selected"),
        value: one.name,
        "aria-current": one.name === view.turn && !view.in_camp && !view.ended && "step",
        click: () => onTap(one.name),
      },
      html("span", { class: "badge", "aria-hidden": "true" }, caption.token),
      html(
        "span",
        { class: "who" },
        html("strong", {}, one.name),
        " ",
        html("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      html("span", { class: "health" }, healthText(one), one.state === "up" && healthBar(one, caption)),
    );
  });
  fill(
    list,
    rows.map((row, place) => html("li", { class: isGone(view.combatants[place]) && "gone" }, row)),
  );
  // A television leaves out the gone, and fits its text and its columns to the rest.
  const left = view.combatants.filter((one) => !isGone(one)).length;
  const columns = Math.ceil(left / ROWS_IN_A_COLUMN) || 1;
  list.style.setProperty("--columns", columns);
  list.style.setProperty("--rows", Math.ceil(left / columns) || 1);
  rows.find((row) => row.value === focused)?.focus();
  if (turnBefore !== view.turn) list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

export function drawShared(shared) {
  const lines = Object.entries(shared).filter(([, things]) => things.length);
  fill(
    byId("shared"),
    lines.map(([name, things]) => html("p", {}, html("strong", {}, `${capitalized(name)}: `), things.join(", "))),
  );
}
