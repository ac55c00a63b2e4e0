// Calls for help that the database would not take. They sound until someone goes, or the real alert arrives.
export class UnsavedCalls {
  #holder;
  #shown = new Map();
  // The tablet sends its message again every few seconds.
  #heard = new Set();

  constructor(holder) {
    this.#holder = holder;
  }

  get any() {
    return this.#shown.size > 0;
  }

  /** True if the call is new. */
  add({ id, resident, place }) {
    const key = `${resident}:${id}`;
    if (this.#heard.has(key)) return false;
    this.#heard.add(key);
    this.#remove(resident);
    const call = this.#holder.querySelector("template").content.firstElementChild.cloneNode(true);
    call.querySelector("[data-place]").textContent = place;
    call.querySelector("button").onclick = () => this.#remove(resident);
    this.#shown.set(resident, call);
    this.#holder.append(call);
    return true;
  }

  /** Only a ring that is new since the call can stand for it: an older alert may be about something else. */
  replaceWith(freshAlerts) {
    for (const alert of freshAlerts) this.#remove(alert.resident);
  }

  #remove(resident) {
    this.#shown.get(resident)?.remove();
    this.#shown.delete(resident);
  }
}
