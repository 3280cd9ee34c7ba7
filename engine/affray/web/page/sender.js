// Sends a player's commands, and makes sure that a double tap plays only once.

import { Lost } from "./connection.js";
import { byId, fill, withCode } from "./dom.js";

// The second half of a double tap would land on whatever button has just taken the first one's place.
const SETTLE_MS = 400;

export class Sender {
  #connection;
  #seen = null;
  #isSending = false;
  #settling = 0;

  constructor(connection) {
    this.#connection = connection;
  }

  get isReady() {
    return this.#seen !== null && !this.#isSending && !this.#settling;
  }

  /** `number` is that of the view on screen, or null if there is no connection. The host refuses any other. */
  see(number) {
    this.#seen = number;
    this.markButtons();
  }

  settle() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.markButtons();
    }, SETTLE_MS);
    this.markButtons();
  }

  // `aria-disabled`, unlike `disabled`, lets a button keep the focus.
  markButtons() {
    for (const one of document.querySelectorAll("#dock button, #sheet button, dialog .primary")) {
      one.setAttribute("aria-disabled", String(!this.isReady));
    }
    byId("table").setAttribute("data-ready", String(this.isReady));
  }

  /** Return whether the line was played. A refusal is shown in `refusalPlace`. */
  async send(line, refusalPlace = byId("message")) {
    if (!this.isReady) return false;
    const message = byId("message");
    this.#isSending = true;
    this.markButtons();
    message.className = message.textContent = refusalPlace.textContent = "";
    try {
      const reply = await this.#connection.call("send", line, this.#seen);
      const news = [reply.message, ...reply.warnings].filter((one) => one && one !== byId("take-back").textContent);
      message.className = "news";
      fill(message, withCode(news.join(". ")));
      return true;
    } catch (error) {
      const doubt = "The connection dropped, so that may not have been played. Check the log";
      fill(refusalPlace, withCode(error instanceof Lost ? doubt : error.message));
      return false;
    } finally {
      this.#isSending = false;
      this.settle();
    }
  }
}
