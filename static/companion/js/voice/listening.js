// From the Talk button to a message: gathers transcribed segments until the resident has finished.

import { newId } from "../outbox.js";
import { elapsed } from "../stopwatch.js";
import { asWav, openMicrophone } from "./microphone.js";
import { Segments } from "./segments.js";
import { transcribe, untilHearing } from "./server.js";

const NOTHING_SAID_S = 15;
// Well inside the limit on a message.
const LONG_MESSAGE = 1500;
// Times that one segment may bring the server down before it is given up.
const TRIES = 3;
const NOT_HEARD = "I did not catch that. If you need someone, press Help.";

export class Listening {
  waitSeconds = 4;
  /** Keeps the microphone open from one message to the next. */
  handsFree = false;
  #listener;
  #segments = new Segments((frames) => this.#transcribe(frames));
  #overClara = new Segments((frames) => this.#listenForCall(frames));
  #close = null;
  #opening = false;
  #claraSpeaks = false;
  #words = [];
  #firstSaidAt;
  #waiting = 0;
  #recovery = null;
  #inOrder = Promise.resolve();

  /**
   * `listener` has circleId(), claraSaid(), say(text, {id, saidAt}), keep(text), tell(message),
   * onChange(), onTrouble() and onFailure(state).
   */
  constructor(listener) {
    this.#listener = listener;
  }

  get open() {
    return this.#close !== null;
  }

  /** Whether the server is failing to take speech. The microphone stays shut until it can again. */
  get failing() {
    return this.#recovery !== null;
  }

  /** What has been heard and not yet sent, or null when nothing is under way. */
  get heard() {
    return this.#words.length || this.#waiting ? this.#words.join(" ") : null;
  }

  async start() {
    if (this.open || this.#opening || this.failing) return;
    this.#opening = true;
    try {
      this.#close = await openMicrophone({ onFrame: (frame) => this.#hear(frame), onLost: () => this.#fail("missing") });
      this.#segments.silence = 0;
      this.#listener.onChange();
    } catch (error) {
      this.#fail(error.name === "NotAllowedError" ? "refused" : "missing");
    } finally {
      this.#opening = false;
    }
  }

  stop() {
    this.#close?.();
    this.#close = null;
    this.#segments.flush();
    this.#overClara.flush();
    this.#settle();
  }

  send() {
    const text = this.#words.splice(0).join(" ");
    if (text) this.#listener.say(text, { saidAt: this.#firstSaidAt });
    this.#listener.onChange();
  }

  /** While Clara speaks the microphone may hear her, so it listens for nothing but a call for help. */
  setClaraSpeaking(speaking) {
    (speaking ? this.#segments : this.#overClara).flush();
    this.#claraSpeaks = speaking;
  }

  #fail(state) {
    this.stop();
    this.#listener.onFailure(state);
  }

  #hear(frame) {
    if (this.#claraSpeaks) return this.#overClara.add(frame);
    this.#segments.add(frame);
    const { silence, inSpeech } = this.#segments;
    if (this.#waiting || inSpeech) return;
    if (this.#words.length && silence >= this.waitSeconds) {
      if (this.handsFree) this.send();
      else this.stop();
    } else if (!this.handsFree && silence >= NOTHING_SAID_S + this.waitSeconds) {
      this.stop();
      this.#listener.tell(NOT_HEARD);
    }
  }

  #segmentOf(frames) {
    return { wav: asWav(frames), id: newId(), circle: this.#listener.circleId(), saidAt: elapsed() };
  }

  // The server takes Clara's own words out, and gives back text only if a plain call is left.
  async #listenForCall(frames) {
    const segment = { ...this.#segmentOf(frames), claraSaid: this.#listener.claraSaid() };
    const { text, delayed } = await this.#upload(segment);
    if (text) this.#raise(text, { id: segment.id, saidAt: delayed ? segment.saidAt : undefined });
  }

  #transcribe(frames) {
    const segment = this.#segmentOf(frames);
    const sent = this.#upload(segment);
    this.#waiting += 1;
    this.#listener.onChange();
    this.#inOrder = this.#inOrder.then(async () => {
      const { text, stored, message, delayed } = await sent;
      this.#waiting -= 1;
      // The resident's own wait is not a delay, so only speech that was held up is dated.
      const saidAt = delayed ? segment.saidAt : undefined;
      if (message) this.#listener.tell(message);
      else if (stored) this.#raise(text, { id: segment.id, saidAt });
      else if (text && this.#words.push(text) === 1) this.#firstSaidAt = saidAt;
      this.#settle();
    });
  }

  // The segment may be a call for help, so it is held, in memory only, for as long as the server is away.
  async #upload(segment) {
    for (let attempt = 0; attempt < TRIES; attempt += 1) {
      const answer = await transcribe(segment, attempt ? elapsed() - segment.saidAt : 0);
      if (answer) return { ...answer, delayed: attempt > 0 };
      await this.#recover();
    }
    return { message: NOT_HEARD };
  }

  #recover() {
    if (!this.failing) {
      this.#recovery = untilHearing().then(() => {
        this.#recovery = null;
        this.#listener.onTrouble();
      });
      this.stop();
      this.#listener.onTrouble();
    }
    return this.#recovery;
  }

  // The server has acted on this segment already. Earlier words, sent now, would be taken as the answer to its script.
  #raise(text, speech) {
    if (this.#words.length) this.#listener.keep(this.#words.splice(0).join(" "));
    this.#listener.say(text, speech);
    if (!this.handsFree) this.stop();
  }

  #settle() {
    if ((!this.open && !this.#waiting) || this.#words.join(" ").length > LONG_MESSAGE) this.send();
    this.#listener.onChange();
  }
}
