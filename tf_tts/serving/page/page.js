// What the buttons do: speaking, samples, cloning and stopping.
import { fetchSpeech, fetchVoices, sendClip } from "./api.js";
import { onClip } from "./clip.js";
import { encoding } from "./downloads.js";
import { byId } from "./elements.js";
import { Job } from "./job.js";
import { onNewKey } from "./key.js";
import { sampleText } from "./languages.js";
import { inWords } from "./lengths.js";
import { clearError, report, showError } from "./notices.js";
import { pauseAll, Player } from "./player.js";
import { addToResult, closeResult, markIfOld, openResult } from "./result.js";
import { setDefaults, sliderValues } from "./sliders.js";
import { checkText, fillIfEmpty, setLimit, typedText } from "./text.js";
import { addClone, chosenVoice, onSample, removeClone, setVoices } from "./voices.js";
import { samplesOf } from "./wav.js";

const REFRESH_MS = 15_000;
const [speaking, sampling] = [new Job(), new Job()];

function requestFor(text) {
  const voice = chosenVoice();
  return { text, voice: voice?.name, speaker: voice?.speaker, ...sliderValues() };
}

const checkAge = () => markIfOld(requestFor(typedText()));

// The server may have been restarted with other voices, limits or defaults.
async function refresh() {
  const { voices, takes_clips, max_characters, defaults } = await fetchVoices();
  clearError("no_voices", "invalid_api_key");
  byId("cloning").hidden = !takes_clips;
  setVoices(voices);
  setLimit(max_characters);
  setDefaults(defaults);
  checkAge();
}

// The key's field tells of a wrong key itself.
const connect = () => refresh().catch(({ message, code }) => code === "invalid_api_key" || showError({ message, code: "no_voices" }));

// The visitor asked for nothing, so a failure can wait until they do.
const refreshQuietly = () => document.hidden || refresh().catch(() => {});

// Started at once, so that whatever is played or stopped next takes its place.
function startedPlayer() {
  const player = new Player(chosenVoice()?.sample_rate);
  player.play();
  return player;
}

// Gives each part once the player has it.
async function* played(request, player, signal) {
  try {
    for await (const part of fetchSpeech(request, "wav", signal)) {
      player.append(samplesOf(part.bytes, !player.parts.length), part.sample_rate);
      yield part;
    }
  } catch (error) {
    if (error.code === "clone_not_found") removeClone(request.voice);
    throw error;
  }
}

async function speak(signal) {
  sampling.cancel();
  pauseAll();
  checkText();
  report("Making the speech…");
  const [text, player] = [typedText(), startedPlayer()];
  let [opened, whole] = [false, false];
  try {
    await refresh();
    const [request, voice] = [requestFor(text), chosenVoice()];
    for await (const part of played(request, player, signal)) {
      if (!opened) openResult(request, voice, player);
      [opened, whole] = [true, part.done];
      addToResult(part);
      checkAge();
    }
  } finally {
    player.finish();
    if (opened) closeResult(whole);
  }
  report(`The speech is ready: ${inWords(Math.max(1, player.duration))}.`);
}

async function playSample(signal) {
  checkAge();
  const [voice, player] = [chosenVoice(), startedPlayer()];
  try {
    for await (const { done } of played(requestFor(sampleText(voice.language)), player, signal)) {
      if (done && !speaking.running) report(`This is ${voice.label}.`);
    }
  } catch (error) {
    refreshQuietly(); // the voice may be gone
    throw error;
  } finally {
    player.finish();
  }
}

async function clone(clip, signal) {
  report("Listening to the clip…");
  addClone((await sendClip(clip, signal)).voice, clip.name ?? "your recording");
  fillIfEmpty("This is synthetic speech. Does it sound like the person in the clip?");
  await speak(signal);
}

function stop() {
  if (speaking.running) report("Stopped.");
  for (const job of [speaking, sampling, encoding]) job.cancel();
  pauseAll();
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  speaking.run(speak);
});
byId("form").addEventListener("input", () => {
  clearError();
  checkAge();
});
byId("stop").addEventListener("click", stop);
addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && stop());
onSample(() => sampling.run(playSample));
onClip((clip) => speaking.run((signal) => clone(clip, signal)), stop);
onNewKey(connect);
addEventListener("focus", refreshQuietly);
document.addEventListener("visibilitychange", refreshQuietly);
byId("voice").addEventListener("focus", refreshQuietly);
setInterval(refreshQuietly, REFRESH_MS);
connect();
