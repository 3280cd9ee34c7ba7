// The shapes that the map is drawn from. A square is 10 units wide. Nothing is told by color alone.

import { classes, fill, svg } from "./dom.js";
import { sideClass } from "./order.js";
import { columnName, placeOf } from "./squares.js";

export const UNIT = 10;
export const MARGIN = 5;
export const TERRAIN = {
  "#": { name: "wall", sign: "" },
  "~": { name: "difficult", sign: "m2 4q1.5-2 3 0t3 0m-6 3q1.5-2 3 0t3 0" },
  "=": { name: "easy", sign: "m3 4h4m-4 2h4" },
  _: { name: "chasm", sign: "m1 9l8-8" },
  "+": { name: "door", sign: "m2 1.5h6v7h-6zm4.5 3.5v.6" },
  "/": { name: "open door", sign: "m2 8.5v-7h6v7m-6-7l3 1.5v7l-3-1.5" },
  "^": { name: "cover", sign: "m2 7l3-4 3 4z" },
  "|": { name: "bars", sign: "m2.5 0v10m2.5-10v10m2.5-10v10" },
  ":": { name: "smoke", sign: "m2 6a2 2 0 0 1 3-2a2 2 0 0 1 3 2z" },
  "&": { name: "thicket", sign: "m2 8l2-6l1 6l2-6l1 6" },
};

const corner = ([x, y]) => `M${x * UNIT} ${y * UNIT}`;

/** One path for many squares, since a map may have ten thousand. */
function squares(places, name, outline = "h10v10h-10z") {
  return svg("path", { class: name, d: places.map((place) => corner(place) + outline).join("") });
}

export function terrainOf(sign, places) {
  const { name, sign: outline } = TERRAIN[sign];
  return [squares(places, name.replace(" ", "-")), outline && squares(places, "sign", outline)];
}

export function ground(rows) {
  const [width, height] = [rows[0].length, rows.length];
  const placesOf = (sign) => rows.flatMap((row, y) => [...row].flatMap((one, x) => (one === sign ? [[x, y]] : [])));
  const across = rows.map((_, y) => `M0 ${y * UNIT}h${width * UNIT}`);
  const down = [...rows[0]].map((_, x) => `M${x * UNIT} 0v${height * UNIT}`);
  return [
    svg("rect", { class: "floor", width: width * UNIT, height: height * UNIT }),
    Object.keys(TERRAIN).map((sign) => terrainOf(sign, placesOf(sign))),
    svg("path", { class: "grid", d: [...across, ...down].join("") }),
    squares(placesOf("?"), "unknown", "m-.1-.1h10.2v10.2h-10.2z"),
  ];
}

/** Return the column letters and the row numbers, each on a strip that can stay at the edge as the map scrolls. */
export function axes(rows) {
  const label = (x, y, text) => svg("text", { class: "axis", x, y }, text);
  const strip = (width, height, labels) =>
    svg("g", {}, svg("rect", { class: "margin", x: -MARGIN, y: -MARGIN, width, height }), labels);
  const letters = [...rows[0]].map((_, x) => label((x + 0.5) * UNIT, -MARGIN / 2, columnName(x)));
  const numbers = rows.map((_, y) => label(-MARGIN / 2, (y + 0.5) * UNIT, String(y + 1)));
  return [strip(letters.length * UNIT + MARGIN, MARGIN, letters), strip(MARGIN, rows.length * UNIT + MARGIN, numbers)];
}

/** A line from whoever dealt it, if they are on the map, and the change in health. */
export function blow(source, target, change) {
  const middle = (one) => placeOf(one.at).map((place) => (place + one.size / 2) * UNIT);
  const [x, y] = middle(target);
  return svg(
    "g",
    { class: classes("blow", change > 0 && "mending") },
    source && svg("path", { d: `M${middle(source).join(" ")}L${x} ${y}` }),
    svg("text", { x, y: y - UNIT / 2 }, change > 0 ? `+${change}` : `−${-change}`),
  );
}

const stretches = (runs) =>
  runs.map(([y, x, stop]) => `${corner([x, y])}h${(stop - x) * UNIT}v10H${x * UNIT}z`).join("");

