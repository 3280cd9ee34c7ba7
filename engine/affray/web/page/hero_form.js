// The form for a new hero. The host describes it afresh after each change, since one choice can bring other fields.

import { byId, fill, html } from "./dom.js";

const shown = (choice) => ({ true: "yes", false: "no", "": "none" })[choice] ?? String(choice);

export class HeroForm {
  #dialog = byId("hero");
  #chosen = {};
  #layout = "";
  #latest = null;

  constructor(connection, sender) {
    this.connection = connection;
    byId("random-hero").addEventListener("click", () => this.#ask(true));
    this.#dialog.querySelector("form").addEventListener("submit", async (event) => {
      event.preventDefault();
      const form = await this.#latest;
      if (form && (await sender.send(form.line, this.#dialog.querySelector(".error")))) this.#dialog.close();
    });
  }

  open() {
    this.#chosen = {};
    this.#layout = "";
    this.#ask(false);
  }

  async #ask(isRandom) {
    const error = this.#dialog.querySelector(".error");
    const asking = this.connection.call("hero_form", this.#chosen, isRandom).catch(({ message }) => {
      error.textContent = message;
    });
    this.#latest = asking;
    const form = await asking;
    if (!form || asking !== this.#latest) return;
    this.#chosen = Object.fromEntries(form.fields.map(({ key, value }) => [key, value]));
    this.#dialog.querySelector(".budgets").textContent = form.budgets.join(" · ");
    error.textContent = form.problems.join(". ");
    // The fields are kept if they can be, so that a player's typing is not disturbed.
    const layout = JSON.stringify(form.fields.map(({ key, choices }) => [key, choices]));
    if (isRandom || layout !== this.#layout) {
      fill(this.#dialog.querySelector(".fields"), form.fields.map(this.#field));
    }
    this.#layout = layout;
  }

  #field = ({ key, label, choices, value }) => {
    const choose = (choice) => {
      this.#chosen[key] = choice;
      this.#ask(false);
    };
    const options = choices.map((one) => html("option", { selected: one === value }, shown(one)));
    const control = choices.length
      ? html("select", { change: ({ target }) => choose(choices[target.selectedIndex]) }, options)
      : html("input", { value, maxlength: 200, autocomplete: "off", input: ({ target }) => choose(target.value) });
    return html("label", {}, label, control);
  };
}
