// The API key's field, which appears when the server asks for a key.
import { byId, setText } from "./elements.js";
import { isString, keepInTab, recall } from "./storage.js";

const [form, field, note] = ["key-form", "key", "key-note"].map(byId);
let key = (field.value = recall("key", isString) ?? "");
let mayTakeFocus = true; // only until the visitor acts, or it would take what they type elsewhere

export const currentKey = () => key;

// An answer about an earlier key may come late.
export function noteAnswer(sentKey, accepted) {
  if (sentKey !== key) return;
  keepInTab("key", accepted ? key : "");
  const wrong = !accepted && key !== "";
  if (!accepted) form.hidden = false;
  setText(note, accepted ? "The server lets you in." : wrong ? "That is not this server's API key." : "Enter this server's API key.");
  note.classList.toggle("failed", wrong);
  field.setAttribute("aria-invalid", wrong);
  if (!accepted && mayTakeFocus) field.focus();
  mayTakeFocus = false;
}

export function onNewKey(check) {
  const use = (event) => {
    event.preventDefault();
    key = field.value.trim();
    setText(note, "Checking the key…");
    check();
  };
  field.addEventListener("change", use);
  form.addEventListener("submit", use);
}

for (const name of ["keydown", "pointerdown", "input"]) addEventListener(name, () => { mayTakeFocus = false; });
