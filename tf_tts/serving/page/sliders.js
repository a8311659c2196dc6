// Rate and pitch. Each stands at the server's default until the visitor moves it.
import { byId } from "./elements.js";
import { keep, recall } from "./storage.js";

const [rate, pitch, reset] = ["rate", "pitch", "reset-sliders"].map(byId);
const SLIDERS = Object.entries({ speaking_rate: rate, pitch });
const moved = Object.fromEntries(SLIDERS.map(([name]) => [name, recall(name, Number.isFinite)]));
let defaults = { speaking_rate: 1, pitch: 0 };

// A default may lie between two of a slider's steps.
const valueOf = (name, slider) => (moved[name] === undefined ? defaults[name] : Number(slider.value));

// As fields of a request.
export const sliderValues = () => ({ speaking_rate: valueOf("speaking_rate", rate), pitch: pitch.disabled ? 0 : valueOf("pitch", pitch) });

function label(slider, text) {
  byId(`${slider.id}-value`).textContent = text;
  slider.setAttribute("aria-valuetext", text);
}

function show() {
  for (const [name, slider] of SLIDERS) {
    slider.min = Math.min(slider.min, defaults[name]);
    slider.max = Math.max(slider.max, defaults[name]);
    slider.value = moved[name] ?? defaults[name];
  }
  const { speaking_rate: times, pitch: shift } = sliderValues();
  const semitones = `${shift > 0 ? "+" : ""}${shift} semitone${Math.abs(shift) === 1 ? "" : "s"}`;
  label(rate, `${times.toFixed(2)}×`);
  label(pitch, pitch.disabled ? "fixed" : semitones);
  reset.hidden = Object.values(moved).every((value) => value === undefined);
}

function move(name, value) {
  moved[name] = value;
  keep(name, value ?? null);
  show();
}

export function setDefaults(options) {
  defaults = options;
  show();
}

export function allowPitch(allowed) {
  pitch.disabled = !allowed;
  show();
}

for (const [name, slider] of SLIDERS) slider.addEventListener("input", () => move(name, Number(slider.value)));
reset.addEventListener("click", () => {
  for (const [name] of SLIDERS) move(name, undefined);
  rate.focus(); // the button is now hidden
  rate.form.dispatchEvent(new Event("input"));
});
show();
