// The open question: its answers as buttons, with their odds and warnings.

import { diceForm } from "./dice.js";
import { button, byId, capitalized, classes, fill, html, speak } from "./dom.js";

export class Question {
  #question;
  #table;
  #group;
  #picked = null;
  #isOpen = true;
  #body = html("div", { class: "answers" });
  #confirm = html("div", { class: "confirm" });
  #list = null;
  // Odds can be slow to work out, so they are asked for only when their button comes into sight.
  #watcher = new IntersectionObserver((entries) => {
    const seen = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    for (const one of seen) this.#watcher.unobserve(one);
    if (seen.length) this.#addOdds(seen);
  });

  /** `shortcuts` are the commands that may come before the answer, such as spending Fate. */
  constructor(question, shortcuts, table) {
    this.#question = question;
    this.#table = table;
    const groups = [...new Set(question.options.map((option) => option.group))];
    this.#group = groups[0];
    const first = shortcuts.map((one) => button({ click: () => this.#send(one.line) }, capitalized(one.label)));
    fill(byId("choices"), groups.length > 1 && this.#groupChips(groups), this.#body, first);
    this.#draw();
  }

  get isOnTheMap() {
    return this.#options.some((option) => option.zone);
  }

  close() {
    this.#isOpen = false;
    this.#watcher.disconnect();
    this.#table.map.mark({});
    fill(byId("choices"));
  }

  /** If the question asks for a combatant, answer with this one. Return whether it does. */
  answerWithName(name) {
    const option = this.#options.find((one) => one.about === name && one.label === name);
    if (option) this.#send(option.answer);
    return Boolean(option);
  }

  /** A first tap on a square shows what it would do, and a second confirms it. */
  pick(square) {
    if (!this.isOnTheMap) return;
    const option = this.#options.find((one) => one.zone && one.label === square);
    if (option && square === this.#picked) {
      this.#send(option.answer);
      return;
    }
    this.#showSquare(square);
    this.#table.sender.settle();
    speak(this.#confirm.textContent);
  }

  get #options() {
    return this.#question.options.filter((option) => option.group === this.#group);
  }

  #send(line) {
    this.#table.sender.send(line);
  }

  #groupChips(groups) {
    const choose = (event, group) => {
      for (const chip of chips) chip.setAttribute("aria-pressed", String(chip === event.currentTarget));
      this.#group = group;
      this.#draw();
      this.#table.sender.markButtons();
    };
    const chips = groups.map((group) =>
      button(
        { "aria-pressed": String(group === this.#group), click: (event) => choose(event, group) },
        capitalized(group || (groups.includes("from now on") ? "this time" : "plain")),
      ),
    );
    return html("div", { class: "chips", role: "group", "aria-label": "Kinds of answer" }, chips);
  }

  #draw() {
    const { dice, area, suggested } = this.#question;
    if (dice.length) {
      fill(this.#body, diceForm(dice, this.#send.bind(this)));
      return;
    }
    const buttons = this.#options.filter((one) => !one.zone).map((one) => this.#answerButton(one, one.label));
    if (!this.isOnTheMap) {
      fill(this.#body, buttons);
      this.#table.map.mark({ targets: this.#options.filter((one) => one.about === one.label).map((one) => one.about) });
      return;
    }
    const squares = this.#options.filter((one) => one.zone);
    const items = squares.map((one) => html("option", { value: one.label }, `${one.label}: ${one.detail}`));
    const change = (event) => {
      this.#showSquare(event.target.value);
      this.#table.sender.markButtons();
    };
    this.#list = html("select", { "aria-label": "Square", change }, html("option", { value: "" }, "List"), items);
    fill(this.#body, this.#confirm, html("div", { class: "row" }, buttons, this.#list));
    this.#showSquare(area ? squares.find((one) => one.answer === suggested)?.label : null);
  }

  #showSquare(square) {
    const squares = this.#options.filter((one) => one.zone);
    const option = squares.find((one) => one.label === square);
    this.#picked = square;
    this.#list.value = option ? square : "";
    this.#table.map.mark({ zones: squares, picked: square });
    const hint = square ? `${square} is out of reach. Tap a shaded square.` : "Tap a shaded square.";
    const label = `${this.#question.area ? "Aim at" : "Go to"} ${square}`;
    fill(this.#confirm, option ? this.#answerButton(option, label) : html("p", { class: "hint" }, hint));
  }

  #answerButton(option, label) {
    const isMarked = option.zone || (option.answer === this.#question.suggested && !this.isOnTheMap);
    const made = button(
      { class: classes("answer", isMarked && "marked"), value: option.answer, click: () => this.#send(option.answer) },
      html("strong", {}, capitalized(label)),
      html("span", { class: "odds" }),
      option.detail && html("span", { class: "detail" }, option.detail),
      option.warning && html("span", { class: "warning" }, option.warning),
    );
    this.#watcher.observe(made);
    return made;
  }

  async #addOdds(buttons) {
    const answers = buttons.map((one) => one.value);
    const advice = await this.#table.connection.call("advice", answers).catch(() => null);
    if (!this.#isOpen) return;
    if (!advice) {
      setTimeout(() => this.#isOpen && this.#addOdds(buttons), 1000);
      return;
    }
    const figure = ({ label, value }) => html("span", {}, `${label} `, html("b", {}, value), " ");
    for (const one of buttons.filter((each) => each.isConnected)) {
      fill(one.querySelector(".odds"), advice.figures[one.value]?.map(figure));
      const [covered, path] = [advice.covers[one.value], advice.paths[one.value]];
      const zones = this.#options.filter((each) => each.zone);
      if (this.isOnTheMap && (covered || path)) this.#table.map.mark({ zones, picked: this.#picked, covered, path });
    }
  }
}
