// Keeps the list of cards in step with the server, without letting a tap land on something that it was not meant for.
import { guard } from "./guard.js";

// After a step nothing is redrawn for this long, so that the second tap of a double tap finds the same spent button.
const HOLD_MS = 900;
// A finger that stays down must not hide a new call.
const LONGEST_PRESS_MS = 2000;

export class Cards {
  #list;
  #wanted = null;
  #mayReorder = true;
  #drawn = new Map();
  #groups = new Map();
  #places = new WeakMap();
  #hold = null;
  #clockOffset = 0;

  constructor(list) {
    this.#list = list;
    setInterval(() => this.#tellTimes(), 1000);
    // A warning that comes or goes above the cards moves them too.
    const resizes = new ResizeObserver(() => this.#guardMoved());
    for (const part of list.parentElement.children) resizes.observe(part);
    // Replacing a button between the press and the release would lose the tap.
    list.addEventListener("pointerdown", () => this.#hold || this.#holdFor(LONGEST_PRESS_MS, "press"));
    for (const release of ["pointerup", "pointercancel"]) {
      addEventListener(release, () => this.#hold?.reason === "press" && this.#holdFor(100, "release"));
    }
    list.addEventListener("click", ({ target }) => {
      if (!target.closest("[data-expand]")) return;
      const card = target.closest("article");
      card.classList.add("expanded");
      card.focus();
      guard(card);
    });
  }

  /** Cards keep their order until something rings, when the server's order puts that call in view. */
  show({ cards, groups, now, rang }) {
    this.#clockOffset = Date.parse(now) - Date.now();
    this.#wanted = { cards, groups };
    this.#mayReorder ||= rang;
    if (!this.#hold) this.#draw();
  }

  keepStill() {
    guard(this.#list, HOLD_MS);
    this.#holdFor(HOLD_MS, "step");
  }

  clear() {
    this.#wanted = { cards: [], groups: {} };
    this.#draw();
  }

  #holdFor(ms, reason) {
    clearTimeout(this.#hold?.timer);
    const timer = setTimeout(() => {
      this.#hold = null;
      this.#draw();
    }, ms);
    this.#hold = { timer, reason };
  }

  #draw() {
    // Until the first frame, the page shows the cards that it came with.
    if (!this.#wanted) return;
    const order = this.#mayReorder ? [] : [...this.#drawn.keys()];
    const rank = ({ key }) => (order.includes(key) ? order.indexOf(key) : order.length);
    const cards = [...this.#wanted.cards].sort((one, other) => rank(one) - rank(other));
    const focused = [...this.#drawn].find(([, { node }]) => node.contains(document.activeElement))?.[0];
    this.#mayReorder = false;
    this.#drawn = new Map(cards.map((card) => [card.key, this.#card(card)]));

    const top = [];
    const members = new Map();
    for (const { key, group } of cards) {
      const { node } = this.#drawn.get(key);
      if (group && !members.has(group)) top.push(this.#group(group));
      if (group) members.set(group, [...(members.get(group) ?? []), node]);
      else top.push(node);
    }
    for (const name of this.#groups.keys()) if (!members.has(name)) this.#groups.delete(name);
    arrange(this.#list, top);
    for (const [name, nodes] of members) arrange(this.#groups.get(name).node.lastElementChild, nodes);

    const refocus = this.#drawn.get(focused)?.node;
    if (refocus && !refocus.contains(document.activeElement)) refocus.focus({ preventScroll: true });
    this.#tellTimes();
    this.#guardMoved();
  }

  #card({ key, html }) {
    const old = this.#drawn.get(key);
    if (old?.html === html) return old;
    const node = element(html);
    const sameStep = old?.node.dataset.step === node.dataset.step;
    if (old && sameStep) node.classList.toggle("expanded", old.node.classList.contains("expanded"));
    // A resident who keeps pressing Help must not keep the button from working. But new words need reading before
    // anyone resolves them, so then the card counts as new.
    const carriesOn = old && sameStep && node.dataset.step !== "resolve";
    if (carriesOn) this.#places.set(node, this.#places.get(old.node));
    return { html, node };
  }

  #group(name) {
    const html = this.#wanted.groups[name];
    const group = this.#groups.get(name) ?? { node: element('<details class="alert-group"><summary></summary><div></div></details>') };
    if (group.html !== html) group.node.firstElementChild.replaceWith(element(html));
    this.#groups.set(name, { html, node: group.node });
    return group.node;
  }

  #guardMoved() {
    const board = this.#list.parentElement;
    const origin = board.getBoundingClientRect().top - board.scrollTop;
    for (const { node } of this.#drawn.values()) {
      const place = Math.round(node.getBoundingClientRect().top - origin);
      if (!(Math.abs(this.#places.get(node) - place) < 4)) guard(node);
      this.#places.set(node, place);
    }
  }

  #tellTimes() {
    for (const time of this.#list.querySelectorAll("[data-since]")) {
      const seconds = Math.max(0, Math.floor((Date.now() + this.#clockOffset - Date.parse(time.dateTime)) / 1000));
      const minutes = Math.floor(seconds / 60);
      const hours = Math.floor(minutes / 60);
      time.textContent = `${hours ? `${hours} h ${minutes % 60} min` : minutes ? `${minutes} min` : `${seconds} s`} ago`;
    }
  }
}

// Touches only the children that differ, because a screen reader announces each one that is added.
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

// The server's templates have already escaped the resident's words.
function element(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content.firstElementChild;
}
