// Plays back the frames that `affray export --format replay` has packed into this file.

import { button, byId, fill, html } from "./dom.js";
import { drawLine, drawStory } from "./lines.js";
import { BattleMap } from "./map.js";
import { drawOrder, drawShared, roundText } from "./order.js";
import { patched } from "./patch.js";
import { beatsOf, drawBeat } from "./stage.js";

const LOG_ENTRIES = 12;
const QUIET_MS = 500;

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { frames, fights } = await new Response(unpacked).json();
  // Every frame is built now, so that scrubbing has nothing to work out.
  for (const place of frames.keys()) frames[place] = patched(frames[place - 1], frames[place]);
  return { frames, fights };
}

class Player {
  #map = new BattleMap(() => {});
  #at = 0;
  #timer = 0;

  constructor({ frames, fights }) {
    Object.assign(this, { frames, fights });
    this.moments = fights.flatMap(({ start, moments }) => moments.map(([entry]) => start + entry));
    const step = (direction) => () => this.#jump(this.#at + direction);
    const keys = {
      " ": () => (this.#timer ? this.#pause() : this.#play()),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      K: () => this.#jump(this.moments.findLast((one) => one < this.#at) ?? 0),
      k: () => this.#jump(this.moments.find((one) => one > this.#at) ?? Infinity),
    };
    for (const one of document.querySelectorAll("[data-key]")) one.addEventListener("click", keys[one.dataset.key]);
    addEventListener("keydown", (event) => {
      const isForAControl = event.key === " " && event.target.matches("button");
      if (!Object.hasOwn(keys, event.key) || isForAControl || byId("story").open) return;
      event.preventDefault();
      keys[event.key]();
    });
    byId("scrub").max = frames.length - 1;
    byId("scrub").addEventListener("input", ({ target }) => this.#jump(Number(target.value)));
    this.#listMoments();
    this.#jump(0);
  }

  #listMoments() {
    const jump = (at, text) =>
      button({ class: "answer", click: () => [byId("story").close(), this.#jump(at)] }, `▸ ${text}`);
    const parts = this.fights.map(({ start, story, moments }) => [
      drawStory(story),
      jump(start, `From the start of ${story.title}`),
      moments.map(([entry, text]) => jump(start + entry, text)),
    ]);
    fill(byId("story").querySelector(".commands"), parts);
    byId("story-close").addEventListener("click", () => byId("story").close());
    byId("open-story").addEventListener("click", () => [this.#pause(), byId("story").showModal()]);
  }

  #jump(at) {
    this.#pause();
    const isAStep = at === this.#at + 1;
    drawBeat(this.#show(Math.max(Math.min(at, this.frames.length - 1), 0), isAStep)[0]);
  }

  #play() {
    if (this.#at === this.frames.length - 1) this.#jump(0);
    byId("play").textContent = "Pause";
    this.#playBeats([]);
  }

  #playBeats(beats) {
    if (!beats.length && this.#at === this.frames.length - 1) return this.#pause();
    const [beat, ...rest] = beats.length ? beats : this.#show(this.#at + 1, true);
    drawBeat(beat);
    this.#timer = setTimeout(() => this.#playBeats(rest), (beat?.ms ?? QUIET_MS) / byId("speed").value);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    byId("play").textContent = "Play";
  }

  /** Draw a frame, and return its beats. */
  #show(at, isAStep) {
    const { view, captions, entry } = this.frames[at];
    this.#at = byId("scrub").value = at;
    byId("table").dataset.hasMap = view.map.length > 0 && !view.in_camp;
    byId("title").textContent = view.title;
    byId("round").textContent = roundText(view);
    byId("prompt").textContent = captions.turn;
    byId("status").textContent = `${at} of ${this.frames.length - 1}`;
    const shown = { ...view, role: "spectator" };
    this.#map.show(shown, captions, isAStep ? entry.blows : null);
    drawOrder(shown, captions, null, () => {});
    drawShared(view.shared);
    const recent = this.frames.slice(at - Math.min(entry.number, LOG_ENTRIES), at + 1);
    const lines = recent.flatMap((frame) => frame.entry.lines.map((line) => drawLine("li", line)));
    fill(byId("log"), html("ol", {}, lines));
    byId("log").scrollTop = byId("log").scrollHeight;
    return beatsOf(entry);
  }
}

unpack().then((data) => new Player(data));
