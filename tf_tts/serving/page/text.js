// The text box, and its limit.
import { byId } from "./elements.js";
import { counted } from "./lengths.js";
import { isString, keep, recall } from "./storage.js";

const [box, count] = ["text", "count"].map(byId);
let limit = Infinity; // until the server tells

const size = () => [...box.value].length; // in code points, as the server counts

function showCount() {
  const excess = size() - limit;
  const used = limit < Infinity ? `${size().toLocaleString("en")} of ${counted(limit, "character")}` : "";
  count.textContent = excess > 0 ? `${used}: ${excess.toLocaleString("en")} too many` : used;
  count.classList.toggle("failed", excess > 0);
  box.setAttribute("aria-invalid", excess > 0);
}

export const typedText = () => box.value;

export function setLimit(characters) {
  limit = characters;
  showCount();
}

export function fillIfEmpty(text) {
  if (box.value.trim()) return;
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

export function checkText() {
  if (box.value.trim() && size() <= limit) return;
  box.focus();
  const tooLong = `The text is ${counted(size() - limit, "character")} too long. Shorten it, or speak it in parts.`;
  throw new Error(box.value.trim() ? tooLong : "Type some text first.");
}

box.value ||= recall("text", isString) ?? "";
box.addEventListener("input", () => {
  keep("text", box.value);
  showCount();
});
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
});
