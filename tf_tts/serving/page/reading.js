// The text as it was typed, with a mark on the word that is being said.
import { Alignment } from "./alignment.js";
import { byId, element } from "./elements.js";

const [box, follow] = ["words", "follow"].map(byId);
const SCROLLING_MS = 700; // after the reader's last scroll, in which they may still be at it
let alignment, words, marked;
let placed = 0; // characters before the box's last text node
let ownScroll = 0;
let scrolledAt = -Infinity;

function inView(span) {
  const top = span.offsetTop - box.scrollTop;
  return top > -span.offsetHeight && top + Math.min(span.offsetHeight, box.clientHeight / 2) <= box.clientHeight + 1;
}

function scrollTo(top) {
  box.scrollTop = top;
  ownScroll = box.scrollTop;
}

function offerToFollow() {
  follow.hidden = !marked || inView(marked);
}

export function showText(text) {
  [alignment, words, marked, placed] = [new Alignment(text), [], null, 0];
  box.replaceChildren(text);
  scrollTo(0);
  offerToFollow();
}

export function addWords(spoken) {
  spoken.forEach(({ text, start }, index) => {
    const place = alignment.place(text, spoken[index + 1]?.text);
    if (!place) return;
    const node = box.lastChild.splitText(place.start - placed);
    node.splitText(place.end - place.start);
    const span = element("span", {}, node.data);
    node.replaceWith(span);
    placed = place.end;
    words.push({ start, span });
  });
}

export function revealMark() {
  if (marked && !inView(marked)) scrollTo(marked.offsetTop - box.clientHeight / 4);
  offerToFollow();
}

// The box follows the mark only while the reader keeps that in view.
export function markWordAt(seconds) {
  const span = words.findLast(({ start }) => start <= seconds)?.span ?? null;
  if (span === marked) return;
  const following = (!marked || inView(marked)) && performance.now() - scrolledAt > SCROLLING_MS;
  marked?.removeAttribute("aria-current");
  marked = span;
  marked?.setAttribute("aria-current", "true");
  if (following) revealMark();
  else offerToFollow();
}

export function onWordClick(goTo) {
  box.addEventListener("click", ({ target }) => {
    const word = words.find(({ span }) => span === target);
    if (word && getSelection().type !== "Range") goTo(word.start + 0.001);
  });
}

box.addEventListener("scroll", () => {
  if (box.scrollTop !== ownScroll) scrolledAt = performance.now();
  offerToFollow();
});
follow.addEventListener("click", () => {
  scrolledAt = -Infinity;
  revealMark();
  box.focus({ preventScroll: true }); // the button is now hidden
});
