// What is shown as the talk goes on: the resident's lines, Clara's paced replies, and the thinking sign.

import { Pacer } from "./pacing.js";
import { Transcript, messageKey, replyKey } from "./transcript.js";

// Longer than the server may take over a reply. The sign must not promise one for ever.
const THINK_AT_MOST_MS = 20000;

export class Conversation {
  #transcript = new Transcript(document.getElementById("transcript"));
  #reading;
  #thinking = document.getElementById("thinking");
  #pacer = new Pacer({
    show: (reply, text, first) => this.#showChunk(reply, text, first),
    onFinished: (reply) => this.#update({ suggestions: reply.suggestions ?? [] }),
  });
  #answered = new Set();
  #expecting = null;
  #onChange;
  #onShown;

  /**
   * onChange({thinking, suggestions?}) is told when the resident's ways to answer should change,
   * and onShown(text, isFirst) of each new part of a reply.
   */
  constructor(reading, { onChange, onShown }) {
    this.#onShown = onShown;
    this.#reading = reading;
    this.#onChange = onChange;
  }

  /** Whether a reply is still being shown. */
  get busy() {
    return this.#pacer.busy;
  }

  get endsUnanswered() {
    return this.#transcript.last?.classList.contains("line-resident") ?? false;
  }

  /** Makes the screen match the server's state. Says whether that took away Clara's last reply. */
  restore({ turns, greeting, suggestions }, unsent) {
    this.#pacer.interrupt();
    const welcome = greeting ? [{ key: "greeting", speaker: "clara", text: greeting }] : [];
    const lines = [...turns.map(lineOfTurn), ...welcome, ...unsent.map(lineOfFrame)];
    this.#answered = new Set(turns.map((turn) => turn.to));
    const { added, lostLastReply } = this.#transcript.restore(lines);
    // A reconnection that brings nothing new leaves the reader's place alone.
    if (added) this.#reading.follow(this.#transcript.last);
    this.#transcript.goLive();
    this.#update({ suggestions });
    return { lostLastReply };
  }

  clear() {
    this.#pacer.drop();
    this.#transcript.clear();
    this.#update({ suggestions: [] });
  }

  hideMessage(id) {
    this.#transcript.remove(messageKey(id));
  }

  showOwn(frame) {
    const line = lineOfFrame(frame);
    if (!this.#transcript.has(line.key)) this.#reading.follow(this.#transcript.add(line));
    this.#update({ suggestions: [] });
  }

  markUnsent(frames) {
    this.#transcript.markUnsent(frames.map(({ id }) => messageKey(id)));
  }

  expectReply(to) {
    if (this.#answered.has(to)) return;
    clearTimeout(this.#expecting);
    this.#expecting = setTimeout(() => this.stopExpecting(), THINK_AT_MOST_MS);
    this.#update();
  }

  stopExpecting() {
    clearTimeout(this.#expecting);
    this.#expecting = null;
    this.#update();
  }

  showReply(reply) {
    if (this.#answered.has(reply.to)) return;
    this.#answered.add(reply.to);
    this.#pacer.add(reply);
    this.stopExpecting();
  }

  /** Shown once, however many messages in a row are refused. True if it was shown now. */
  showRefusal(text) {
    const fresh = !this.#transcript.last?.textContent.endsWith(text);
    if (fresh) this.#reading.follow(this.#transcript.add({ speaker: "clara", text }));
    this.stopExpecting();
    return fresh;
  }

  #showChunk(reply, text, first) {
    const notice = first && reply.notice && this.#transcript.add({ speaker: "notice", text: reply.notice });
    const line = this.#transcript.add({ key: replyKey(reply.to), speaker: "clara", text, photo: first && reply.photo });
    if (first) this.#reading.follow(notice && !reply.urgent ? notice : line);
    if (notice) this.#onShown(reply.notice, true);
    this.#onShown(text, first && !notice);
  }

  #update(changes = {}) {
    const thinking = this.#expecting !== null || this.#pacer.busy;
    this.#thinking.hidden = !thinking;
    this.#onChange({ ...changes, thinking });
  }
}

function lineOfTurn({ id, to, speaker, text, photo }) {
  return { key: speaker === "resident" ? messageKey(id) : replyKey(to || id), speaker, text, photo };
}

function lineOfFrame({ id, text = "Help" }) {
  return { key: messageKey(id), speaker: "resident", text };
}
