// The resident's ways to answer: typing, tap replies, and Yes or No.

const MOST_TAP_REPLIES = 3;
// The server screens text past its own limit, but refuses a frame over 64 KB unread.
const MOST_CHARACTERS = 10000;

export class Answering {
  #composer = document.getElementById("composer");
  #input = document.getElementById("message");
  #tapReplies = document.getElementById("tap-replies");
  #check = document.getElementById("check");
  #helpOnly = document.getElementById("help-only");
  #state = { chatOn: null, check: false, thinking: false, suggestions: [] };
  #say;

  constructor(say) {
    this.#say = say;
    this.#composer.addEventListener("submit", (event) => this.#submit(event));
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) this.#submit(event);
    });
    for (const group of [this.#tapReplies, this.#check]) group.addEventListener("click", (event) => this.#tap(event));
    this.#render();
  }

  update(changes) {
    Object.assign(this.#state, changes);
    if (changes.suggestions) this.#tapReplies.replaceChildren(...changes.suggestions.slice(0, MOST_TAP_REPLIES).map(button));
    this.#render();
  }

  /** Puts words in the box, unsent. */
  draft(text) {
    this.#input.value = `${this.#input.value} ${text}`.trim();
  }

  discardDraft() {
    this.#input.value = "";
  }

  #render() {
    const { chatOn, check, thinking, suggestions } = this.#state;
    // Until the server says that chat is off, what is typed can wait in the outbox.
    this.#composer.hidden = chatOn === false;
    this.#helpOnly.hidden = chatOn !== false;
    this.#check.hidden = !check;
    this.#tapReplies.hidden = !chatOn || check || thinking || !suggestions.length;
  }

  #submit(event) {
    event.preventDefault();
    const text = this.#input.value.trim();
    if (!text) return this.#input.focus();
    this.#input.value = "";
    // An on-screen keyboard would cover the reply.
    if (matchMedia("(pointer: coarse)").matches) this.#input.blur();
    else this.#input.focus();
    this.#say(withinFrame(text));
  }

  #tap({ target }) {
    const pressed = target.closest("button");
    if (!pressed) return;
    // The button is about to go, and focus would be lost with it.
    document.getElementById("scroller").focus({ preventScroll: true });
    this.update({ check: false });
    this.#say(pressed.value);
  }
}

function button(text) {
  return Object.assign(document.createElement("button"), { type: "button", className: "button", value: text, textContent: text });
}

// After a key held down, the words that matter are at one end or the other.
function withinFrame(text) {
  const characters = Array.from(text);
  if (characters.length <= MOST_CHARACTERS) return text;
  return `${characters.slice(0, MOST_CHARACTERS / 2).join("")} … ${characters.slice(-MOST_CHARACTERS / 2).join("")}`;
}
