// Frames that the server has not yet stored. They outlast a reload, and are wiped once received.

import { elapsed, gapSince } from "./stopwatch.js";
import { discard, keysUnder, load, save } from "./storage.js";

const PREFIX = "clara.outbox.";
const SAVE_AGES_EVERY_MS = 2000;
const LIVE_WITHIN_MS = 1000;

export class Outbox {
  #prefix;
  #entries = new Map();

  constructor(resident) {
    // A key for each frame, so that two tabs never overwrite each other.
    this.#prefix = `${PREFIX}${resident}.`;
    for (const key of keysUnder(PREFIX)) {
      const { frame, at, age = 0, concealed } = (key.startsWith(this.#prefix) && load(key)) || {};
      if (frame?.id) this.#entries.set(frame.id, { frame, saidAt: elapsed() - age - gapSince(at), concealed });
      // Words left by another resident must never be sent in this one's name.
      else if (resident) discard(key);
    }
    // The fresher the saved ages are, the less a reload has to trust the tablet's clock.
    setInterval(() => this.#saveAgain(), SAVE_AGES_EVERY_MS);
    addEventListener("pagehide", () => this.#saveAgain());
  }

  /** Help first, then oldest first. One that has waited says for how long, as `age_ms`. */
  get frames() {
    const isHelp = (entry) => entry.frame.type === "help";
    return [...this.#entries.values()].sort((a, b) => isHelp(b) - isHelp(a) || a.saidAt - b.saidAt).map(withAge);
  }

  /** Those that may be drawn, in the order in which they were said. */
  get visible() {
    const entries = [...this.#entries.values()].filter(({ concealed }) => !concealed);
    return entries.sort((a, b) => a.saidAt - b.saidAt).map(withAge);
  }

  get help() {
    return this.frames.find((frame) => frame.type === "help");
  }

  /** `saidAt` is a reading of elapsed(). */
  add(fields, { id = newId(), saidAt = elapsed() } = {}) {
    const entry = { frame: { ...fields, id }, saidAt };
    this.#entries.set(id, entry);
    this.#save(entry);
    return withAge(entry);
  }

  /** Takes the waiting words off the screen for good. They are still sent, because any of them may be a call. */
  conceal() {
    for (const entry of this.#entries.values()) entry.concealed = entry.frame.type === "message";
    this.#saveAgain();
  }

  remove(id) {
    this.#entries.delete(id);
    discard(this.#prefix + id);
  }

  #save({ frame, saidAt, concealed }) {
    save(this.#prefix + frame.id, { frame, at: Date.now(), age: elapsed() - saidAt, concealed });
  }

  // What another tab has delivered or wiped is not put back.
  #saveAgain() {
    for (const [id, entry] of this.#entries) if (load(this.#prefix + id)) this.#save(entry);
  }
}

export function wipeOutboxes() {
  keysUnder(PREFIX).forEach(discard);
}

function withAge({ frame, saidAt }) {
  const age = Math.round(elapsed() - saidAt);
  return age < LIVE_WITHIN_MS ? frame : { ...frame, age_ms: age };
}

// A version 4 UUID. crypto.randomUUID is missing on plain http.
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
