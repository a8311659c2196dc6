// Saving the speech. The WAV is what was heard. A browser cannot encode MP3, so the server says the text again.
import { fetchSpeech } from "./api.js";
import { byId, element } from "./elements.js";
import { Job } from "./job.js";
import { wavFile } from "./wav.js";

const [row, wav, mp3] = ["downloads", "download", "download-mp3"].map(byId);
const [NAME_WORDS, NAME_CHARACTERS] = [6, 60];
const MP3_LABEL = mp3.textContent;
let offered, mp3Address;

export const encoding = new Job();

// "kore-once-upon-a-time"
function fileName(voice, words) {
  const all = `${voice} ${words.slice(0, NAME_WORDS).join(" ")}`.toLowerCase().replace(/['’]/g, "");
  return [...(all.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["speech"]).join("-")].slice(0, NAME_CHARACTERS).join("");
}

async function saveMp3(signal) {
  const { request, name, seconds } = offered;
  const parts = [];
  mp3.textContent = "Making the MP3…";
  try {
    for await (const part of fetchSpeech(request, "mp3", signal)) {
      parts.push(part.bytes);
      mp3.textContent = `Making the MP3… ${Math.round((100 * part.seconds) / seconds)}%`;
    }
  } finally {
    mp3.textContent = MP3_LABEL;
  }
  URL.revokeObjectURL(mp3Address);
  mp3Address = URL.createObjectURL(new Blob(parts, { type: "audio/mpeg" }));
  element("a", { href: mp3Address, download: `${name}.mp3` }).click();
}

export function withdrawDownloads() {
  row.hidden = true;
  URL.revokeObjectURL(wav.href);
}

export function offerDownloads({ request, voice, words, player }, whole) {
  offered = { request, name: fileName(voice.label, words), seconds: player.duration };
  wav.href = URL.createObjectURL(wavFile(player.parts.map(({ samples }) => samples), player.rate));
  wav.download = `${offered.name}${whole ? "" : "-unfinished"}.wav`;
  mp3.hidden = !whole;
  row.hidden = false;
}

mp3.addEventListener("click", () => encoding.running || encoding.run(saveMp3));
