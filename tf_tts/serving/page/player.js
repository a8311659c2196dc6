// Plays speech while it is still arriving. Web Audio joins the parts to the sample in every browser; <audio> cannot.
const LEAD_SECONDS = 0.05; // for the first part to reach the audio thread
const AHEAD_SECONDS = 30; // that are queued, so that a busy or hidden page leaves no gap
const contexts = new Map();
let current = null;

// At the speech's own rate, so that the browser resamples the whole and not each part.
function contextFor(sampleRate) {
  if (!contexts.has(sampleRate)) contexts.set(sampleRate, new AudioContext({ sampleRate }));
  return contexts.get(sampleRate);
}

export const pauseAll = () => current?.pause();

// Only one plays at a time. It fires "change" when it starts, stops, moves or grows.
export class Player extends EventTarget {
  parts = []; // each with its `start`, and its 16-bit `samples`
  complete = false;
  #length = 0; // this and all other private positions are in samples
  #queue = []; // each with its `source`, its `start` and `end` in the speech, and `at` on the context's clock
  #next = 0; // the first that is not queued

  // Safari allows sound only from a click, when the rate can only be guessed. The first part corrects it.
  constructor(rate = 22050) {
    super();
    this.rate = rate;
  }

  get #context() {
    return contextFor(this.rate);
  }

  // Whether it plays, or will as soon as it can.
  get started() {
    return current === this;
  }

  // A browser may hold the sound back until the next click.
  get playing() {
    return this.started && this.#context.state === "running";
  }

  get duration() {
    return this.#length / this.rate;
  }

  get time() {
    return this.#position / this.rate;
  }

  get ended() {
    return this.complete && !this.#queue.length && this.#next >= this.#length;
  }

  get #position() {
    if (!this.#queue.length) return this.#next;
    // Not corrected by outputLatency: with that read here, Firefox's tab sometimes froze as the sound started.
    const now = Math.round(this.#context.currentTime * this.rate);
    const { start, end, at } = this.#queue.findLast((each) => each.at <= now) ?? this.#queue[0];
    return Math.min(end, start + Math.max(0, now - at));
  }

  append(samples, rate) {
    if (rate !== this.rate) {
      if (this.started) {
        this.#context.suspend();
        contextFor(rate).resume();
      }
      this.rate = rate;
    }
    this.parts.push({ start: this.#length, samples });
    this.#length += samples.length;
    this.#update();
  }

  // No more will be appended.
  finish() {
    this.complete = true;
    this.#update();
  }

  play() {
    if (!this.started) pauseAll();
    current = this;
    if (navigator.audioSession) navigator.audioSession.type = "playback"; // or an iPhone's silent switch mutes it
    this.#context.resume();
    if (this.ended) this.#next = 0;
    this.#update();
  }

  pause() {
    if (!this.started) return;
    this.#moveTo(this.#position);
    current = null;
    this.#context.suspend();
    if (navigator.audioSession) navigator.audioSession.type = "auto"; // "playback" bars the microphone
    this.#update();
  }

  seek(seconds) {
    this.#moveTo(Math.min(this.#length, Math.max(0, Math.round(seconds * this.rate))));
    this.#update();
  }

  #moveTo(position) {
    for (const { source } of this.#queue.splice(0)) {
      source.onended = null;
      source.stop();
    }
    this.#next = position;
  }

  #update() {
    if (this.started && this.ended) return this.pause();
    while (this.started && this.#next < this.#length && this.#needsMore()) this.#queueNext();
    this.dispatchEvent(new Event("change"));
  }

  // The queue is refilled when a part ends, so the one that is playing does not count.
  #needsMore() {
    return !this.#queue.length || this.#next - this.#queue[0].end < AHEAD_SECONDS * this.rate;
  }

  #queueNext() {
    const [context, start, last] = [this.#context, this.#next, this.#queue.at(-1)];
    const part = this.parts.findLast((each) => each.start <= start);
    const samples = part.samples.subarray(start - part.start);
    const buffer = context.createBuffer(1, samples.length, this.rate);
    const channel = buffer.getChannelData(0);
    for (let index = 0; index < samples.length; index++) channel[index] = samples[index] / 32768;
    const [now, joint] = [context.currentTime * this.rate, last ? last.at + last.end - last.start : 0];
    const at = joint > now ? joint : Math.ceil(now + LEAD_SECONDS * this.rate);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = () => {
      this.#queue = this.#queue.filter((each) => each.source !== source);
      this.#update();
    };
    source.connect(context.destination);
    source.start(at / this.rate);
    this.#next += samples.length;
    this.#queue.push({ source, start, end: this.#next, at });
  }
}
