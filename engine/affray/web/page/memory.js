// What the browser keeps between visits. A tab's own value comes first, so that two tabs can hold two seats.

const fallback = new Map();

export function recall(key) {
  try {
    return sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    // A browser that is set to store nothing throws.
    return fallback.get(key) ?? "";
  }
}

export function remember(key, value) {
  try {
    sessionStorage.setItem(key, value);
    if (value) localStorage.setItem(key, value);
  } catch {
    fallback.set(key, value);
  }
}

/** Forget this tab's value. The value that tabs share is kept if another tab has replaced it. */
export function forget(key) {
  try {
    if (localStorage.getItem(key) === recall(key)) localStorage.removeItem(key);
  } catch {
    // There is nothing stored to remove.
  }
  remember(key, "");
}
