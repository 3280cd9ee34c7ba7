// Applies what `affray.views.patches` makes. The old value is left as it was, and shares its unchanged parts.

export function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0];
  const isList = Array.isArray(old);
  // Keys may be users' names, such as `__proto__`, so they go through a map.
  const parts = new Map(Object.entries(old));
  for (const [key, change] of Object.entries(patch)) {
    if (change.length === 0) parts.delete(key);
    else parts.set(key, patched(parts.get(key), change));
  }
  return isList ? [...parts.values()] : Object.fromEntries(parts);
}
