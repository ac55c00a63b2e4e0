// The lines on the screen. Each has a key, so that nothing is shown or read aloud twice.

const MOST_LINES = 120;
const NAMES = { resident: "You", clara: "Clara", notice: "Clara" };

export const messageKey = (id) => `message:${id}`;
export const replyKey = (to) => `reply:${to}`;
const isTurn = (key) => /^(message|reply):/.test(key);

export class Transcript {
  #element;
  #lines = new Map();
  #asides = 0;

  constructor(element) {
    this.#element = element;
  }

  has(key) {
    return this.#lines.has(key);
  }

  get last() {
    return this.#element.lastElementChild;
  }

  /** Adds a line, or a paragraph to the line that has this key. Asides need no key. */
  add({ key = `aside:${this.#asides++}`, speaker, text, photo }) {
    const line = this.#lines.get(key) ?? this.#newLine(key, speaker);
    if (photo) line.lastElementChild.append(picture(photo));
    line.lastElementChild.append(element("p", "", text));
    while (this.#lines.size > MOST_LINES) this.remove(this.#element.firstElementChild.dataset.key);
    return line;
  }

  remove(key) {
    this.#lines.get(key)?.remove();
    this.#lines.delete(key);
  }

  /** Screen readers are not told of the lines that the server then puts back. */
  clear() {
    this.#element.setAttribute("aria-live", "off");
    for (const key of this.#lines.keys()) this.remove(key);
  }

  /** Makes the turns match `turns`, leaving alone those already shown. */
  restore(turns) {
    const wanted = new Set(turns.map((turn) => turn.key));
    const keys = [...this.#lines.keys()];
    // Asides go too when the conversation that they belonged to is over.
    const over = keys.some(isTurn) && !keys.some((key) => isTurn(key) && wanted.has(key));
    for (const key of keys) if ((over || isTurn(key)) && !wanted.has(key)) this.remove(key);
    let following = null;
    let added = false;
    for (const turn of turns.slice(-MOST_LINES / 2).reverse()) {
      if (!this.has(turn.key)) {
        this.#element.insertBefore(this.add(turn), following);
        added = true;
      }
      following = this.#lines.get(turn.key) ?? following;
    }
    const lastReply = keys.findLast((key) => key.startsWith("reply:"));
    return { added, lostLastReply: Boolean(lastReply) && !wanted.has(lastReply) };
  }

  /** Screen readers are told of new lines only from here on, so they do not recite the history. */
  goLive() {
    setTimeout(() => this.#element.setAttribute("aria-live", "polite"), 200);
  }

  markUnsent(keys) {
    for (const [key, line] of this.#lines) line.toggleAttribute("data-unsent", keys.includes(key));
  }

  #newLine(key, speaker) {
    const line = element("div", `line line-${speaker}`);
    line.dataset.key = key;
    line.append(element("span", "speaker", NAMES[speaker]), element("div", "words"));
    this.#lines.set(key, line);
    this.#element.append(line);
    return line;
  }
}

function picture({ url, description }) {
  const image = Object.assign(element("img", "photo"), { src: url, alt: description });
  // The words stand alone, and a broken picture would only puzzle.
  image.addEventListener("error", () => image.remove());
  return image;
}

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}
