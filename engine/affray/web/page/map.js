// The map: drawing it, keeping what matters in sight, and turning taps and keys into squares.

import { byId, fill, html, speak, svg } from "./dom.js";
import {
  axes,
  blow,
  cornersInSight,
  drawToken,
  fog,
  ground,
  knownCorners,
  lingering,
  locks,
  MARGIN,
  outlined,
  TERRAIN,
  terrainOf,
  UNIT,
  zoneOf,
} from "./map_shapes.js";
import { watchPinch } from "./pinch.js";
import { placeOf, squareAt } from "./squares.js";

const FINGER_PX = 32;
const AROUND_THE_PARTY = 4;
const PINCHED_PX = { least: 4, most: 120 };
const LARGEST_PX = { player: 64, spectator: 200 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class BattleMap {
  #frame = byId("ground");
  #picture = svg("svg", { "aria-hidden": "true" });
  #layers = {
    ground: svg("g"),
    fog: svg("g"),
    marks: svg("g"),
    tokens: svg("g"),
    blows: svg("g"),
    cursor: svg("g"),
    axes: svg("g"),
  };
  #tokens = new Map();
  #framed = null;
  #view = null;
  #marks = {};
  #cursor = null;
  #followed = null;
  #showsWhole = false;
  #scale = 1;
  #pinchedScale = null;

  /** `onTap` is given a square, and the name of whoever stands on it. */
  constructor(onTap) {
    fill(this.#picture, Object.values(this.#layers));
    const tap = (square) => onTap(square, this.#occupant(square)?.name);
    this.#picture.addEventListener("click", (event) => {
      const box = this.#picture.getBoundingClientRect();
      const toPlace = (pixels) => Math.floor((pixels / this.#scale - MARGIN) / UNIT);
      const [x, y] = [toPlace(event.clientX - box.left), toPlace(event.clientY - box.top)];
      if (this.#view.map[y]?.[x]) tap(squareAt(x, y));
    });
    this.#frame.addEventListener("keydown", (event) => {
      if (ARROWS[event.key]) this.#moveCursor(ARROWS[event.key]);
      else if (event.key === "Enter" && this.#cursor && !event.repeat) tap(this.#cursor);
      else return;
      event.preventDefault();
    });
    byId("zoom").addEventListener("click", () => {
      this.#showsWhole = !this.#showsWhole;
      this.#pinchedScale = null;
      this.#resize();
    });
    this.#frame.addEventListener("scroll", () => this.#pinAxes());
    watchPinch(this.#frame, (times, still) => this.#pinch(times, still));
    new ResizeObserver(() => this.#resize()).observe(this.#frame);
  }

  /** `blows` are those that have just landed. It is null if this view does not follow from the last, so nothing glides. */
  show(view, captions, blows) {
    const isNewGround = view.map.join() !== this.#view?.map.join() || !this.#picture.isConnected;
    this.#view = view;
    this.captions = captions;
    if (!view.map.length) return;
    if (isNewGround) {
      this.#cursor = null;
      fill(this.#frame, this.#picture);
      fill(this.#layers.ground, ground(view.map));
      fill(this.#layers.cursor);
      fill(this.#layers.axes, axes(view.map));
    }
    fill(
      this.#layers.fog,
      view.zones.map(lingering),
      view.fog && fog(view.map, view.fog.in_sight),
      locks(view.doors.map((one) => one.at)),
    );
    this.#layers.tokens.classList.toggle("gliding", Boolean(blows));
    this.mark(this.#marks);
    const standing = (name) => this.#standing.find((one) => one.name === name);
    const landed = (blows ?? []).filter((one) => standing(one.target));
    if (landed.length || !blows) {
      fill(
        this.#layers.blows,
        landed.map((one) => blow(standing(one.source), standing(one.target), one.change)),
      );
    }
    if (this.#reframe() || isNewGround) this.#resize();
  }

  /** Shade the squares of an open question, the one that is picked and those that it covers, and ring its targets. */
  mark(marks) {
    this.#marks = marks;
    const { zones = [], picked, covered = [], path = [], targets = [] } = marks;
    const view = this.#view;
    if (!view?.map.length) return;
    const kinds = [...new Set(zones.map((one) => one.zone))];
    const placesIn = (zone) => zones.filter((one) => one.zone === zone).map((one) => placeOf(one.label));
    fill(
      this.#layers.marks,
      kinds.map((zone) => zoneOf(zone, placesIn(zone))),
      outlined(covered, "covered"),
      outlined(path, "path"),
      picked && outlined([picked], "picked"),
    );
    const ring = (name) => (targets.includes(name) ? "target" : name === view.turn && !view.ended && "turn");
    const tokens = new Map(this.#standing.map(({ name }) => [name, this.#tokens.get(name) ?? svg("g")]));
    const [layer, nodes] = [this.#layers.tokens, [...tokens.values()]];
    // A node that is put in again does not glide.
    const isAsBefore = nodes.length === layer.children.length && nodes.every((one, at) => one === layer.children[at]);
    if (!isAsBefore) fill(layer, nodes);
    for (const one of this.#standing)
      drawToken(tokens.get(one.name), one, this.captions.names[one.name], ring(one.name));
    this.#tokens = tokens;
    this.#drawLegend(kinds, covered.length > 0);
    const name = view.waiting ?? view.turn ?? (view.exploring && (view.own[0] ?? view.combatants[0]?.name));
    const followed = picked || view.combatants.find((one) => one.name === name)?.at;
    if (followed && followed !== this.#followed) this.#bringIntoSight(followed);
  }

  // Of two who share a square, the one who is up comes last, and so is drawn on top.
  get #standing() {
    const placed = [...this.#view.combatants, ...this.#view.aside].filter((one) => one.at && one.state !== "out");
    return placed.sort((one, other) => (one.state === "up") - (other.state === "up"));
  }

  #occupant(square) {
    const place = placeOf(square);
    const fills = (one) =>
      placeOf(one.at).every((start, axis) => place[axis] >= start && place[axis] < start + one.size);
    return this.#standing.filter(fills).pop();
  }

  #drawLegend(zones, hasCovered) {
    const entry = (shapes, name) =>
      html("li", {}, svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, shapes), name);
    const signs = Object.keys(TERRAIN).filter((sign) => this.#view.map.some((row) => row.includes(sign)));
    fill(
      byId("legend"),
      zones.map((zone) => entry(zoneOf(zone, [[0, 0]]), zone)),
      hasCovered && entry(outlined(["a1"], "covered"), "caught"),
      this.#view.doors.length > 0 && entry(locks(["a1"]), "locked"),
      this.#view.zones.map((one) => entry(lingering({ ...one, squares: [[0, 0, 1]] }), `${one.name} ${one.duration}`)),
      signs.map((sign) => entry(terrainOf(sign, [[0, 0]]), TERRAIN[sign].name)),
    );
  }

  #moveCursor([across, down]) {
    const start = this.#cursor ?? this.#followed ?? "a1";
    const [x, y] = placeOf(start);
    const sign = this.#view.map[y + down]?.[x + across];
    if (!sign) return;
    this.#cursor = squareAt(x + across, y + down);
    fill(this.#layers.cursor, outlined([this.#cursor], "cursor"));
    this.#scrollTo(this.#cursor);
    const option = this.#marks.zones?.find((one) => one.label === this.#cursor);
    const facts = [
      this.#cursor,
      this.#occupant(this.#cursor)?.name,
      sign === "?" ? "not seen" : TERRAIN[sign]?.name,
      option?.detail,
    ];
    speak(facts.filter(Boolean).join(", "));
  }

  // In a dungeon a spectator sees the part that the party is in. The frame moves only when they leave it.
  #reframe() {
    const { fog, role } = this.#view;
    const [before, runs] = [this.#framed, role === "spectator" && fog?.in_sight];
    if (!runs?.length) this.#framed = null;
    else {
      const [left, top, right, bottom] = cornersInSight(runs, 0);
      const isInside = before && left >= before[0] && top >= before[1] && right <= before[2] && bottom <= before[3];
      if (!isInside) this.#framed = cornersInSight(runs, AROUND_THE_PARTY);
    }
    return this.#framed !== before;
  }

  #pinAxes() {
    const [picture, frame] = [this.#picture.getBoundingClientRect(), this.#frame.getBoundingClientRect()];
    const hidden = (side) => Math.max(frame[side] - picture[side], 0) / this.#scale;
    const [letters, numbers] = this.#layers.axes.children;
    letters?.setAttribute("transform", `translate(0 ${hidden("top")})`);
    numbers?.setAttribute("transform", `translate(${hidden("left")} 0)`);
  }

  // A player's squares stay large enough for a finger, and the map scrolls.
  #resize() {
    const { clientWidth, clientHeight } = this.#frame;
    const view = this.#view;
    if (!view?.map.length || !clientWidth) return;
    const within = (known, side) => (side < 2 ? Math.max : Math.min)(known, this.#framed?.[side] ?? known);
    const [left, top, right, bottom] = knownCorners(view.map).map(within);
    const [width, height] = [(right - left + 1) * UNIT + MARGIN + 1, (bottom - top + 1) * UNIT + MARGIN + 1];
    const whole = Math.min(clientWidth / width, clientHeight / height, LARGEST_PX[view.role] / UNIT);
    // In fog a player's scale is fixed, so that the map does not change size as more of it is seen.
    const isTooSmall = (whole < FINGER_PX / UNIT || Boolean(view.fog)) && view.role === "player";
    const showsWhole = this.#showsWhole || !isTooSmall;
    this.#setScale(this.#pinchedScale ?? (showsWhole ? whole : FINGER_PX / UNIT));
    byId("zoom").hidden = !isTooSmall && !this.#pinchedScale;
    byId("zoom").textContent = this.#showsWhole && isTooSmall ? "Zoom in" : "Whole map";
    if (showsWhole && !this.#pinchedScale) {
      this.#frame.scrollLeft = (((left + right + 1) / 2) * UNIT + MARGIN) * this.#scale - clientWidth / 2;
      this.#frame.scrollTop = (((top + bottom + 1) / 2) * UNIT + MARGIN) * this.#scale - clientHeight / 2;
    } else if (this.#followed) this.#scrollTo(this.#followed);
    this.#pinAxes();
  }

  #setScale(scale) {
    const rows = this.#view.map;
    const [width, height] = [rows[0].length * UNIT + MARGIN + 1, rows.length * UNIT + MARGIN + 1];
    this.#scale = scale;
    this.#picture.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
    this.#picture.setAttribute("width", width * scale);
    this.#picture.setAttribute("height", height * scale);
  }

  #pinch(times, [x, y]) {
    if (!this.#view?.map.length) return;
    const [before, was] = [this.#picture.getBoundingClientRect(), this.#scale];
    this.#pinchedScale = Math.min(Math.max(was * times, PINCHED_PX.least / UNIT), PINCHED_PX.most / UNIT);
    this.#showsWhole = false;
    this.#setScale(this.#pinchedScale);
    const after = this.#picture.getBoundingClientRect();
    this.#frame.scrollLeft += after.left + ((x - before.left) * this.#scale) / was - x;
    this.#frame.scrollTop += after.top + ((y - before.top) * this.#scale) / was - y;
    Object.assign(byId("zoom"), { hidden: false, textContent: "Whole map" });
  }

  #bringIntoSight(square) {
    this.#followed = square;
    if (this.#view.role !== "spectator" || this.#pinchedScale) this.#scrollTo(square);
  }

  // The map stays still while the square is in sight, so that a second tap finds it in the same place.
  #scrollTo(square) {
    const [x, y] = placeOf(square).map((place) => ((place + 0.5) * UNIT + MARGIN) * this.#scale);
    const frame = this.#frame;
    // In fog, what lies ahead of a hero matters too, but not what lies around a square that was tapped.
    const usual = (length) => (this.#view.fog ? length / 2 : length - UNIT * this.#scale);
    const room = (length) => (this.#marks.picked ? length + UNIT * this.#scale : usual(length));
    const isOutside = (at, start, length) => Math.abs(at - start - length / 2) > room(length) / 2;
    if (isOutside(x, frame.scrollLeft, frame.clientWidth)) frame.scrollLeft = x - frame.clientWidth / 2;
    if (isOutside(y, frame.scrollTop, frame.clientHeight)) frame.scrollTop = y - frame.clientHeight / 2;
  }
}
