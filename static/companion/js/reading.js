// Scrolling: the newest line is in view, and a long one starts at its first word.

const MARGIN_PX = 12;
const WORTH_SCROLLING_PX = 24;

export class Reading {
  #scroller;
  #more;
  #followed = null;

  constructor(scroller, more) {
    this.#scroller = scroller;
    this.#more = more;
    const resized = new ResizeObserver(() => this.#place());
    resized.observe(scroller);
    resized.observe(scroller.firstElementChild);
    scroller.addEventListener("scroll", () => this.#offerMore());
    // Once the reader has moved the page, it stays where they put it until the next line.
    for (const type of ["wheel", "touchmove", "keydown", "mousedown"]) {
      scroller.addEventListener(type, () => (this.#followed = null), { passive: true });
    }
    more.addEventListener("click", () => this.#turnPage());
  }

  follow(line) {
    this.#followed = line;
    this.#place();
  }

  #place() {
    if (this.#followed?.isConnected) this.#scroller.scrollTop = this.#followed.offsetTop - MARGIN_PX;
    this.#offerMore();
  }

  #offerMore() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    this.#more.hidden = scrollHeight - scrollTop - clientHeight < WORTH_SCROLLING_PX;
  }

  #turnPage() {
    this.#followed = null;
    const { clientHeight } = this.#scroller;
    // The last line read stays on the screen, to keep the reader's place.
    const top = Math.max(clientHeight - 1.6 * this.#more.offsetHeight, clientHeight / 3);
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#scroller.scrollBy({ top, behavior: still ? "auto" : "smooth" });
  }
}
