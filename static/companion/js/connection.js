// A socket that reopens itself, and notices a dead link within seconds.

const PING_EVERY_MS = 3000;
const ANSWER_WITHIN_MS = 5000;
const RETRY_MS = [250, 1000, 2000, 3000];
const REVOKED = 4401;

export class Connection {
  #url;
  #listener;
  #socket = null;
  #failures = 0;
  #deadline = null;
  #retry = null;
  #stopped = false;

  /** `listener` has onOpen(), onFrame(frame), onLost() and onRevoked(). */
  constructor(path, listener) {
    this.#url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.#listener = listener;
  }

  start() {
    this.#open();
    setInterval(() => this.#ping(), PING_EVERY_MS);
    addEventListener("online", () => this.wake());
    document.addEventListener("visibilitychange", () => this.wake());
  }

  /** Nothing more is sent, whatever happens before the page is left. */
  stop() {
    this.#stopped = true;
  }

  /** Tries the link now, without waiting for the next retry or ping. */
  wake() {
    if (this.#socket) this.#ping();
    else this.#open();
  }

  send(frame) {
    if (this.#stopped || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    return true;
  }

  #open() {
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#expectAnswer();
    socket.onopen = () => {
      this.#answered();
      this.#listener.onOpen();
    };
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#answered();
      this.#listener.onFrame(JSON.parse(data));
    };
    socket.onclose = ({ code }) => (code === REVOKED ? this.#listener.onRevoked() : this.#lose());
  }

  #ping() {
    if (this.send({ type: "ping" })) this.#expectAnswer();
  }

  #expectAnswer() {
    this.#deadline ??= setTimeout(() => this.#lose(), ANSWER_WITHIN_MS);
  }

  #answered() {
    clearTimeout(this.#deadline);
    this.#deadline = null;
  }

  #lose() {
    // A dead link can take a minute to finish closing, so it is abandoned and not waited for.
    const socket = this.#socket;
    socket.onopen = socket.onmessage = socket.onclose = this.#socket = null;
    socket.close();
    this.#answered();
    this.#retry = setTimeout(() => this.#open(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    this.#listener.onLost();
  }
}
