// Decides when a private matter leaves the screen: whoever comes into the room may be the person that it was about.

const PAUSE_MS = 20000;
// Words that the server has not answered may be a disclosure too, and the call bell may bring someone meanwhile.
const UNANSWERED_PAUSE_MS = 60000;
// As long as the server goes on restricting what follows a disclosure.
const EPISODE_MS = 30 * 60 * 1000;
const CHECK_EVERY_MS = 1000;

export class Discretion {
  #page;
  #episodeEnds = 0;
  // Whether anything has been said, typed or shown in the episode since the screen was last cleared.
  #exposed = false;
  #activeAt = performance.now();
  #callStatus;

  /** `page` has isBusy(), hasUnansweredWords(), clear({draft}) and redraw(). */
  constructor(page) {
    this.#page = page;
    addEventListener("input", () => this.noteWords());
    setInterval(() => this.#clearIfPaused(), CHECK_EVERY_MS);
    document.addEventListener("visibilitychange", () => document.hidden && this.#exposed && this.#clear());
  }

  get someoneIsComing() {
    return this.#callStatus === "coming";
  }

  /** The resident has typed or said something. */
  noteWords() {
    this.#activeAt = performance.now();
    this.#exposed ||= performance.now() < this.#episodeEnds;
  }

  noteReply(reply) {
    this.#episodeEnds = reply.private ? performance.now() + EPISODE_MS : 0;
    this.noteWords();
  }

  /** A call that goes has been attended. Either way the server may have restricted more than this page was told. */
  noteCall(call) {
    const before = this.#callStatus;
    this.#callStatus = call?.status;
    if (this.#callStatus === before || (call && !this.someoneIsComing)) return;
    if (this.#exposed) this.#clear();
    else this.#page.redraw();
  }

  #clearIfPaused() {
    if (this.#page.isBusy()) this.#activeAt = performance.now();
    const paused = performance.now() - this.#activeAt;
    if (this.#exposed && paused >= PAUSE_MS) this.#clear();
    else if (paused >= UNANSWERED_PAUSE_MS && this.#page.hasUnansweredWords()) this.#page.clear({ draft: false });
  }

  #clear() {
    this.#exposed = false;
    this.#page.clear({ draft: true });
  }
}
