import { onClip } from "./clip.js";

const byId = (id) => document.getElementById(id);
const [text, voiceMenu, rate, pitch, key, audio, wordList] =
  ["text", "voice", "rate", "pitch", "key", "audio", "words"].map(byId);
let choices = [];
let words = [];
let marked = null;
let underWay = null;

function report(message, failed = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("failed", failed);
}

async function call(path, options = {}) {
  const headers = { "Content-Type": options.body instanceof Blob ? "application/octet-stream" : "application/json" };
  // A header holds bytes, so the key goes as UTF-8.
  if (key.value) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key.value))}`;
  const response = await fetch(path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Start it, and try again.");
  });
  if (response.status === 401) {
    byId("key-row").hidden = false;
    key.focus();
    throw new Error(key.value ? "That is not this server's API key." : "Enter this server's API key.");
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error?.message ?? `The server answered ${response.status}.`);
  return reply;
}

async function listVoices() {
  const { voices, takes_clips } = await call("api/voices");
  byId("cloning").hidden = !takes_clips;
  choices = voices.flatMap((voice) => (voice.speakers.length ? voice.speakers : [null]).map((speaker) => ({ voice, speaker })));
  voiceMenu.replaceChildren(...choices.map(({ voice, speaker }) => new Option(speaker ? `${voice.name}: ${speaker}` : voice.name)));
  report("");
  showControls();
}

function showControls() {
  const voice = choices[voiceMenu.selectedIndex]?.voice;
  byId("about").textContent = voice ? `${voice.description} Language: ${voice.language}.` : "";
  pitch.disabled = voice?.takes_pitch === false;
  byId("rate-value").textContent = `${Number(rate.value).toFixed(2)}×`;
  byId("pitch-value").textContent = pitch.disabled ? "fixed" : `${pitch.value > 0 ? "+" : ""}${pitch.value} semitones`;
}

async function clone(clip) {
  report("Listening to the clip…");
  const { voice: name } = await call("api/clones", { method: "POST", body: clip });
  choices.push({ voice: { name, description: "Cloned from your clip.", language: "en-US" }, speaker: null });
  voiceMenu.add(new Option(`Clone: ${clip.name ?? "your recording"}`, "", false, true));
  showControls();
  if (!text.value.trim()) text.value = "This is synthetic speech. Does it sound like the person in the clip?";
  await speak();
}

async function speak() {
  if (!choices.length) await listVoices();
  if (!text.value.trim()) {
    text.focus();
    throw new Error("Type some text first.");
  }
  underWay?.abort();
  underWay = new AbortController();
  audio.pause();
  report("Speaking…");
  const { voice, speaker } = choices[voiceMenu.selectedIndex];
  const controls = { speaking_rate: Number(rate.value), pitch: pitch.disabled ? 0 : Number(pitch.value) };
  const body = JSON.stringify({ text: text.value, voice: voice.name, speaker, format: "mp3", ...controls });
  const reply = await call("api/speech", { method: "POST", body, signal: underWay.signal });
  if (!reply.audio) return; // a newer request cut it short
  show(reply);
  report([`${reply.seconds.toFixed(1)} seconds.`, ...reply.warnings].join(" "));
  await audio.play().catch(() => {}); // a phone may want the play button pressed
}

function show(reply) {
  const bytes = Uint8Array.from(atob(reply.audio), (character) => character.charCodeAt(0));
  URL.revokeObjectURL(audio.src);
  audio.src = byId("download").href = URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
  words = reply.words.map((word) => {
    const element = document.createElement("span");
    element.textContent = word.text;
    element.addEventListener("click", () => { audio.currentTime = word.start + 0.001; });
    return { ...word, element };
  });
  wordList.replaceChildren(...words.flatMap(({ element }) => [element, " "]));
  byId("result").hidden = false;
  byId("result").scrollIntoView({ block: "nearest" });
}

function markWord() {
  const current = audio.ended ? null : words.findLast((word) => word.start <= audio.currentTime)?.element;
  if (current === marked) return;
  marked?.removeAttribute("aria-current");
  marked = current;
  if (!current) return;
  current.setAttribute("aria-current", "true");
  const below = current.offsetTop - wordList.scrollTop;
  if (below < 0 || below + current.offsetHeight > wordList.clientHeight) wordList.scrollTop = current.offsetTop;
}

// The timeupdate event comes too seldom for short words.
function follow() {
  markWord();
  if (!audio.paused) requestAnimationFrame(follow);
}

const reporting = (work) => () => work().catch((error) => error.name === "AbortError" || report(error.message, true));

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting(speak)();
});
byId("form").addEventListener("input", showControls);
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
key.addEventListener("change", reporting(listVoices));
onClip(clone, report, reporting);
audio.addEventListener("play", follow);
for (const name of ["timeupdate", "ended"]) audio.addEventListener(name, markWord);
showControls();
reporting(listVoices)();
