// The voices, by language, in the menu and as buttons; and which of them is chosen.
import { byId, element } from "./elements.js";
import { languageName } from "./languages.js";
import { allowPitch } from "./sliders.js";
import { isString, keep, keepInTab, recall } from "./storage.js";

const [menu, samples] = ["voice", "samples"].map(byId);
const isChoice = (value) => isString(value?.id) && isString(value.label);
let served = [];
let clones = recall("clones", (list) => Array.isArray(list) && list.every(isChoice)) ?? [];
let wanted = recall("voice", isChoice); // it is chosen again if the server gets it back
let voices = [];

// One for each speaker.
function entriesOf(voice) {
  const group = languageName(voice.language).replace(/^a/, "A");
  return (voice.speakers.length ? voice.speakers : [null]).map((speaker) => {
    const [id, label] = speaker === null ? [voice.name, voice.name] : [`${voice.name}/${speaker}`, `${voice.name}: ${speaker}`];
    return { ...voice, speaker, id, label, group };
  });
}

function cloneEntry({ id, label }) {
  const description = "Cloned from your clip.";
  return { id, label, name: id, speaker: null, description, language: "en", takes_pitch: true, isClone: true, group: "Your clones" };
}

function sampleGroup(name, members) {
  const buttons = members.map(({ id, label, description }) =>
    element("button", { type: "button", className: "plain", value: id, title: description, ariaLabel: `Hear ${label}` }, label));
  return element("div", { role: "group", ariaLabel: name }, element("h3", {}, name), element("div", { className: "row" }, ...buttons));
}

function showChoice() {
  const voice = chosenVoice();
  if (!voice) return;
  menu.value = voice.id;
  const gone = wanted && wanted.id !== voice.id ? `The server does not have ${wanted.label} now, so ${voice.label} is chosen. ` : "";
  byId("about").textContent = `${gone}${voice.description} Speaks ${languageName(voice.language)}.`;
  for (const button of samples.querySelectorAll("button")) button.ariaCurrent = button.value === voice.id ? "true" : null;
  allowPitch(voice.takes_pitch);
}

function showVoices() {
  const latest = [...served.flatMap(entriesOf), ...clones.map(cloneEntry)];
  if (JSON.stringify(latest) === JSON.stringify(voices)) return; // or an open menu would close
  voices = latest;
  const groups = [...new Set(voices.map(({ group }) => group))].map((name) => [name, voices.filter(({ group }) => group === name)]);
  menu.replaceChildren(...groups.map(([name, members]) =>
    element("optgroup", { label: name }, ...members.map(({ id, label }) => new Option(label, id)))));
  samples.replaceChildren(...groups.map(([name, members]) => sampleGroup(name, members)));
  byId("voices").hidden = false;
  showChoice();
}

function choose(id) {
  const { label, isClone } = voices.find((voice) => voice.id === id);
  wanted = { id, label };
  (isClone ? keepInTab : keep)("voice", wanted); // whoever has a clone's name can use it
  showChoice();
}

function setClones(list) {
  clones = list;
  keepInTab("clones", clones);
  showVoices();
}

// None until the server has listed its voices.
export const chosenVoice = () => voices.find(({ id }) => id === wanted?.id) ?? voices[0];

export function setVoices(list) {
  served = list;
  showVoices();
}

export function addClone(id, source) {
  let label = `Clone: ${source}`;
  for (let number = 2; clones.some((clone) => clone.label === label); number++) label = `Clone: ${source} (${number})`;
  setClones([...clones, { id, label }]);
  choose(id);
}

export function removeClone(id) {
  setClones(clones.filter((clone) => clone.id !== id));
}

export function onSample(play) {
  samples.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    choose(target.value);
    play();
  });
}

for (const name of ["input", "change"]) menu.addEventListener(name, () => choose(menu.value));
