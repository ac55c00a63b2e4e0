// The line that says whether anyone is coming. When the page cannot know, it says so, and how else to get help.

const RECEIPT_WITHIN_MS = 4000;
// A link that drops and returns at once is not worth alarming anyone for.
const BLIP_MS = 2500;

// The page's own lines: each with the call bell, and without it for a resident who cannot use one.
const LINES = {
  calling: ["I am calling someone now. Please press your call bell too.", "I am calling someone now."],
  unreached: [
    "I have not reached anyone. Please press your call bell or call out.",
    "I have not reached anyone. Please call out.",
  ],
  offline: [
    "I cannot reach anyone just now. If you need someone, press your call bell or call out.",
    "I cannot reach anyone just now. If you need someone, call out.",
  ],
  // For someone whose open call is known not to be an emergency, and who should not be set shouting.
  offlineNotUrgent: [
    "I cannot reach anyone just now. If you need someone, press your call bell.",
    "I cannot reach anyone just now. I will keep trying.",
  ],
  delayed: [
    "Your message has not gone through yet. If you need someone, press Help or your call bell.",
    "Your message has not gone through yet. If you need someone, press Help.",
  ],
};

export class StatusLine {
  #element;
  #outbox;
  #listener;
  #call = null;
  #bell = true;
  #link = "opening";
  #linkTimer = null;
  #receiptTimers = new Map();
  #overdue = new Set();
  #helpRefused = false;

  /** `listener` has onStuck(frames), for those that are failing to get through, and onLine(line, {waiting}). */
  constructor(element, outbox, listener) {
    this.#element = element;
    this.#outbox = outbox;
    this.#listener = listener;
    this.#startBlip();
  }

  get cutOff() {
    return this.#link === "lost" || this.#link === "down";
  }

  /** The frames that are failing to get through. */
  get stuck() {
    return this.#outbox.frames.filter(({ id }) => this.cutOff || this.#overdue.has(id));
  }

  mentionBell(bell = true) {
    this.#bell = bell;
  }

  /**
   * The server's word on the resident's call. Only this makes the link count as up: a socket can open,
   * and answer pings, while the server knows nothing, and what it said before the link dropped may no longer be true.
   */
  setCall(call) {
    clearTimeout(this.#linkTimer);
    this.#link = "up";
    this.#call = call;
    if (call) this.#helpRefused = false;
    this.#render();
  }

  linkLost() {
    if (this.#link === "up") this.#startBlip();
    if (this.#link !== "down") this.#link = "lost";
    this.#render();
  }

  awaitReceipt({ id }) {
    const giveUp = () => {
      this.#overdue.add(id);
      this.#render();
    };
    if (!this.#receiptTimers.has(id)) this.#receiptTimers.set(id, setTimeout(giveUp, RECEIPT_WITHIN_MS));
    this.#render();
  }

  settle(id, { helpRefused = false } = {}) {
    clearTimeout(this.#receiptTimers.get(id));
    this.#receiptTimers.delete(id);
    this.#overdue.delete(id);
    this.#helpRefused ||= helpRefused;
    this.#render();
  }

  #startBlip() {
    this.#linkTimer = setTimeout(() => {
      this.#link = "down";
      this.#render();
    }, BLIP_MS);
  }

  #render() {
    const { stuck } = this;
    const line = this.#choose(stuck);
    this.#element.hidden = !line;
    this.#element.dataset.status = line?.status ?? "";
    this.#listener.onStuck(stuck);
    // Writing the same words again would make a screen reader repeat them.
    if (this.#element.textContent === (line?.text ?? "")) return;
    this.#element.textContent = line?.text ?? "";
    this.#listener.onLine(line, { waiting: Boolean(this.#call || this.#outbox.frames.length) });
  }

  #choose(stuck) {
    const own = (status, wording = status) => ({ status, text: LINES[wording][this.#bell ? 0 : 1] });
    const reached = ["asked", "coming"].includes(this.#call?.status);
    // "Not reached" would be untrue if an earlier call got through.
    if (this.#helpRefused || stuck.some(({ type }) => type === "help")) return own(reached ? "offline" : "unreached");
    if (this.cutOff && stuck.length) return own("offline");
    if (this.#link === "down") return own("offline", this.#call?.urgent === false ? "offlineNotUrgent" : "offline");
    if (this.#outbox.help && !reached) return own("calling");
    // While the server can still speak for an open call, that matters more than a message marked "Not sent yet".
    return this.#call ?? (stuck.length ? own("delayed") : null);
  }
}
