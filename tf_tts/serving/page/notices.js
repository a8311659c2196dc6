// Telling the visitor what is going on, and what went wrong.
import { byId } from "./elements.js";

let shownCode;

export function report(message) {
  byId("status").textContent = message;
}

export function showError(error) {
  shownCode = error.code;
  byId("error").textContent = error.message;
}

// Given codes, only an error that has one of them.
export function clearError(...codes) {
  if (!codes.length || codes.includes(shownCode)) byId("error").textContent = "";
}

byId("dismiss").addEventListener("click", () => clearError());
