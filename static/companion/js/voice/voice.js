// The Talk, Stop and Again buttons. Whatever part of voice is missing, the page goes on working by text.

import { Listening } from "./listening.js";
import { obstacle } from "./microphone.js";
import { abilities } from "./server.js";
import { Speaking } from "./speaking.js";

// The room goes on ringing for a moment after Clara stops.
const ECHO_MS = 400;
const NO_MICROPHONE = "I cannot hear you on this tablet. You can type, or press Help.";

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
  #callStatus = null;
  #echo = null;

  /** `page` has reading, say(text, id), keep(text), circleId() and report(state). */
  constructor(page) {
    this.#page = page;
    this.#listening = new Listening({
      ...page,
      tell: (message) => this.#tell(message),
      onChange: () => this.#render(),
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

  async configure(profile) {
    this.#profile = profile;
    document.body.dataset.textSize = profile.text_size;
    Object.assign(this.#speaking, { speed: profile.speech_speed, voice: profile.voice });
    Object.assign(this.#listening, { waitSeconds: profile.wait_seconds, handsFree: profile.hands_free });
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

  /** Says who is coming, or that nobody has been reached, to someone who cannot read it. */
  announce(call) {
    const news = call && call.status !== this.#callStatus && ["coming", "unreached"].includes(call.status);
    this.#callStatus = call?.status;
    if (news) this.read({ text: call.text });
  }

  prepare(text) {
    if (this.#profile.read_aloud) this.#speaking.prepare(text);
  }

  hush() {
    this.#notice = "";
    this.#speaking.stop();
    this.#render();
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

  #speechChanged() {
    clearTimeout(this.#echo);
    if (this.#speaking.busy) this.#listening.deafen(true);
    else this.#echo = setTimeout(() => this.#listening.deafen(false), ECHO_MS);
    this.#render();
  }

  #render() {
    const { open, heard } = this.#listening;
    const listening = open && !this.#speaking.busy;
    this.#talk.hidden = !this.#canListen || !this.#chatOn;
    this.#talk.toggleAttribute("data-listening", listening);
    this.#talk.lastElementChild.textContent = listening ? "Listening" : "Talk";
    this.#replay.hidden = !this.#speaking.busy && !(this.#speaking.possible && this.#last.length);
    this.#replay.textContent = this.#speaking.busy ? "Stop" : "Again";
    document.getElementById("voice").hidden = this.#talk.hidden && this.#replay.hidden;
    const waiting = heard !== null || (open && !this.#profile.hands_free);
    const shown = heard || this.#notice || (waiting ? "I am listening. Take your time." : "");
    if (shown === this.#hearing.textContent) return;
    this.#hearing.textContent = shown;
    this.#hearing.hidden = !shown;
    if (shown) this.#page.reading.follow(this.#hearing);
  }
}
