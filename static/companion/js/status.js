// The line that says whether anyone is coming. When the page cannot know, it says to use the call bell.

const RECEIPT_WITHIN_MS = 4000;
// A link that drops and returns at once is not worth alarming anyone for.
const BLIP_MS = 2500;

const CALLING = { status: "calling", text: "I am calling someone now. Please press your call bell too." };
const UNREACHED = { status: "unreached", text: "I have not reached anyone. Please press your call bell or call out." };
const OFFLINE = {
  status: "offline",
  text: "I cannot reach anyone just now. If you need someone, press your call bell or call out.",
};

export class StatusLine {
  #element;
  #outbox;
  #onStuck;
  #call = null;
  #link = "opening";
  #linkTimer = null;
  #receiptTimers = new Map();
  #overdue = new Set();
  #helpRefused = false;

  /** onStuck(frames) is told which frames are failing to get through. */
  constructor(element, outbox, onStuck) {
    this.#element = element;
    this.#outbox = outbox;
    this.#onStuck = onStuck;
    this.#startBlip();
  }

  /** The server's word on the resident's call, or null when there is none. */
  setCall(call) {
    this.#call = call;
    if (call) this.#helpRefused = false;
    this.#render();
  }

  linkUp() {
    if (this.#link === "up") return;
    clearTimeout(this.#linkTimer);
    this.#link = "up";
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
    const cutOff = this.#link === "lost" || this.#link === "down";
    const stuck = this.#outbox.frames.filter(({ id }) => cutOff || this.#overdue.has(id));
    const line = this.#choose(stuck);
    this.#element.hidden = !line;
    this.#element.dataset.status = line?.status ?? "";
    // Writing the same words again would make a screen reader repeat them.
    if (this.#element.textContent !== (line?.text ?? "")) this.#element.textContent = line?.text ?? "";
    this.#onStuck(stuck);
  }

  #choose(stuck) {
    // Any stuck message may be a call for help. "Not reached" would be untrue if an earlier call got through.
    const reached = ["asked", "coming"].includes(this.#call?.status);
    if (stuck.length || this.#helpRefused) return reached ? OFFLINE : UNREACHED;
    if (this.#outbox.help) return CALLING;
    return this.#link === "down" ? OFFLINE : this.#call;
  }
}
