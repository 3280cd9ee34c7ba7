// The lines of the log, and the story of a fight.

import { html } from "./dom.js";

export const textOf = (line) => line.spans.map((span) => span.text).join("");

export function drawLine(tag, line) {
  const spans = line.spans.map((span) => (span.style ? html("span", { class: span.style }, span.text) : span.text));
  return html(tag, { class: `line ${line.tone}` }, spans);
}

export function drawStory({ title, outcome, moments, afterward }) {
  const moment = (text) => {
    const [when] = text.split(": ");
    return html("p", {}, html("b", {}, when), text.slice(when.length));
  };
  return html(
    "article",
    { class: "story" },
    html("h2", {}, title),
    html("p", { class: "result" }, outcome),
    moments.map(moment),
    html("p", { class: "faint" }, afterward.join(" ")),
  );
}
