// The player's button, position and time, and the mark that keeps up with them.
import { byId, setText } from "./elements.js";
import { asClock, inWords } from "./lengths.js";
import { markWordAt, onWordClick, revealMark } from "./reading.js";

const [button, position, time] = ["play", "position", "time"].map(byId);
const TICK_MS = 40;
const KEY_SECONDS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };
let player, timer;

function show() {
  setText(button, player.playing ? "Pause" : "Play");
  setText(time, `${asClock(player.time)} / ${asClock(player.duration)}${player.complete ? "" : "…"}`);
  position.max = player.duration;
  position.value = player.time;
  position.setAttribute("aria-valuetext", `${inWords(player.time)} of ${inWords(player.duration)}`);
  markWordAt(player.ended ? -1 : player.time);
  clearTimeout(timer);
  if (player.started) timer = setTimeout(show, TICK_MS);
}

function seek(seconds) {
  player.seek(seconds);
  revealMark();
}

export function control(newPlayer) {
  player?.removeEventListener("change", show);
  player = newPlayer;
  player.addEventListener("change", show);
  show();
}

button.addEventListener("click", () => (player.playing ? player.pause() : player.play()));
position.addEventListener("input", () => seek(Number(position.value)));
position.addEventListener("keydown", (event) => {
  if (!(event.key in KEY_SECONDS) || event.altKey) return;
  event.preventDefault();
  seek(player.time + KEY_SECONDS[event.key]);
});
onWordClick((seconds) => {
  const { ended } = player;
  seek(seconds);
  if (ended) player.play();
});
