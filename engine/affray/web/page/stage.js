// The strip under a television's map. It shows each action's dice and lines for long enough to read them.

import { byId, fill, html } from "./dom.js";
import { drawLine, textOf } from "./lines.js";

const LINES_AT_ONCE = 3;
const DICE_AT_ONCE = 10;
const LONGEST_QUEUE = 12;
const MS = { least: 1200, perLetter: 25, most: 5000 };

/** Divide what is new in an entry into beats that each fit the strip. */
export function beatsOf({ number, lines, rolls }, known = { lines: [], rolls: [] }) {
  const told = known.lines.map(textOf);
  const fresh = lines.filter((line, place) => line.tone !== "turn" && textOf(line) !== told[place]);
  const beats = [];
  for (let start = 0; start < fresh.length; start += LINES_AT_ONCE) {
    const part = fresh.slice(start, start + LINES_AT_ONCE);
    const ms = Math.min(MS.least + MS.perLetter * part.map(textOf).join("").length, MS.most);
    beats.push({ number, lines: part, rolls: start ? [] : rolls.slice(known.rolls.length), ms });
  }
  return beats;
}

export function drawBeat({ lines, rolls } = { lines: [], rolls: [] }) {
  const die = (face, sides) => html("span", { class: `die d${sides}` }, String(face));
  let room = DICE_AT_ONCE;
  const thrown = rolls.map(({ who, dice, faces }) => {
    room -= faces.length;
    const shown = faces.map((face, place) => die(face, dice[place]));
    return room >= 0 && html("div", { class: "throw" }, html("div", {}, shown), html("small", {}, who));
  });
  const told = lines.map((line) => drawLine("p", line));
  const [stage, words] = [byId("stage"), html("div", { class: "told" }, told)];
  fill(stage, thrown, words);
  for (let size = 90; size >= 50 && words.offsetHeight > stage.clientHeight; size -= 10)
    words.style.fontSize = `${size}%`;
}

export class Stage {
  #queue = [];
  #timer = 0;
  #shown = -1;

  /** `before` is the log as it last was, or null if all of it is news. */
  show(entries, before) {
    const last = entries.at(-1);
    if (!before || last.number < this.#shown || last.number < before.at(-1).number) {
      this.clear();
      this.#queue = beatsOf(last).slice(-1);
    } else {
      const known = new Map(before.map((entry) => [entry.number, entry]));
      const recent = entries.filter(({ number }) => number >= before.at(-1).number);
      this.#queue.push(...recent.flatMap((entry) => beatsOf(entry, known.get(entry.number))));
      this.#queue = this.#queue.slice(-LONGEST_QUEUE);
    }
    if (!this.#timer) this.#next();
  }

  clear() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#queue = [];
    this.#shown = -1;
    drawBeat();
  }

  // The strip hurries when it has fallen behind the table.
  #next() {
    const beat = this.#queue.shift();
    this.#timer = beat && setTimeout(() => this.#next(), this.#queue.length > 2 ? MS.least : beat.ms);
    if (beat) {
      this.#shown = beat.number;
      drawBeat(beat);
    }
  }
}
