// Talk, the list of every command, and the command line. A new view leaves what is typed in them alone.

import { button, byId, fill, html, whenChanged, withCode } from "./dom.js";

const MOST_CHIPS = 24;

export class Dialogs {
  #talk = byId("talk").querySelector("form");
  #command = byId("command").querySelector("form");

  constructor(connection, sender) {
    Object.assign(this, { connection, sender });
    for (const dialog of document.querySelectorAll("dialog")) {
      dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    }
    byId("open-talk").addEventListener("click", () => this.#open("talk"));
    byId("open-more").addEventListener("click", () => this.#openMore());
    this.#sendOnSubmit(this.#talk, "words", ({ to, words }) =>
      to.value ? `whisper ${to.value} : ${words.value}` : `say ${words.value}`,
    );
    this.#sendOnSubmit(this.#command, "line", ({ line }) => line.value);
    this.#command.elements.line.addEventListener("input", () => this.#complete());
  }

  follow(view, captions) {
    const others = view.combatants.filter((one) => one.hero && !view.own.includes(one.name));
    this.#listListeners(others.map((one) => [one.name, captions.names[one.name].word]).sort());
  }

  forget() {
    this.close();
    this.#listListeners([]);
  }

  close() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }

  openCommand(text) {
    this.#command.elements.line.value = text;
    this.#open("command");
    this.#command.elements.line.focus();
    this.#complete();
  }

  #listListeners = whenChanged((heroes) => {
    const list = this.#talk.elements.to;
    const chosen = list.value;
    const whispers = [["the GM", "gm"], ...heroes].map(([name, value]) => html("option", { value }, `Only ${name}`));
    fill(list, html("option", { value: "" }, "Everyone"), whispers);
    // A whisper to someone who has left must not become words for everyone.
    list.value = [...list.options].some((option) => option.value === chosen) ? chosen : "gm";
  });

  #open(id) {
    this.close();
    byId(id).querySelector(".error")?.replaceChildren();
    byId(id).showModal();
  }

  #sendOnSubmit(form, typedField, lineOf) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (await this.sender.send(lineOf(form.elements), form.querySelector(".error"))) {
        form.elements[typedField].value = "";
        this.close();
      }
    });
  }

  async #openMore() {
    this.#open("more");
    const handbook = await this.connection.call("handbook").catch(() => ({ commands: [] }));
    const entry = (text, label, summary) =>
      button(
        { class: "answer", click: () => this.openCommand(text) },
        html("strong", {}, label),
        html("span", { class: "detail" }, withCode(summary)),
      );
    const commands = handbook.commands.map(([usage, summary]) => [usage.split(" ")[0], summary]);
    fill(
      byId("more").querySelector(".commands"),
      entry("", "Type a command", "Anything that a player can type in a terminal"),
      commands.map(([verb, summary]) => entry(`${verb} `, verb, summary)),
    );
  }

  async #complete() {
    const input = this.#command.elements.line;
    const text = input.value;
    const found = await this.connection.call("complete", text).catch(() => null);
    if (!found || input.value !== text) return;
    const take = (word) => {
      // The host counts characters, where JavaScript counts halves of some.
      input.value = `${[...text].slice(0, found.start).join("")}${word} `;
      input.focus();
      this.#complete();
    };
    this.#command.querySelector(".usage").textContent = found.usage;
    const letters = [...text];
    const [start, end] = found.marked ?? [];
    const doubt = end < letters.length ? `Not understood: ${letters.slice(start, end).join("")}` : "";
    this.#command.querySelector(".reading").textContent = found.reading ? `Read as: ${found.reading}` : doubt;
    const chips = found.words.slice(0, MOST_CHIPS).map((word) => button({ click: () => take(word) }, word));
    fill(this.#command.querySelector(".chips"), chips);
  }
}
