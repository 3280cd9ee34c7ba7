// Draws each view that the host sends, and passes taps between the parts of the page.

import { Actions } from "./actions.js";
import { Dialogs } from "./dialogs.js";
import { byId, fill, speak, whenChanged } from "./dom.js";
import { drawLine } from "./lines.js";
import { Log } from "./log.js";
import { BattleMap } from "./map.js";
import { drawOrder, drawShared, roundText } from "./order.js";
import { Question } from "./question.js";
import { showRecap } from "./recap.js";
import { Sender } from "./sender.js";
import { drawSheet } from "./sheet.js";
import { keepAwake, signal } from "./signal.js";
import { Stage } from "./stage.js";

function newBlows(entries, earlier) {
  const last = earlier.at(-1);
  const recent = entries.filter(({ number }) => number >= last.number);
  return recent.flatMap(({ number, blows }) => blows.slice(number === last.number ? last.blows.length : 0));
}

export class Table {
  #view = null;
  #captions = null;
  #selected = null;
  #question = null;
  #tab = "";
  #latest = [];
  #stage = new Stage();

  constructor(connection) {
    this.connection = connection;
    this.sender = new Sender(connection);
    this.dialogs = new Dialogs(connection, this.sender);
    this.actions = new Actions(this.sender, this.dialogs, (picked) => this.map.mark({ picked }));
    this.log = new Log(connection);
    this.map = new BattleMap((square, name) => this.#tapSquare(square, name));
    for (const tab of byId("tabs").children) tab.addEventListener("click", () => this.#openTab(tab.dataset.tab));
  }

  show({ view, latest, captions }) {
    const before = this.#view;
    const wasUpToThem = before && this.#captions.is_up_to_them;
    const isAnotherFight = before?.fight_number !== view.fight_number || before.in_camp !== view.in_camp;
    this.#view = view;
    this.#captions = captions;
    byId("table").hidden = false;
    Object.assign(byId("table").dataset, {
      role: view.lacks_a_hero ? "player" : view.role,
      hasMap: this.#hasMap,
      up: captions.is_up_to_them,
    });
    if (isAnotherFight || !this.#everyone.some((one) => one.name === this.#selected)) this.#selected = null;
    if (isAnotherFight || (this.#tab === "map" && !this.#hasMap)) this.#openTab(this.#hasMap ? "map" : "order");
    this.#drawHeadings();
    drawShared(view.shared);
    const earlier = isAnotherFight ? null : this.#latest;
    this.#latest = latest;
    this.map.show(view, captions, earlier && newBlows(latest, earlier));
    if (view.role === "spectator") this.#stage.show(latest, earlier);
    this.#showRecap(view.role === "spectator" && view.ended && !view.in_camp, view.fight_number);
    this.dialogs.follow(view, captions);
    this.actions.showTools(view);
    const offered = view.question ? view.shortcuts.filter((one) => one.in_a_question) : view.shortcuts;
    this.#drawChoices(
      view.question,
      offered,
      view.question
        ? null
        : [
            !view.exploring && !view.in_camp && view.waiting,
            view.turn,
            view.own,
            view.exploring,
            view.ended,
            captions.hero_note,
          ],
    );
    // These scroll, so they come after the choices, which decide how much room they have.
    this.#drawCombatants();
    this.log.show(latest, isAnotherFight, view.role === "spectator");
    this.sender.see(view.number);
    if (captions.is_up_to_them && (!wasUpToThem || before.turn !== view.turn)) signal();
    this.#announce(byId("call").textContent, byId("prompt").textContent);
    keepAwake();
  }

  /** The connection is lost. What was shown stays, but nothing can be played. */
  pause() {
    this.sender.see(null);
  }

  /** The seat is gone, and so is all that it was shown. */
  hide() {
    this.pause();
    this.#view = null;
    this.#drawChoices(null, [], null);
    this.dialogs.forget();
    this.log.clear();
    this.#stage.clear();
    this.#showRecap(false);
    const parts =
      "#title, #round, #banner *, #answered, #hero-note, #recap, #story > div, #undo small, #choices, #read-aloud, #take-back, #order ol, #shared, #sheet, #ground, #spoken";
    for (const part of document.querySelectorAll(parts)) fill(part);
    byId("table").hidden = true;
    document.title = "Affray";
  }

  get #everyone() {
    return [...this.#view.combatants, ...this.#view.aside];
  }

  get #hasMap() {
    return this.#view.map.length > 0 && !this.#view.in_camp;
  }

  #announce = whenChanged((call, prompt) => speak(call ? `${call}. ${prompt}` : prompt));

  #showRecap = whenChanged((isShown) => {
    byId("table").dataset.recap = isShown;
    if (isShown) showRecap(this.connection, byId("recap"), false);
  });

  #drawHeadings() {
    const view = this.#view;
    const call = view.question ? "Your answer" : "Your turn";
    byId("title").textContent = view.title;
    byId("round").textContent = roundText(view);
    byId("call").textContent = this.#captions.is_up_to_them ? call : "";
    byId("prompt").textContent = view.question?.title ?? this.#captions.turn;
    byId("status").textContent = view.question ? "" : this.#captions.status;
    byId("read-aloud").textContent = view.answered.length ? "" : view.read_aloud.join(" ");
    byId("hero-note").textContent = this.#captions.hero_note;
    fill(
      byId("answered"),
      view.answered.map((line) => drawLine("p", line)),
    );
    byId("take-back").textContent = view.take_back;
    document.title = this.#captions.is_up_to_them ? `${call}! ${view.title}` : view.title;
  }

  #drawCombatants() {
    const view = this.#view;
    const name = this.#selected ?? (view.own.includes(view.turn) ? view.turn : view.own[0]) ?? view.turn;
    const shown = this.#everyone.find((one) => one.name === name) ?? view.combatants[0];
    drawOrder(view, this.#captions, shown?.name, (tapped) => this.#tapCombatant(tapped));
    const back = view.own.length > 0 && !view.own.includes(shown?.name) && (() => this.#select(null));
    drawSheet(shown, this.#captions.names[shown?.name], back);
  }

  #drawChoices = whenChanged((question, shortcuts) => {
    const hadFocus = byId("dock").contains(document.activeElement);
    this.#question?.close();
    this.#question = question && new Question(question, shortcuts, this);
    if (this.#question?.isOnTheMap) this.#openTab("map");
    byId("table").dataset.needsMap = !question || question.options.some((one) => one.zone || one.about === one.label);
    if (!question && this.#view) this.actions.draw(this.#view, this.#captions);
    byId("choices").scrollTop = 0;
    byId("message").textContent = "";
    this.sender.settle();
    // The focus goes to the heading and not to a button, so that a held Enter cannot answer.
    if (hadFocus) byId("prompt").focus();
  });

  #openTab(name) {
    this.#tab = byId("table").dataset.tab = name;
    for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", String(tab.dataset.tab === name));
    if (name === "log") this.log.scrollToEnd();
  }

  #select(name) {
    this.#selected = name;
    this.#drawCombatants();
    this.sender.markButtons();
  }

  #tapCombatant(name) {
    if (this.#question?.answerWithName(name)) return;
    this.#select(name);
    this.#openTab("sheet");
  }

  async #tapSquare(square, name) {
    if (this.#question?.isOnTheMap) this.#question.pick(square);
    else if (name) this.#tapCombatant(name);
    else if (this.#view.exploring && this.#view.own.length && !this.#view.question) this.actions.pick(square);
    else if (await this.actions.beginMove(this.#view)) this.#question?.pick(square);
  }
}