/** A zone is hatched, and an aura has a ring on each square. */
export function lingering({ squares: runs, is_aura }) {
  const places = runs.flatMap(([y, start, stop]) => Array.from({ length: stop - start }, (_, n) => [start + n, y]));
  const sign = is_aura ? "m7.5 2.5a.8.8 0 1 0 0-.01z" : "m0 5l5-5m-5 10l10-10m-5 10l5-5";
  return svg(
    "g",
    { class: is_aura ? "aura" : "lingering" },
    svg("path", { class: "wash", d: stretches(runs) }),
    squares(places, "hatch", sign),
  );
}

/** Shade all but the stretches of squares that are in sight, so that the rest looks only remembered. */
export function fog(rows, inSight) {
  const holes = stretches(inSight);
  const whole = `M0 0h${rows[0].length * UNIT}v${rows.length * UNIT}H0z`;
  return [svg("path", { class: "lit", d: holes }), svg("path", { class: "fog", d: whole + holes })];
}

export const locks = (names) => squares(names.map(placeOf), "lock", "m3.2 5h3.6v3h-3.6zm.8 0v-1a1 1 0 0 1 2 0v1");

/** Return the top left and the bottom right of the squares that have been seen. */
export function knownCorners(rows) {
  const known = rows.flatMap((row, y) => (/[^?]/.test(row) ? [[row.search(/[^?]/), row.search(/\?*$/) - 1, y]] : []));
  if (!known.length) return [0, 0, rows[0].length - 1, rows.length - 1];
  const [left, right] = [Math.min(...known.map((one) => one[0])), Math.max(...known.map((one) => one[1]))];
  return [left, known[0][2], right, known[known.length - 1][2]];
}

/** Return the corners of what is in sight, with a few squares around it. */
export function cornersInSight(runs, around) {
  const [rows, starts, stops] = [0, 1, 2].map((part) => runs.map((run) => run[part]));
  const [left, top] = [Math.min(...starts) - around, Math.min(...rows) - around];
  return [left, top, Math.max(...stops) - 1 + around, Math.max(...rows) + around];
}

const ZONE_SIGNS = { walk: "m4 5a1 1 0 1 0 0-.01z", run: "m5 3.6l1.4 2.6h-2.8z", sprint: "m3.5 4.7h3v.6h-3z" };
Object.assign(ZONE_SIGNS, { move: ZONE_SIGNS.run, dash: ZONE_SIGNS.sprint });

export function zoneOf(zone, places) {
  return [
    squares(places, classes("zone", ["sprint", "dash"].includes(zone) && "far"), "m.4.4h9.2v9.2h-9.2z"),
    Object.hasOwn(ZONE_SIGNS, zone) && squares(places, "zone-sign", ZONE_SIGNS[zone]),
  ];
}

export const outlined = (names, name) => squares(names.map(placeOf), name, "m.5.5h9v9h-9z");

/** The party's tokens are round, and the others are square. A token keeps its `node`, so that it can glide. */
export function drawToken(node, one, caption, marks) {
  const [x, y] = placeOf(one.at);
  const shape = (name, inset) =>
    svg("rect", {
      class: name,
      x: inset,
      y: inset,
      width: UNIT - 2 * inset,
      height: UNIT - 2 * inset,
      rx: one.friendly ? UNIT : 1.4,
    });
  const isHurt = one.state === "up" && caption.health < 1;
  node.setAttribute("class", classes("token", sideClass(one), one.state !== "up" && "fallen", marks));
  node.setAttribute("data-name", one.name);
  node.style.transform = `translate(${x * UNIT}px, ${y * UNIT}px) scale(${one.size})`;
  fill(
    node,
    svg("title", {}, one.name),
    marks && shape("ring", 0.1),
    shape("body", 1),
    svg("text", { x: 5, y: 5, class: caption.token.length > 2 && "long" }, caption.token),
    one.aloft && svg("path", { class: "wings", d: "M.6 2.6l2.2-2 2.2 2 2.2-2 2.2 2" }),
    one.state !== "up" && svg("path", { class: "cross", d: "M2 8l6-6" }),
    isHurt && svg("rect", { class: "lost", x: 1, y: 8.5, width: 8, height: 1.2 }),
    isHurt && svg("rect", { class: "left", x: 1, y: 8.5, width: 8 * caption.health, height: 1.2 }),
  );
}
