// The panel of the latest speech.
import { control } from "./controls.js";
import { offerDownloads, withdrawDownloads } from "./downloads.js";
import { byId, element } from "./elements.js";
import { addWords, showText } from "./reading.js";
import { forVisitors } from "./wording.js";

const [panel, title, warnings] = ["result", "result-title", "warnings"].map(byId);
let shown = null;

export function openResult(request, voice, player) {
  shown = { request, voice, player, words: [] };
  title.textContent = `Spoken by ${voice.label}`;
  panel.hidden = false;
  warnings.replaceChildren();
  withdrawDownloads();
  showText(request.text);
  byId("words").lang = voice.language.replaceAll("_", "-");
  control(player);
  if (player.started && document.activeElement !== byId("text")) panel.scrollIntoView({ block: "nearest" });
}

// Each part repeats the warnings of those before it.
export function addToResult(part) {
  addWords(part.words);
  shown.words.push(...part.words.map(({ text }) => text));
  const added = part.warnings.slice(warnings.childElementCount);
  warnings.append(...added.map((warning) => element("p", { className: "caution" }, forVisitors(warning))));
}

export function closeResult(whole) {
  if (!whole) title.append(" (unfinished)");
  offerDownloads(shown, whole);
}

// `request` is what Speak would send now.
export function markIfOld(request) {
  byId("old").hidden = !shown || JSON.stringify(request) === JSON.stringify(shown.request);
}
