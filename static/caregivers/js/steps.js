// Sends a step in the background, then says what was recorded and offers to undo it.
import { guard } from "./guard.js";

const RECEIPT_MS = 15000;
const PATIENCE_MS = 10000;
const UNSURE = "That may not have been recorded. Look at the card, and try again if it has not changed.";

export class Steps {
  #receipt;
  #timer;

  constructor(receipt) {
    this.#receipt = receipt;
  }

  async send(form, button) {
    const body = new FormData(form, button);
    body.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "");
    const request = { method: "POST", body, headers: { Accept: "application/json" } };
    try {
      const response = await fetch(form.action, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
      this.#tell(await response.json());
    } catch {
      this.#tell({ refusal: UNSURE });
    }
  }

  clear() {
    this.#receipt.hidden = true;
    this.#receipt.querySelector("p").textContent = "";
  }

  #tell({ refusal, done, undo }) {
    const form = this.#receipt.querySelector("form");
    this.#receipt.querySelector("p").textContent = refusal || done;
    this.#receipt.classList.toggle("refused", Boolean(refusal));
    this.#receipt.hidden = false;
    form.hidden = !undo;
    form.action = undo ?? "";
    // It may have appeared under the finger.
    guard(form, 1000);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.clear(), RECEIPT_MS);
  }
}
