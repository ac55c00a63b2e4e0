// Shows replies in turn, at the pace that the server asked for. A reply is shown whole or not at all.

export class Pacer {
  #show;
  #onFinished;
  #steps = [];
  #timer = null;

  /** show(reply, text, isFirst) is called for each chunk, and onFinished(reply) after the last. */
  constructor({ show, onFinished }) {
    this.#show = show;
    this.#onFinished = onFinished;
  }

  get busy() {
    return this.#steps.length > 0;
  }

  add(reply) {
    if (reply.urgent) {
      this.interrupt();
      this.#take({ reply, text: reply.text, first: true, last: true });
      return;
    }
    const wasBusy = this.busy;
    this.#steps.push(...stepsOf(reply));
    if (!wasBusy) this.#wait();
  }

  /** Completes a half-shown reply at once, and drops those not yet begun. */
  interrupt() {
    while (this.busy && !this.#steps[0].first) this.#take(this.#steps.shift());
    this.drop();
  }

  drop() {
    clearTimeout(this.#timer);
    this.#steps = [];
  }

  #wait() {
    this.#timer = setTimeout(() => {
      this.#take(this.#steps.shift());
      if (this.busy) this.#wait();
    }, this.#steps[0].delay);
  }

  #take({ reply, text, first, last }) {
    this.#show(reply, text, first);
    if (last) this.#onFinished(reply);
  }
}

function stepsOf(reply) {
  const chunks = reply.pacing?.chunks?.length ? reply.pacing.chunks : [{ text: reply.text }];
  return chunks.map(({ text, delay_ms = 0 }, index) => ({
    reply,
    text,
    delay: delay_ms + (index === 0 ? (reply.pacing?.initial_delay_ms ?? 0) : 0),
    first: index === 0,
    last: index === chunks.length - 1,
  }));
}
