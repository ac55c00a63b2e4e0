// Reads lines aloud in turn: with the server's voices if it has them, or else with those on this device.

import { pause, post } from "./server.js";

const UNSPOKEN = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\ufe0f\u20e3]/gu;
const A_MANS_VOICE = /\b(male|daniel|david|george|arthur|alex|fred|james|oliver)\b/i;
const SENTENCE_MS = 30000;
const ALLOWED_WITHIN_MS = 300;
// More than can be said during the longest segment that the microphone makes.
const RECENT_CHARACTERS = 800;

export class Speaking {
  speed = 0.85;
  voice = "female";
  byServer = false;
  /** The end of what has been read aloud, which the microphone may have heard. */
  recent = "";
  #queue = [];
  #cut = null;
  #fetched = new Map();
  #context = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    // Browsers list their voices only once asked, and allow sound only after a touch.
    deviceVoices();
    addEventListener("click", () => this.byServer && this.#audio.resume(), { capture: true });
  }

  get possible() {
    return this.byServer || deviceVoices().length > 0;
  }

  get busy() {
    return this.#cut !== null;
  }

  get #audio() {
    return (this.#context ??= new AudioContext());
  }

  add({ text, speaker = "Clara" }) {
    if (!this.possible) return;
    this.#queue.push(...sentences(text).map((sentence) => ({ text: sentence, speaker })));
    if (!this.busy) this.#readOn();
  }

  /** Has the first sentence made while the reply's pause runs. */
  prepare(text) {
    const [first] = sentences(text);
    if (first && this.byServer) this.#sound({ text: first, speaker: "Clara" });
  }

  stop() {
    this.#queue = [];
    this.#fetched.clear();
    this.#cut?.abort();
  }

  async #readOn() {
    while (this.#queue.length) {
      const line = this.#queue.shift();
      this.recent = Array.from(`${this.recent} ${line.text}`).slice(-RECENT_CHARACTERS).join("");
      const { signal } = (this.#cut = new AbortController());
      this.#onChange();
      const stopped = new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
      const sound = this.byServer && (await Promise.race([this.#sound(line), stopped]));
      this.#fetched.delete(keyOf(line));
      if (signal.aborted) continue;
      if (this.byServer && this.#queue.length) this.#sound(this.#queue[0]);
      // A voice that never reports its end must not leave Clara deaf.
      await Promise.race([sound ? this.#play(sound, signal) : this.#utter(line, signal), stopped, pause(SENTENCE_MS)]);
    }
    this.#cut = null;
    this.#onChange();
  }

  #sound(line) {
    const make = async () => {
      const response = await post("/voice/say/", JSON.stringify(line), "application/json");
      return response.ok ? this.#audio.decodeAudioData(await response.arrayBuffer()) : null;
    };
    if (!this.#fetched.has(keyOf(line))) this.#fetched.set(keyOf(line), make().catch(() => null));
    return this.#fetched.get(keyOf(line));
  }

  async #play(buffer, signal) {
    await Promise.race([this.#audio.resume(), pause(ALLOWED_WITHIN_MS)]);
    if (this.#audio.state !== "running" || signal.aborted) return;
    const source = new AudioBufferSourceNode(this.#audio, { buffer });
    source.connect(this.#audio.destination);
    signal.addEventListener("abort", () => source.stop());
    source.start();
    await new Promise((resolve) => (source.onended = resolve));
  }

  #utter({ text, speaker }, signal) {
    const voices = deviceVoices();
    if (!voices.length) return null;
    const claras = voices.find(({ name }) => A_MANS_VOICE.test(name) === (this.voice === "male")) ?? voices[0];
    const others = voices.filter((voice) => voice !== claras);
    const number = [...speaker].reduce((total, letter) => total + letter.codePointAt(0), 0);
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.rate = this.speed;
    utterance.voice = speaker === "Clara" ? claras : (others[number % others.length] ?? claras);
    if (speaker !== "Clara") utterance.pitch = [0.7, 0.85, 1.2, 1.35][number % 4];
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    speechSynthesis.speak(utterance);
    return new Promise((resolve) => (utterance.onend = utterance.onerror = resolve));
  }
}

// A voice that is not local would send the words to its maker.
function deviceVoices() {
  return globalThis.speechSynthesis?.getVoices().filter(({ localService, lang }) => localService && lang.startsWith("en")) ?? [];
}

function sentences(text) {
  const plain = text.replace(UNSPOKEN, "").replace(/\b(Mr|Mrs|Ms|Dr|St)\./g, "$1");
  return (plain.match(/\S.{0,400}?(?:[.!?]["”’]?(?=\s|$)|$)|\S.{0,400}\s/gs) ?? []).map((sentence) => sentence.trim());
}

function keyOf({ text, speaker }) {
  return `${speaker}:${text}`;
}
