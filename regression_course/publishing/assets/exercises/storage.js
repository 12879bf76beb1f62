// Keep answers in localStorage. Each value has its own key, so that a tab writes only what it changed.

// Two sites on one host share localStorage.
const KEY_PREFIX = `regression-course:${new URL(".", location).pathname}:`;
// The values that localStorage refused, because it is blocked or full.
const unsavedValues = new Map();

export function readValue(key) {
  if (unsavedValues.has(key)) return unsavedValues.get(key);
  try {
    return JSON.parse(localStorage.getItem(KEY_PREFIX + key));
  } catch {
    return null;
  }
}

export function writeValue(key, value) {
  try {
    localStorage.setItem(KEY_PREFIX + key, JSON.stringify(value));
    unsavedValues.delete(key);
  } catch {
    unsavedValues.set(key, value);
  }
}

export const isUnsaved = (key) => unsavedValues.has(key);
