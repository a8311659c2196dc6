// What outlasts a reload. Storage may be blocked, full or corrupt, and the page then does without.
const PREFIX = "tf_tts.";

function read(area, name) {
  try {
    return JSON.parse(window[area].getItem(PREFIX + name));
  } catch {
    return null;
  }
}

function write(area, name, value) {
  try {
    window[area].setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The value is still on the page.
  }
}

// The tab's own copy comes first, so that two tabs each keep their text.
export function recall(name, isValid) {
  return [read("sessionStorage", name), read("localStorage", name)].find(isValid);
}

// For secrets, which must go when the tab closes.
export function keepInTab(name, value) {
  write("sessionStorage", name, value);
}

export function keep(name, value) {
  keepInTab(name, value);
  write("localStorage", name, value);
}

export const isString = (value) => typeof value === "string";
