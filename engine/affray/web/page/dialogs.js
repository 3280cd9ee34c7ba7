// Talk, the list of every command, and the form for one. A new view leaves what is typed in them alone.

import { button, byId, capitalized, fill, html, whenChanged, withCode } from "./dom.js";
import { HeroForm } from "./hero_form.js";
import { showRecap } from "./recap.js";

const MOST_CHIPS = 24;

export class Dialogs {
  #talk = byId("talk").querySelector("form");
  #command = byId("command").querySelector("form");
  #start = "";
  #commands = [];

  constructor(connection, sender) {
    Object.assign(this, { connection, sender, heroForm: new HeroForm(connection, sender) });
    for (const dialog of document.querySelectorAll("dialog")) {
      dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    }
    byId("open-talk").addEventListener("click", () => this.open("talk"));
    byId("open-more").addEventListener("click", () => this.open("more"));
    this.#sendOnSubmit(this.#talk, "words", ({ to, words }) =>
      to.value ? `whisper ${to.value} : ${words.value}` : `say ${words.value}`,
    );
    this.#sendOnSubmit(this.#command, "line", ({ line }) => (this.#start + line.value).trim());
    this.#command.elements.line.addEventListener("input", () => this.#complete());
  }

  follow(view, captions) {
    const others = view.combatants.filter((one) => one.hero && !view.own.includes(one.name));
    const heroes = others.map((one) => [one.name, captions.names[one.name].word]).sort();
    this.#listListeners(view.lacks_a_hero ? [] : [["the GM", "gm"], ...heroes]);
  }

  forget() {
    this.close();
    this.#listListeners([]);
  }

  close() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }

  /** Ask for the rest of a command. With no verb, the player types all of it. `doer` goes before the verb. */
  async openCommand(verb, title, doer = "") {
    const form = this.#command;
    this.#start = verb && `${doer}${verb} `;
    form.elements.line.value = form.querySelector(".usage").textContent = "";
    form.querySelector("h2").textContent = title;
    form.querySelector("label span").textContent = verb ? "Details" : "Command";
    this.open("command");
    form.elements.line.focus();
    this.#complete();
    await this.#fetchCommands();
    const [usage, summary] = this.#commands.find(([one]) => one.split(" ")[0] === verb) ?? [];
    if (!usage || !this.#start.endsWith(`${verb} `)) return;
    const rest = usage.slice(verb.length).trim();
    const question = /^\[?TEXT/.test(rest) ? "What do you do?" : "Details";
    form.querySelector("label span").textContent = /^(\[|$)/.test(rest) ? `${question} (optional)` : question;
    fill(form.querySelector(".usage"), withCode(summary));
  }

  async #fetchCommands() {
    this.#commands = (await this.connection.call("handbook").catch(() => null))?.commands ?? this.#commands;
  }

  #listListeners = whenChanged((heroes) => {
    const list = this.#talk.elements.to;
    const chosen = list.value;
    const whispers = heroes.map(([name, value]) => html("option", { value }, `Only ${name}`));
    fill(list, html("option", { value: "" }, "Everyone"), whispers);
    // A whisper to someone who has left must not become words for everyone.
    list.value = [...list.options].some((option) => option.value === chosen) ? chosen : "gm";
    if (!heroes.length) list.value = "";
  });

  open(id) {
    this.close();
    byId(id).querySelector(".error")?.replaceChildren();
    byId(id).showModal();
    if (id === "more") this.#listCommands();
    if (id === "hero") this.heroForm.open();
    if (id === "story") showRecap(this.connection, byId("story").lastElementChild, true);
  }

  #sendOnSubmit(form, typedField, lineOf) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const line = lineOf(form.elements);
      const isACommand = this.#commands.some(([usage]) => usage.split(" ")[0] === line);
      if (/^(\?|help)?$/i.test(line) && !isACommand) this.open("more");
      else if (await this.sender.send(line, form.querySelector(".error"))) {
        form.elements[typedField].value = "";
        this.close();
      }
    });
  }

  async #listCommands() {
    await this.#fetchCommands();
    const entry = (label, summary, click) =>
      button(
        { class: "answer", click },
        html("strong", {}, label),
        html("span", { class: "detail" }, withCode(summary)),
      );
    const commands = this.#commands.map(([usage, summary]) => [usage.split(" ")[0], summary]);
    const form = (verb, title) => () => this.openCommand(verb, title);
    fill(
      byId("more").querySelector(".commands"),
      entry("The story so far", "A short recap", () => this.open("story")),
      entry("Make a hero", "The GM can then let them in", () => this.open("hero")),
      commands.map(([verb, summary]) => entry(capitalized(verb), summary, form(verb, capitalized(verb)))),
      commands.length > 0 &&
        entry("Type a command", "Anything that a player can type in a terminal", form("", "A command")),
    );
  }

  async #complete() {
    const input = this.#command.elements.line;
    const text = this.#start + input.value;
    const found = await this.connection.call("complete", text).catch(() => null);
    if (!found || this.#start + input.value !== text) return;
    const take = (word) => {
      // The host counts characters, where JavaScript counts halves of some.
      input.value = `${[...text].slice(0, found.start).join("")}${word} `.slice(this.#start.length);
      input.focus();
      this.#complete();
    };
    if (!this.#start) this.#command.querySelector(".usage").textContent = found.usage;
    const letters = [...text];
    const [start, end] = found.marked ?? [];
    const doubt = end < letters.length ? `Not understood: ${letters.slice(start, end).join("")}` : "";
    this.#command.querySelector(".reading").textContent =
      found.reading && !this.#start ? `Read as: ${found.reading}` : doubt;
    const chips = found.words.slice(0, MOST_CHIPS).map((word) => button({ click: () => take(word) }, word));
    fill(this.#command.querySelector(".chips"), chips);
  }
}
