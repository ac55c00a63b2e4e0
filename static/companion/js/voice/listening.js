// From the Talk button to a message: gathers transcribed segments until the resident has finished.

import { newId } from "../outbox.js";
import { asWav, openMicrophone } from "./microphone.js";
import { Segments } from "./segments.js";
import { post } from "./server.js";

const NOTHING_SAID_S = 15;
// Well inside the limit on a message.
const LONG_MESSAGE = 1500;
const TRIES = 3;
const NOT_HEARD = "I did not catch that. If you need someone, press Help or your call bell.";

export class Listening {
  waitSeconds = 4;
  /** Keeps the microphone open from one message to the next. */
  handsFree = false;
  #listener;
  #segments = new Segments((frames) => this.#transcribe(frames));
  #close = null;
  #opening = false;
  #deaf = false;
  #words = [];
  #waiting = 0;
  #inOrder = Promise.resolve();

  /** `listener` has circleId(), say(text, id), keep(text), tell(message), onChange() and onFailure(state). */
  constructor(listener) {
    this.#listener = listener;
  }

  get open() {
    return this.#close !== null;
  }

  /** What has been heard and not yet sent, or null when nothing is under way. */
  get heard() {
    return this.#words.length || this.#waiting ? this.#words.join(" ") : null;
  }

  async start() {
    if (this.open || this.#opening) return;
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
    this.#settle();
  }

  /** While Clara speaks, so that she does not hear herself. What came before is kept. */
  deafen(deaf) {
    if (deaf) this.#segments.flush();
    this.#deaf = deaf;
  }

  #fail(state) {
    this.stop();
    this.#listener.onFailure(state);
  }

  #hear(frame) {
    if (this.#deaf) return;
    this.#segments.add(frame);
    const { silence, inSpeech } = this.#segments;
    if (this.#waiting || inSpeech) return;
    if (this.#words.length && silence >= this.waitSeconds) {
      if (this.handsFree) this.#send();
      else this.stop();
    } else if (!this.handsFree && silence >= NOTHING_SAID_S + this.waitSeconds) {
      this.stop();
      this.#listener.tell(NOT_HEARD);
    }
  }

  #transcribe(frames) {
    const id = newId();
    const sent = this.#upload(asWav(frames), id);
    this.#waiting += 1;
    this.#listener.onChange();
    this.#inOrder = this.#inOrder.then(async () => {
      const { text, stored, message } = await sent;
      this.#waiting -= 1;
      if (message) this.#listener.tell(message);
      else if (stored) this.#raise(text, id);
      else if (text) this.#words.push(text);
      this.#settle();
    });
  }

  async #upload(wav, id) {
    const circle = this.#listener.circleId();
    for (let attempt = 1; attempt <= TRIES; attempt += 1) {
      try {
        const response = await post(`/voice/hear/?id=${id}${circle ? `&circle=${circle}` : ""}`, wav, wav.type);
        if (response.status < 500 && response.status !== 429) return await response.json();
      } catch {
        // The same id makes another try safe.
      }
      await new Promise((resolve) => setTimeout(resolve, 1000 * attempt));
    }
    return { message: NOT_HEARD };
  }

  // The server has acted on this segment already. Earlier words, sent now, would be taken as the answer to its script.
  #raise(text, id) {
    if (this.#words.length) this.#listener.keep(this.#words.splice(0).join(" "));
    this.#listener.say(text, id);
    if (!this.handsFree) this.stop();
  }

  #settle() {
    if ((!this.open && !this.#waiting) || this.#words.join(" ").length > LONG_MESSAGE) this.#send();
    this.#listener.onChange();
  }

  #send() {
    const text = this.#words.splice(0).join(" ");
    if (text) this.#listener.say(text);
    this.#listener.onChange();
  }
}
