// Gets this browser a seat: by a link, by a token that it has kept, or by asking the GM with the table's code.

import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";
import { Table } from "./table.js";
import { Tokens } from "./tokens.js";

const LOOK_AGAIN_MS = 2000;

const form = byId("ask");
const connection = new Connection(hello, hear, showLoss);
const tokens = new Tokens();
const table = new Table(connection);
let request = null;
let scannedCode = "";
let isClosed = false;
let lookingAgain = 0;

function showDoor(title, text, { asks = false, retries = false, waits = false } = {}) {
  const isNew = byId("door").hidden || byId("door-title").textContent !== title;
  table.hide();
  byId("door").hidden = false;
  byId("door-title").textContent = title;
  byId("door-text").textContent = text;
  byId("door-text").className = asks ? "error" : "";
  byId("retry").hidden = !retries;
  byId("withdraw").hidden = !waits;
  form.hidden = !asks;
  if (isNew) byId("door-title").focus();
}

function showForm(text = "") {
  form.elements.code.value = scannedCode || form.elements.code.value || recall("code");
  form.elements.player.value ||= recall("name");
  byId("code-field").hidden = Boolean(scannedCode);
  showDoor("Join the table", text, { asks: true });
}

function hello(tableId) {
  clearTimeout(lookingAgain);
  const token = tokens.choose(tableId);
  return request ?? { token };
}

function hear(message) {
  byId("trouble").textContent = "";
  isClosed = Boolean(message.may_reopen);
  if (message.is === "waiting") {
    request = null;
    tokens.keep(message.token);
    showDoor("Waiting for the GM", "The GM can see that you are here. This page opens when you have a seat.", {
      waits: true,
    });
  } else if (message.is === "update") {
    tokens.keep();
    byId("door").hidden = true;
    table.show(message);
  } else if (message.is === "goodbye" && message.no_seat) {
    hearNoSeat(`${message.reason}.`);
  } else if (message.may_reopen) {
    showDoor("The table is closed", `${message.reason}. This page comes back if it opens again.`);
  } else if (message.is === "goodbye") {
    showDoor("Not connected", `${message.reason}.`, { retries: true });
  }
}

function hearNoSeat(reason) {
  const wasAsking = request !== null;
  const hadToken = !wasAsking && tokens.drop();
  request = null;
  if (hadToken && tokens.hasAnother) {
    connection.start();
    return;
  }
  if (wasAsking) scannedCode = "";
  const isFirstSight = byId("door").hidden && byId("table").hidden;
  const isAtForm = !byId("door").hidden && !form.hidden;
  // Someone who has just scanned a code need not hear that an earlier token is no good.
  if (wasAsking || (hadToken && !(scannedCode && isFirstSight))) showForm(reason);
  else if (!isAtForm) showForm(tokens.isAtAnotherTable ? "Another table is at this address now." : "");
  if (tokens.isAtAnotherTable) lookingAgain = setTimeout(() => connection.start(), LOOK_AGAIN_MS);
}

function showLoss(failures) {
  table.pause();
  if (failures > 1 && !isClosed) byId("trouble").textContent = "The host is not answering. Trying again…";
}

function arrive() {
  // A link's secret is after the #, which a browser sends to no server. It is taken out of the address bar too.
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  scannedCode = link.get("c") ?? "";
  if (scannedCode) remember("code", scannedCode);
  if (link.get("s")) tokens.addFromLink(link.get("s"));
  request = null;
  form.hidden = true;
  connection.start();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { code, player, hero } = form.elements;
  if (!code.reportValidity()) return;
  remember("name", player.value);
  remember("code", code.value);
  request = { code: code.value, name: player.value, hero: hero.value, watches: event.submitter?.name === "watch" };
  clearTimeout(lookingAgain);
  showDoor("Waiting for the GM", "Asking for a seat.");
  connection.start();
});
byId("withdraw").addEventListener("click", () => connection.withdraw());
byId("retry").addEventListener("click", () => connection.start());
addEventListener("hashchange", arrive);
arrive();
