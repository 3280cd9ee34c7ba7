// Builds elements. Text goes in only as text nodes, so nothing that a user wrote is ever read as markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

/** Replace an element's children. Nested lists are flattened, and empty values are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** An attribute whose value is a function is a listener for the event of that name. */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes, ...children) {
  return html("button", { type: "button", ...attributes }, children);
}

export const classes = (...names) => names.filter(Boolean).join(" ");

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The host puts words that can be typed in backquotes. */
export function withCode(text) {
  return text.split("`").map((part, place) => (place % 2 ? html("code", {}, part) : part));
}

/** Have a screen reader say this. */
export function speak(text) {
  const spoken = byId("spoken");
  spoken.append(html("p", {}, text));
  while (spoken.children.length > 20) spoken.firstChild.remove();
}

/** Return a function that calls `draw` only when its arguments differ from last time, so that focus and typing last. */
export function whenChanged(draw) {
  let drawn;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now !== drawn) {
      drawn = now;
      draw(...values);
    }
  };
}
