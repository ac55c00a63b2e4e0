// Frames that the server has not yet stored. They outlast a reload, and are wiped once received.

const PREFIX = "clara.outbox.";

export class Outbox {
  #prefix;
  #entries = new Map();

  constructor(resident) {
    // A key for each frame, so that two tabs never overwrite each other.
    this.#prefix = `${PREFIX}${resident}.`;
    withStorage((storage) => {
      for (const key of keysIn(storage)) {
        const entry = key.startsWith(this.#prefix) && parse(storage.getItem(key));
        // Words left by another resident must never be sent in this one's name.
        if (entry) this.#entries.set(entry.frame.id, entry);
        else storage.removeItem(key);
      }
    });
  }

  /** Help first, then oldest first. */
  get frames() {
    const isHelp = (entry) => entry.frame.type === "help";
    return [...this.#entries.values()].sort((a, b) => isHelp(b) - isHelp(a) || a.at - b.at).map(({ frame }) => frame);
  }

  get help() {
    return this.frames.find((frame) => frame.type === "help");
  }

  add(fields, id = newId()) {
    const entry = { frame: { ...fields, id }, at: Date.now() };
    this.#entries.set(entry.frame.id, entry);
    withStorage((storage) => storage.setItem(this.#prefix + entry.frame.id, JSON.stringify(entry)));
    return entry.frame;
  }

  remove(id) {
    this.#entries.delete(id);
    withStorage((storage) => storage.removeItem(this.#prefix + id));
  }
}

export function wipeOutboxes() {
  withStorage((storage) => keysIn(storage).forEach((key) => storage.removeItem(key)));
}

function keysIn(storage) {
  return Object.keys(storage).filter((key) => key.startsWith(PREFIX));
}

function parse(stored) {
  try {
    const entry = JSON.parse(stored);
    return entry.frame.id ? entry : null;
  } catch {
    return null;
  }
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is full or forbidden: the outbox still works from memory.
  }
}

// A version 4 UUID. crypto.randomUUID is missing on plain http.
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
