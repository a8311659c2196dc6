// The server's messages are for programmers too. A visitor has no flags or fields to set, and needs other words.
import { languageName } from "./languages.js";
import { inWords } from "./lengths.js";

const BY_CODE = new Map(Object.entries({
  clone_not_found: "The server no longer has that clone. Record or choose its clip again.",
  host_not_allowed: "The server does not answer at this address. Ask whoever runs it for the right one.",
  invalid_api_key: "This server needs its API key. Enter it at the top of the page.",
  rate_limit_exceeded: "The server is busy. Try again in a moment.",
  request_too_large: "That is too large for the server. Give a shorter clip or text.",
  uploads_off: "This server does not clone voices.",
}));
const NAMES_A_SETTING = /(?:^|\s)--[a-z]|\b[a-z]+_[a-z_]+=|`pip /;

// The first sentence says what happened, and may quote the visitor's text. Later ones give advice.
export function forVisitors(message, code) {
  const [first, ...advice] = (BY_CODE.get(code) ?? message).split(/(?<=\.) /);
  return [first, ...advice.filter((sentence) => !NAMES_A_SETTING.test(sentence))]
    .join(" ")
    .replace(/\bthe language ([a-z]{2,3}(?:[-_]\w+)*)\b/g, (_, tag) => languageName(tag))
    .replace(/(?<![\d.,])(\d[\d,]+(?:\.\d+)?) s\b/g, (_, seconds) => inWords(Number(seconds.replaceAll(",", ""))));
}
