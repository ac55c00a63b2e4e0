// A circle's lines, on a resident's tablet or on the shared screen.

const LABELS = { moderator: " (AI)", companion: " (AI)", private: ", just to you" };

export class CircleLines {
  #element = document.getElementById("circle-lines");
  #drawn = new Map();
  #seen = new Set();
  #reading;

  constructor(reading) {
    this.#reading = reading;
  }

  /** Makes the screen match `lines`, and returns those that it has not shown before. */
  show(lines) {
    const fresh = lines.filter(({ key }) => !this.#seen.has(key));
    // A line that is taken away and put back is not read aloud again.
    this.#seen = new Set([...(lines.length ? this.#seen : []), ...lines.map(({ key }) => key)]);
    const drawn = new Map(lines.map((line) => [line.key, this.#drawn.get(line.key) ?? draw(line)]));
    for (const [key, element] of this.#drawn) if (!drawn.has(key)) element.remove();
    [...drawn.values()].forEach((element, place) => {
      if (this.#element.children[place] !== element) this.#element.insertBefore(element, this.#element.children[place] ?? null);
    });
    this.#drawn = drawn;
    if (fresh.length) this.#reading.follow(drawn.get(fresh.at(-1).key));
    return fresh;
  }
}

export function whoseTurn({ state, theme, turn, your_turn, here }) {
  if (state === "gathering") return `${theme} will begin soon.${here.length ? ` Here: ${here.join(", ")}.` : ""}`;
  if (state === "paused") return "We are having a short pause.";
  if (state === "ended") return "The circle has finished.";
  if (your_turn) return "Your turn, if you like.";
  return turn ? `${turn}’s turn.` : "Anyone may speak.";
}

function draw({ key, speaker, name, text, seat }) {
  const make = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });
  const line = make("div", `line line-${speaker}`);
  const words = make("div", "words");
  line.dataset.key = key;
  if (Number.isInteger(seat)) line.dataset.seat = seat;
  words.append(make("p", "", text));
  line.append(make("span", "speaker", name + (LABELS[speaker] ?? "")), words);
  return line;
}
