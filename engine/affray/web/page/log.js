// The log with its working, and the strip that shows its last lines beside the other tabs.

import { byId, fill, speak } from "./dom.js";
import { drawLine, textOf } from "./lines.js";

const EARLIER_ENTRIES = 50;
const LATEST_LINES = 8;

export class Log {
  #pane = byId("log");
  #latest = [];
  #earlier = [];
  #wantedFrom = Infinity;
  #followsEnd = true;

  constructor(connection) {
    this.connection = connection;
    byId("earlier").addEventListener("click", () => {
      this.#wantedFrom = Math.max(this.#entries[0].number - EARLIER_ENTRIES, 0);
      this.#fetchEarlier();
    });
    this.#pane.addEventListener("scroll", () => {
      this.#followsEnd = this.#pane.scrollHeight - this.#pane.scrollTop - this.#pane.clientHeight < 40;
    });
    new ResizeObserver(() => this.#followsEnd && this.scrollToEnd()).observe(this.#pane);
  }

  /** Nobody sits at a television to scroll back down, so with `mustFollow` each new action does that. */
  show(latest, isAnotherFight, mustFollow) {
    this.#followsEnd ||= mustFollow && latest.at(-1) !== this.#latest.at(-1);
    if (isAnotherFight) this.clear();
    else this.#speakWhatIsNew(latest);
    // Entries that have just left the latest stay in sight until the earlier ones have been fetched again.
    this.#earlier = this.#entries.filter(({ number }) => number >= this.#wantedFrom && number < latest[0].number);
    this.#latest = latest;
    this.#draw();
    this.#fetchEarlier();
  }

  clear() {
    this.#latest = [];
    this.#earlier = [];
    this.#wantedFrom = Infinity;
    this.#followsEnd = true;
    this.#draw();
  }

  scrollToEnd() {
    this.#pane.scrollTop = this.#pane.scrollHeight;
  }

  get #entries() {
    return [...this.#earlier, ...this.#latest];
  }

  #speakWhatIsNew(latest) {
    const known = new Map(this.#latest.map((entry) => [entry.number, entry.lines.map(textOf)]));
    for (const entry of latest.filter(({ number }) => number >= this.#latest[0].number)) {
      for (const text of entry.lines.map(textOf)) {
        if (!known.get(entry.number)?.includes(text)) speak(text);
      }
    }
  }

  // The GM can amend an old action, so earlier entries are fetched again with each view.
  async #fetchEarlier() {
    const latest = this.#latest;
    if (this.#wantedFrom >= latest[0].number) return;
    const earlier = await this.connection.call("log", this.#wantedFrom, latest[0].number).catch(() => null);
    if (earlier && latest === this.#latest) {
      const fromEnd = this.#pane.scrollHeight - this.#pane.scrollTop;
      this.#earlier = earlier;
      this.#draw();
      this.#pane.scrollTop = this.#pane.scrollHeight - fromEnd;
    }
  }

  #draw() {
    const lines = this.#entries.flatMap((entry) => entry.lines);
    const deeds = lines.filter((line) => !["turn", "round", "read"].includes(line.tone));
    byId("earlier").hidden = !this.#entries[0]?.number;
    fill(
      this.#pane.querySelector("ol"),
      lines.map((line) => drawLine("li", line)),
    );
    fill(
      byId("latest"),
      deeds.slice(-LATEST_LINES).map((line) => drawLine("p", line)),
    );
    if (this.#followsEnd) this.scrollToEnd();
  }
}
