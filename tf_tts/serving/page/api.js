// The server's routes. Every error has a message for the visitor, and may have a `code`.
import { currentKey, noteAnswer } from "./key.js";
import { forVisitors } from "./wording.js";

// A connection can die without closing. These are the longest waits for the next bytes.
const WAIT_SECONDS = { voices: 30, speech: 120, clones: 600 };
const GATEWAY_STATUSES = [502, 503, 504];

const failure = (message, code) => Object.assign(new Error(message), { code });
const noAnswer = () => failure("The server does not answer. Check that it is running, and try again.");
const cutOff = () => failure("The server's reply was cut off. Try again.");

async function refusal(response) {
  const { error } = (await response.json().catch(() => null)) ?? {};
  if (error?.message) return failure(forVisitors(error.message, error.code), error.code);
  if (response.status === 413) return failure(forVisitors("", "request_too_large"));
  return GATEWAY_STATUSES.includes(response.status) ? noAnswer() : failure(`The server answered with error ${response.status}.`);
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    throw cutOff();
  }
}

// Each line of the reply's JSON, as it arrives.
async function* call(route, body, signal) {
  const key = currentKey();
  const headers = { "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" };
  // A header holds bytes, so the key goes as UTF-8.
  if (key) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
  const connection = new AbortController();
  const close = () => connection.abort();
  const waitFor = (promise, fault) => {
    const timer = setTimeout(close, 1000 * WAIT_SECONDS[route]);
    return promise.catch(() => Promise.reject(fault())).finally(() => clearTimeout(timer));
  };
  signal?.throwIfAborted();
  signal?.addEventListener("abort", close);
  const options = { method: body ? "POST" : "GET", body, headers, cache: "no-store", signal: connection.signal };
  const response = await waitFor(fetch(`api/${route}`, options), noAnswer);
  if (response.ok || response.status === 401) noteAnswer(key, response.ok);
  if (!response.ok) throw await refusal(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", ended = false; !ended;) {
    const { value = "\n", done } = await waitFor(reader.read(), cutOff);
    const lines = value.split("\n");
    lines[0] = rest + lines[0];
    [rest, ended] = [lines.pop(), done];
    for (const line of lines.filter(Boolean)) {
      signal?.throwIfAborted();
      yield parsed(line);
    }
  }
}

async function only(replies) {
  for await (const reply of replies) return reply;
  throw cutOff();
}

export const fetchVoices = () => only(call("voices"));
export const sendClip = (clip, signal) => only(call("clones", clip, signal));

// The reply's parts, about one a sentence, each with its audio as `bytes`.
export async function* fetchSpeech(request, format, signal) {
  for await (const { audio, ...part } of call("speech", JSON.stringify({ ...request, format, stream: true }), signal)) {
    const binary = atob(audio);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    yield { ...part, bytes };
    if (part.done) return;
  }
  throw cutOff();
}
