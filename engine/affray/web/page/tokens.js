// The tokens that open this browser's seats. Each table has its own, which only that table's refusal erases.

import { forget, recall, remember } from "./memory.js";

// A link does not say which table it is for, so its token waits here until a table accepts it.
const FROM_A_LINK = "token";

export class Tokens {
  #key = "";
  #seatedKey = "";
  #offered = "";
  #refused = new Set();

  addFromLink(token) {
    remember(FROM_A_LINK, token);
    this.#refused.clear();
  }

  /** Return the token to offer this table, which may be empty. */
  choose(tableId) {
    this.#key = `token ${tableId}`;
    this.#offered = this.#next;
    return this.#offered;
  }

  /** The table has accepted the token that was offered, or has given this one. */
  keep(token = this.#offered) {
    if (token === recall(FROM_A_LINK)) forget(FROM_A_LINK);
    remember(this.#key, token);
    this.#offered = token;
    this.#seatedKey = this.#key;
  }

  /** The table has refused or revoked the token that was offered. Return whether there was one. */
  drop() {
    if (!this.#offered) return false;
    this.#refused.add(this.#key + this.#offered);
    if (this.#offered === recall(this.#key)) forget(this.#key);
    return true;
  }

  get hasAnother() {
    return Boolean(this.#next);
  }

  /** Whether the table that answers is not the one at which this page last had a seat. */
  get isAtAnotherTable() {
    return Boolean(this.#seatedKey) && this.#seatedKey !== this.#key;
  }

  get #next() {
    const untried = (token) => token && !this.#refused.has(this.#key + token);
    return [recall(FROM_A_LINK), recall(this.#key)].find(untried) ?? "";
  }
}
