// Asks for a roll: the app's, or the faces of real dice.

import { button, html } from "./dom.js";

const MOST_BOXES = 16;

function notation(dice) {
  const kinds = [...new Set(dice)];
  return kinds.map((sides) => `${dice.filter((one) => one === sides).length}d${sides}`).join(" + ");
}

// A phone's number pad has no space bar, so each die has a box, and a finished face moves on to the next box.
function boxes(dice) {
  const made = dice.map((sides, place) => {
    const input = ({ target }) => {
      if (target.value && Number(target.value) * 10 > sides) made[place + 1]?.focus();
    };
    const label = dice.length > 1 ? `Die ${place + 1}, a d${sides}` : `The face of the d${sides}`;
    const attributes = { inputmode: "numeric", required: "", autocomplete: "off", maxlength: String(sides).length };
    return html("input", { ...attributes, placeholder: `d${sides}`, "aria-label": label, input });
  });
  return made;
}

export function diceForm(dice, send) {
  const oneBox = { class: "long", required: "", placeholder: "Faces, with spaces", "aria-label": "The faces" };
  const inputs = dice.length > MOST_BOXES ? [html("input", oneBox)] : boxes(dice);
  const submit = (event) => {
    event.preventDefault();
    send(`roll ${inputs.map((one) => one.value).join(" ")}`);
  };
  return [
    html(
      "form",
      { class: "dice", submit },
      inputs,
      html("button", { type: "submit", class: "primary" }, "Use my dice"),
    ),
    button({ value: "roll", click: () => send("roll") }, `Roll ${notation(dice)} for me`),
  ];
}
