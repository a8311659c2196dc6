// WAV files of one channel and 16 bits: the server's stream in, and a download out.
const HEADER_BYTES = 44;
const COMMENT = "Synthetic speech, made by tf_tts.\0"; // as in every file that the toolkit writes; its length is even

export const samplesOf = (bytes, isFirstPart) => new Int16Array(bytes.buffer, isFirstPart ? HEADER_BYTES : 0);

const chunk = (name, ...content) => new Blob([name, Uint32Array.of(new Blob(content).size), ...content]);

export function wavFile(parts, rate) {
  const format = chunk("fmt ", Uint16Array.of(1, 1), Uint32Array.of(rate, 2 * rate), Uint16Array.of(2, 16));
  const file = chunk("RIFF", "WAVE", format, chunk("data", ...parts), chunk("LIST", "INFO", chunk("ICMT", COMMENT)));
  return new Blob([file], { type: "audio/wav" });
}
