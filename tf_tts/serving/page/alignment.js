// Finds each spoken word in the text as typed. The server may have read that as plain text, Markdown, HTML, SSML or
// subtitles, so a word may lack marks, tags and entities, and some words are not in the text at all.
const ENTITY = /&#?\w{1,32};/y;
const MARKUP = new RegExp([
  /<!--[^]*?-->/,
  /<[/?]?[a-z][\w:-]*(?:\s[^<>]*)?\/?>/, // a tag
  /(?<=\])(?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\]\n]*\])/, // where a link leads
  /(?<=^ *(?:```|~~~))\w+$/, // a code block's language
  /^(?:\d+\n)?[\d:.,]+ --> .*/, // a subtitle's number and times
].map(({ source }) => source).join("|"), "gim");
const NEAR = 200; // letters that may be passed over on the evidence of one word

const lettersOf = (text) => text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ").replace(/[^\p{L}\p{N}]/gu, "");

// The pattern lets no tag through to the parser.
const decoded = (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent;

function entityAt(text, index) {
  ENTITY.lastIndex = index;
  return ENTITY.exec(text)?.[0];
}

// A text's letters and digits alone, and where each of them is.
class Letters {
  #all = "";
  #places = [];

  constructor(text, decodes) {
    for (let start = 0, end; start < text.length; start = end) {
      const entity = decodes && entityAt(text, start);
      const sign = entity || String.fromCodePoint(text.codePointAt(start));
      const letters = lettersOf(entity ? decoded(entity) : sign);
      end = start + sign.length;
      this.#all += letters;
      while (this.#places.length < this.#all.length) this.#places.push({ start, end });
    }
  }

  #indexAt(offset) {
    const index = this.#places.findIndex(({ start }) => start >= offset);
    return index < 0 ? this.#places.length : index;
  }

  // The offset of the next letter.
  after(offset) {
    return this.#places[this.#indexAt(offset)]?.start;
  }

  // The first match that comes next or starts a word, with the number of letters that were `passed` to reach it.
  find(letters, offset, following = "") {
    const from = this.#indexAt(offset);
    let index = this.#all.indexOf(letters + following, from);
    while (index > from && this.#places[index - 1].end >= this.#places[index].start) {
      index = this.#all.indexOf(letters + following, index + 1);
    }
    if (index < 0) return null;
    return { start: this.#places[index].start, end: this.#places[index + letters.length - 1].end, passed: index - from };
  }
}

export class Alignment {
  #text;
  #unmarked; // with spaces in place of its markup
  #readings;
  #offset = 0;
  #missed = 0; // words in a row

  constructor(text) {
    this.#text = text;
    this.#unmarked = text.replace(MARKUP, (markup) => " ".repeat(markup.length));
    this.#readings = [new Letters(this.#unmarked, true), new Letters(text, false)];
  }

  // Takes the words in order, each with the `next` if that is known. Gives its `start` and `end`, or null.
  place(word, next = "") {
    const found = this.#asTyped(word) ?? (lettersOf(word) ? this.#byLetters(word, lettersOf(next)) : this.#sign(word));
    this.#missed = found ? 0 : this.#missed + 1;
    if (found) this.#offset = found.end;
    return found;
  }

  #asTyped(word) {
    const start = this.#offset + this.#text.slice(this.#offset).search(/\S|$/);
    const isThere = word && this.#text.startsWith(word, start) && !(word === "&" && entityAt(this.#text, start));
    return isThere ? { start, end: start + word.length } : null;
  }

  // One with no letters, such as "&", must come before the next letter.
  #sign(word) {
    const gap = this.#unmarked.slice(this.#offset, this.#readings[0].after(this.#offset));
    const sign = [...gap.matchAll(/&#?\w{1,32};|\S/gu)].find(([each]) => word.startsWith(each[1] ? decoded(each) : each));
    return sign ? { start: this.#offset + sign.index, end: this.#offset + sign.index + sign[0].length } : null;
  }

  #byLetters(word, next) {
    const find = (letters, following) => this.#readings.map((each) => each.find(letters, this.#offset, following)).filter(Boolean);
    const comesNext = ({ passed }) => passed === 0;
    const alone = find(lettersOf(word));
    if (alone.some(comesNext)) return this.#withMarks(word, alone.find(comesNext));
    if (next && find(next).some(comesNext)) return null; // the server added this word
    const near = alone.find(({ passed }) => passed <= NEAR * (1 + this.#missed) ** 2);
    const found = (next ? find(lettersOf(word), next)[0] : null) ?? near;
    return found ? this.#withMarks(word, found) : null;
  }

  // Takes in the word's own punctuation, as far as the text has it there.
  #withMarks(word, { start, end }) {
    const [opening, closing] = [/^[^\p{L}\p{N}]*/u, /[^\p{L}\p{N}]*$/u].map((marks) => [...word.match(marks)[0]]);
    while (opening.length && start > this.#offset && this.#text.endsWith(opening.at(-1), start)) start -= opening.pop().length;
    while (closing.length && this.#text.startsWith(closing[0], end)) end += closing.shift().length;
    return { start, end };
  }
}
