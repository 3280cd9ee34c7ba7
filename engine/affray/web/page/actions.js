// The buttons of a player's turn. The host says which there are, and what each one sends.

import { button, byId, capitalized, classes, fill, html } from "./dom.js";

const AMONG_THE_TOOLS = ["say", "whisper", "next"];

export class Actions {
  #doer = "";
  #picked = null;
  #ways = [];
  #destination = html("div", { class: "destination row" });

  /** `showSquare` outlines a square on the map, or with null none. */
  constructor(sender, dialogs, showSquare) {
    Object.assign(this, { sender, dialogs, showSquare });
    for (const verb of ["cancel", "back", "undo"]) byId(verb).addEventListener("click", () => sender.send(verb));
    byId("end-turn").addEventListener("click", () => sender.send("next"));
  }

  /** Each tool has a place that no other button takes, so a second tap does nothing else. */
  showTools(view) {
    const mayCancel = view.may_cancel;
    byId("cancel").hidden = !mayCancel;
    byId("back").hidden = !view.may_go_back;
    byId("undo").hidden = !view.undo || mayCancel || view.may_go_back;
    byId("undo").lastChild.textContent = view.undo ?? "";
    byId("end-turn").hidden = view.waiting || !view.shortcuts.some((one) => one.verb === "next" && one.offered);
    byId("open-talk").hidden = !view.own.length && !view.lacks_a_hero;
  }

  draw(view, captions) {
    const words = view.own.map((name) => captions.names[name]?.word).filter(Boolean);
    if (!words.includes(this.#doer)) this.#doer = words[0];
    const isFree = !view.waiting || view.in_camp || view.exploring;
    const offered = isFree ? view.shortcuts.filter((one) => one.offered && !AMONG_THE_TOOLS.includes(one.verb)) : [];
    const buttons = offered.filter((one) => one.prompts !== "square").map((one) => this.#button(one, captions));
    const opener = (id, label) => button({ class: "primary", click: () => this.dialogs.open(id) }, label);
    const lacksAHero = captions.hero_note || !view.own.length;
    if (lacksAHero && !view.offers.length) buttons.push(opener("hero", "Make a hero"));
    if (view.ended && !view.in_camp) buttons.push(opener("story", "Recap"));
    this.#ways = offered.filter((one) => one.prompts === "square").reverse();
    this.#showDestination(null);
    fill(
      byId("choices"),
      (view.in_camp || view.exploring) && words.length > 1 && this.#doerField(view, captions),
      this.#ways.length > 0 && this.#destination,
      buttons.length > 0 && html("div", { class: "actions" }, buttons),
    );
  }

  /** While the party explores, a first tap on a square offers to go there, and a second goes alone. */
  pick(square) {
    if (square === this.#picked && this.#ways.length) this.#go(this.#ways[0], square);
    else this.#showDestination(square);
  }

  #showDestination(square) {
    if (square || this.#picked) this.showSquare(square);
    this.#picked = square;
    const label = (way) => (way.verb === "march" ? `Lead all to ${square}` : `Go to ${square}`);
    const buttons = this.#ways.map((way) =>
      button({ class: "primary", click: () => this.#go(way, square) }, label(way)),
    );
    fill(this.#destination, square ? buttons : html("p", { class: "hint" }, "Tap a square or a door to go there."));
    this.sender.markButtons();
  }

  async #go(way, square) {
    if (await this.sender.send(`${this.#doer}: ${way.verb} ${square}`)) this.#showDestination(null);
  }

  /** A tap on the map begins a move, if the player has one to make. Return whether it did. */
  async beginMove(view) {
    const move = view.shortcuts.find((one) => one.verb === "move" && one.open && !one.prompts);
    if (move && !view.waiting) return this.sender.send(move.line || move.verb);
    if (view.role === "player") byId("message").textContent = "You have no move to make just now";
    return false;
  }

  #button(shortcut, captions) {
    const able = shortcut.doers.map((name) => captions.names[name].word);
    const isMain = shortcut.open && shortcut.verb === "attack";
    return button(
      { class: classes(isMain && "primary", !shortcut.open && "spent"), click: () => this.#use(shortcut, able) },
      capitalized(shortcut.label),
    );
  }

  #use({ verb, label, line, prompts, open, selected_as }, able) {
    const doer = able.length && !able.includes(this.#doer) ? able[0] : this.#doer;
    const prefix = selected_as === "doer" ? `${doer}: ` : "";
    if (prompts && open) {
      if (this.sender.isReady) this.dialogs.openCommand(verb, capitalized(label), prefix);
    } else this.sender.send(prefix + (line || verb));
  }

  #doerField(view, captions) {
    const options = view.own.map((name) => {
      const word = captions.names[name]?.word;
      return word && html("option", { value: word, selected: word === this.#doer }, name);
    });
    const change = (event) => {
      this.#doer = event.target.value;
    };
    return html("label", { class: "inline" }, "Act as", html("select", { change }, options));
  }
}
