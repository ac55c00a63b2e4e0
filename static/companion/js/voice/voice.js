// The Talk, Stop and Again buttons. Whatever part of voice is missing, the page goes on working by text.

import { Listening } from "./listening.js";
import { obstacle } from "./microphone.js";
import { abilities } from "./server.js";
import { Speaking } from "./speaking.js";

// The room goes on ringing for a moment after Clara stops.
const ECHO_MS = 400;
const NO_MICROPHONE = "I cannot hear you on this tablet. You can type, or press Help.";
const FAILING = "I cannot hear you just now. You can type, or press Help.";

export class Voice {
  #talk = document.getElementById("talk");
  #replay = document.getElementById("replay");
  #hearing = document.getElementById("hearing");
  #speaking = new Speaking(() => this.#speechChanged());
  #listening;
  #page;
  #profile = {};
  #chatOn = false;
  #canListen = false;
  // The resident has switched hands-free listening off for now.
  #resting = false;
  #notice = "";
  #last = [];
  #announced = null;
  #echo = null;

  /** `page` has reading, say(text, {id, saidAt}), keep(text), circleId() and report(state). */
  constructor(page) {
    this.#page = page;
    this.#listening = new Listening({
      ...page,
      claraSaid: () => this.#speaking.recent,
      tell: (message) => this.#tell(message),
      onChange: () => this.#render(),
      onTrouble: () => this.#troubleChanged(),
      onFailure: (state) => {
        this.#canListen = false;
        page.report(state);
        this.#tell(NO_MICROPHONE);
      },
    });
    this.#talk.addEventListener("click", () => this.#pressTalk());
    this.#replay.addEventListener("click", () => {
      if (this.#speaking.busy) this.#speaking.stop();
      else this.#last.forEach((line) => this.#speaking.add(line));
    });
  }

  /** Whether Clara is speaking, or the resident's speech is still being made out. */
  get busy() {
    return this.#speaking.busy || (this.#listening.heard !== null && !this.#listening.failing);
  }

  useProfile(profile) {
    this.#profile = profile;
    document.body.dataset.textSize = profile.text_size;
    Object.assign(this.#speaking, { speed: profile.speech_speed, voice: profile.voice });
    Object.assign(this.#listening, { waitSeconds: profile.wait_seconds, handsFree: profile.hands_free });
  }

  async configure(profile) {
    this.useProfile(profile);
    const [server, problem] = await Promise.all([abilities(), obstacle()]);
    if (!server) return;
    this.#speaking.byServer = server.speaking;
    this.#canListen = server.listening && !problem;
    if (server.listening && problem) this.#page.report(problem);
    this.allow(this.#chatOn);
  }

  /** With chat off there may be no consent, so the microphone stays shut. */
  allow(chatOn) {
    this.#chatOn = chatOn;
    if (!chatOn) this.#listening.stop();
    else if (this.#canListen && this.#profile.hands_free && !this.#resting) this.#listen();
    this.#render();
  }

  read({ text, speaker, continues = false }) {
    if (!this.#profile.read_aloud) return;
    this.#last = [...(continues ? this.#last : []), { text, speaker }];
    // Someone who has pressed Talk is not talked over. Again reads it afterwards.
    if (!this.#listening.open || this.#profile.hands_free) this.#speaking.add({ text, speaker });
    this.#render();
  }

  readCircle(lines) {
    for (const { speaker, name, text } of lines) {
      if (speaker === "private") this.hush();
      if (speaker === "member") this.read({ text: `${name} says: ${text}` });
      else if (speaker !== "resident") this.read({ text, speaker: name, continues: speaker !== "private" && this.#speaking.busy });
    }
  }

  /** Says who is coming, or that nobody can be reached, to someone who is `waiting` and cannot read it. */
  announce(line, waiting) {
    // Again must not repeat a status that is no longer true.
    if (this.#lastWasStatus) this.#last = [];
    const news = waiting && ["coming", "unreached", "offline", "delayed"].includes(line?.status);
    this.#announced = news ? line.text : null;
    if (news) this.read({ text: line.text });
    this.#render();
  }

  /** Stops speaking, and leaves nothing behind the Again button but the status line. */
  forget() {
    if (this.#lastWasStatus) return;
    this.#last = [];
    this.hush();
  }

  /** Sends what has been heard so far, without waiting for the resident to finish. */
  sendHeard() {
    this.#listening.send();
  }

  prepare(text) {
    if (this.#profile.read_aloud) this.#speaking.prepare(text);
  }

  hush() {
    this.#notice = "";
    this.#speaking.stop();
    this.#render();
  }

  get #lastWasStatus() {
    return this.#last[0]?.text === this.#announced;
  }

  #pressTalk() {
    const interrupting = this.#speaking.busy;
    this.hush();
    if (this.#listening.open && interrupting) return;
    this.#resting = this.#listening.open;
    if (this.#listening.open) this.#listening.stop();
    else this.#listen();
  }

  async #listen() {
    await this.#listening.start();
    if (this.#listening.open) this.#page.report("ready");
  }

  #tell(message) {
    this.#notice = message;
    this.read({ text: message });
    this.#render();
  }

  #troubleChanged() {
    if (this.#listening.failing) this.read({ text: FAILING });
    this.allow(this.#chatOn);
  }

  #speechChanged() {
    clearTimeout(this.#echo);
    if (this.#speaking.busy) this.#listening.setClaraSpeaking(true);
    else this.#echo = setTimeout(() => this.#echoEnded(), ECHO_MS);
    this.#render();
  }

  #echoEnded() {
    this.#listening.setClaraSpeaking(false);
    this.#speaking.recent = "";
  }

  #render() {
    const { open, heard, failing } = this.#listening;
    const listening = open && !this.#speaking.busy;
    this.#talk.hidden = !this.#canListen || !this.#chatOn || failing;
    this.#talk.toggleAttribute("data-listening", listening);
    this.#talk.lastElementChild.textContent = listening ? "Listening" : "Talk";
    this.#replay.hidden = !this.#speaking.busy && !(this.#speaking.possible && this.#last.length);
    this.#replay.textContent = this.#speaking.busy ? "Stop" : "Again";
    document.getElementById("voice").hidden = this.#talk.hidden && this.#replay.hidden;
    const waiting = heard !== null || (open && !this.#profile.hands_free);
    const shown = failing ? FAILING : heard || this.#notice || (waiting ? "I am listening. Take your time." : "");
    if (shown === this.#hearing.textContent) return;
    this.#hearing.textContent = shown;
    this.#hearing.hidden = !shown;
    if (shown) this.#page.reading.follow(this.#hearing);
  }
}
