// The socket to the host. It reconnects by itself, and never sends a call twice.

import { patched } from "./patch.js";

const ANSWER_MS = 4000;
const CHECK_MS = 8000;
const RETRY_MS = [0, 250, 500, 1000, 2000];

export class Lost extends Error {}

export class Connection {
  #socket = null;
  #calls = new Map();
  #lastId = 0;
  #failures = 0;
  #isWanted = false;
  #isGreeted = false;
  #silence = 0;
  #retry = 0;
  #knocking = null;
  #whole = null;

  /** `hello` is given the table's id, and returns what to say to it. `onLost` is told how many tries in a row have failed. */
  constructor(hello, onMessage, onLost) {
    Object.assign(this, { hello, onMessage, onLost });
    setInterval(() => this.#check(), CHECK_MS);
    for (const name of ["online", "offline", "pageshow"]) addEventListener(name, () => this.#check());
    document.addEventListener("visibilitychange", () => this.#check());
  }

  start() {
    this.stop();
    this.#isWanted = true;
    const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.onopen = () => socket.send(JSON.stringify({ which_table: true }));
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#expectAnswer();
  }

  stop() {
    this.#isWanted = this.#isGreeted = false;
    clearTimeout(this.#retry);
    this.#knocking?.abort();
    this.#stopExpecting();
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null });
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject } of this.#calls.values()) reject(new Lost("The host did not answer"));
    this.#calls.clear();
  }

  /** Call a method of this seat in the host. */
  call(name, ...args) {
    const isOpen = this.#isGreeted && this.#socket.readyState === WebSocket.OPEN;
    if (!isOpen) return Promise.reject(new Error("There is no connection yet"));
    this.#lastId += 1;
    this.#socket.send(JSON.stringify({ id: this.#lastId, name, arguments: args }));
    this.#expectAnswer();
    return new Promise((resolve, reject) => this.#calls.set(this.#lastId, { resolve, reject }));
  }

  #hear(message) {
    this.#stopExpecting();
    const call = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.is === "table") this.#greet(message.table_id);
    else if (message.is === "reply") call?.resolve(message.value);
    else if (message.is === "refusal") call?.reject(new Error(message.reason));
    else {
      this.#failures = 0;
      if (message.is === "goodbye" && !message.may_reopen) this.stop();
      this.onMessage(["update", "change"].includes(message.is) ? this.#asUpdate(message) : message);
    }
  }

  // After a first whole update, the host sends only what has changed.
  #asUpdate({ patch, view, latest, captions }) {
    const log = latest && Object.fromEntries(latest.map((entry) => [entry.number, entry]));
    this.#whole = patch ? patched(this.#whole, patch) : { view, log, captions };
    return { is: "update", ...this.#whole, latest: Object.values(this.#whole.log) };
  }

  withdraw() {
    if (this.#isGreeted) this.#socket.send(JSON.stringify("withdraw"));
  }

  #greet(tableId) {
    this.#socket.send(JSON.stringify(this.hello(tableId)));
    this.#isGreeted = true;
    this.#expectAnswer();
  }

  // A socket that has lost its network can stay open for minutes, so silence is what counts as a loss.
  #expectAnswer() {
    this.#silence ||= setTimeout(() => this.#lose(), ANSWER_MS);
  }

  #stopExpecting() {
    clearTimeout(this.#silence);
    this.#silence = 0;
  }

  #check() {
    if (!this.#isWanted || document.hidden) return;
    if (this.#socket) this.call("log", 0, 0).catch(() => {});
    else if (!this.#silence) this.#knock();
  }

  // Firefox holds back each new socket for longer after one has failed, up to a minute. It does not hold back a fetch.
  async #knock() {
    clearTimeout(this.#retry);
    this.#knocking = new AbortController();
    const { signal } = this.#knocking;
    this.#expectAnswer();
    const answer = await fetch("icon.svg", { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (signal.aborted) return;
    if (answer?.ok) this.start();
    else this.#lose();
  }

  #lose() {
    this.stop();
    this.#isWanted = true;
    this.#retry = setTimeout(() => this.#knock(), RETRY_MS[this.#failures] ?? RETRY_MS.at(-1));
    this.#failures += 1;
    this.onLost(this.#failures);
  }
}
