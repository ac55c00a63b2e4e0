// A circle on a resident's own page: the invitation, the talk, Pass and Leave.

import { CircleLines, whoseTurn } from "./lines.js";

export class Circle {
  #invitation = document.getElementById("invitation");
  #bar = document.getElementById("circle-bar");
  #start = document.getElementById("start-circle");
  #lines;
  #outbox;
  #send;
  #room = null;
  #asides = [];
  #chatOn = false;

  constructor({ reading, outbox, send }) {
    this.#lines = new CircleLines(reading);
    this.#outbox = outbox;
    this.#send = send;
    for (const button of document.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => send({ type: "circle", step: button.dataset.step, id: this.#room?.id }));
    }
  }

  /** Whether the circle, and not the one-to-one talk, is on the screen. */
  get shown() {
    return Boolean(this.#room) && this.#room.state !== "invited";
  }

  /** The circle that what is said now belongs to, if any. */
  get id() {
    return this.shown && this.#room.state !== "ended" ? this.#room.id : undefined;
  }

  get suggestions() {
    return this.#room?.suggestions ?? [];
  }

  leave() {
    this.#send({ type: "circle", step: "leave", id: this.#room.id });
    this.show(null);
  }

  allow(chatOn) {
    this.#chatOn = chatOn;
    this.#start.hidden = !chatOn || Boolean(this.#room);
  }

  wouldLoseLastLine(room) {
    const last = this.#room?.lines?.findLast(({ speaker }) => speaker !== "resident");
    return Boolean(last) && !room?.lines?.some(({ key }) => key === last.key);
  }

  /** Shows a reply that the server keeps out of the circle's lines, until clear(). Returns the lines that are new. */
  showAside({ to, text }) {
    this.#asides = [{ key: `aside:${to}`, speaker: "private", name: "Clara", text }];
    return this.show();
  }

  /** Takes away the resident's own lines, and Clara's to them, until the server sends the circle again. */
  clear() {
    this.#asides = [];
    if (!this.shown) return;
    this.show({ ...this.#room, lines: this.#room.lines.filter((line) => !isOwn(line)) });
  }

  /** Returns the lines that are new. With no argument, it redraws to show what waits in the outbox. */
  show(room = this.#room) {
    this.#room = room;
    this.allow(this.#chatOn);
    document.body.classList.toggle("in-circle", this.shown);
    this.#invitation.hidden = room?.state !== "invited";
    this.#bar.hidden = !this.shown;
    if (room?.state === "invited") write(this.#invitation, `You are invited to a group chat: ${room.theme}.`);
    if (!this.shown) {
      this.#asides = [];
      return this.#lines.show([]);
    }
    write(this.#bar, whoseTurn(room));
    this.#bar.toggleAttribute("data-your-turn", room.your_turn);
    this.#bar.querySelector('[data-step="pass"]').hidden = !room.your_turn;
    this.#bar.querySelector('[data-step="leave"]').textContent = room.state === "ended" ? "Back to Clara" : "Leave";
    const waiting = this.#outbox.visible.filter((frame) => frame.circle === room.id).map(lineOfFrame);
    const unsent = waiting.filter(({ key }) => !room.lines.some((line) => line.key === key));
    return this.#lines.show([...room.lines, ...this.#asides, ...unsent]);
  }
}

function isOwn({ speaker }) {
  return speaker === "resident" || speaker === "private";
}

function lineOfFrame({ id, text = "Help" }) {
  return { key: `message:${id}`, speaker: "resident", name: "You", text };
}

// Unchanged text is left alone, or a screen reader would say it again.
function write(bar, text) {
  const line = bar.querySelector("p");
  if (line.textContent !== text) line.textContent = text;
}
