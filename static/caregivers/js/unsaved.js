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

  get anyImmediate() {
    return [...this.#shown.values()].some((call) => call.dataset.tier !== "soon");
  }

  /** True if the call is new. */
  add({ id, resident, place, tier }) {
    const caller = resident ?? place;
    const key = `${caller}:${id}`;
    if (this.#heard.has(key)) return false;
    this.#heard.add(key);
    const wasImmediate = this.#shown.get(caller)?.dataset.tier === "immediate";
    this.#remove(caller);
    const call = this.#holder.querySelector("template").content.firstElementChild.cloneNode(true);
    call.dataset.tier = wasImmediate ? "immediate" : tier;
    call.querySelector("[data-place]").textContent = place;
    call.querySelector("button").onclick = () => this.#remove(caller);
    this.#shown.set(caller, call);
    this.#holder.append(call);
    return true;
  }

  /** Only a ring that is new since the call can stand for it: an older alert may be about something else. */
  replaceWith(freshAlerts) {
    for (const alert of freshAlerts) this.#remove(alert.resident ?? alert.place);
  }

  #remove(caller) {
    this.#shown.get(caller)?.remove();
    this.#shown.delete(caller);
  }
}
