// Cuts sound into segments at short pauses, so that each is screened while the resident is still finding words.
// Loudness only proposes a segment. The server decides whether it holds speech.

import { RATE } from "./microphone.js";

const LEAD_IN_S = 0.4;
const PAUSE_S = 0.9;
const SHORTEST_S = 0.12;
// Far inside the server's limit. A long stretch is cut at a breath if there is one.
const LONG_S = 12;
const BREATH_S = 0.2;
const LONGEST_S = 25;
const QUIETEST_VOICE = 0.008;
const ABOVE_THE_ROOM = 2.5;

export class Segments {
  /** Seconds since anything was heard. */
  silence = 0;
  #frames = [];
  #loud = 0;
  #room = 0;
  #onSegment;

  constructor(onSegment) {
    this.#onSegment = onSegment;
  }

  get inSpeech() {
    return this.#loud > 0;
  }

  add(frame) {
    const seconds = frame.length / RATE;
    const level = Math.sqrt(frame.reduce((total, sample) => total + sample * sample, 0) / frame.length);
    const loud = level > Math.max(QUIETEST_VOICE, this.#room * ABOVE_THE_ROOM);
    // It falls quickly and rises slowly, so that it follows a fan and not a voice.
    this.#room += (level - this.#room) * (level < this.#room ? 0.3 : 0.003);
    this.#frames.push(frame);
    this.silence = loud ? 0 : this.silence + seconds;
    if (loud) this.#loud += seconds;
    const held = this.#frames.length * seconds;
    if (!this.inSpeech) {
      if (held > LEAD_IN_S) this.#frames.shift();
    } else if (this.silence >= (held > LONG_S ? BREATH_S : PAUSE_S) || held >= LONGEST_S) {
      this.flush();
    }
  }

  flush() {
    const frames = this.#frames.splice(0);
    const spoken = this.#loud >= SHORTEST_S;
    this.#loud = 0;
    if (spoken) this.#onSegment(frames);
  }
}
