// Getting a clip to clone, from the microphone or a file, once its speaker's consent is confirmed.
import { byId } from "./elements.js";
import { clearError, report, showError } from "./notices.js";

const [consent, record, file] = ["consent", "record", "file"].map(byId);
const RECORDED_SECONDS = 20;
let recorder = null;

async function startRecording() {
  if (!navigator.mediaDevices) throw new Error("A browser records only on localhost or over HTTPS. Choose a file.");
  // These filters are for calls, and change a voice.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error("The microphone cannot be used. Allow it in the browser, or choose a file.");
  });
  const started = Date.now();
  const tick = () => {
    const left = RECORDED_SECONDS - Math.round((Date.now() - started) / 1000);
    record.textContent = `Finish (${left} s)`;
    if (left <= 0) recorder.stop();
  };
  recorder = new MediaRecorder(stream);
  const clock = setInterval(tick, 1000);
  tick();
  report("Recording. Talk, or read something aloud.");
  try {
    return await new Promise((resolve) => {
      recorder.addEventListener("dataavailable", (event) => resolve(event.data));
      recorder.start();
    });
  } finally {
    clearInterval(clock);
    for (const track of stream.getTracks()) track.stop();
    recorder = null;
    record.textContent = "Record";
  }
}

// `silence` is called before a recording, so that the microphone does not hear the page.
export function onClip(use, silence) {
  let asked = false; // from a press of the button until its recording ends
  const allow = () => {
    record.disabled = file.disabled = !consent.checked;
    if (!consent.checked) recorder?.stop();
  };
  consent.addEventListener("change", allow);
  allow();
  record.addEventListener("click", async () => {
    if (asked) return recorder?.stop();
    asked = true;
    silence();
    clearError();
    const clip = await startRecording().catch(showError);
    asked = false;
    report("");
    if (clip && consent.checked) use(clip);
  });
  file.addEventListener("change", () => {
    const [clip] = file.files;
    file.value = ""; // or choosing the same file again would do nothing
    if (clip) use(clip);
  });
}
