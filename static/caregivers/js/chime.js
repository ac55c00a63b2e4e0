// The board's sounds, made in the browser so that none waits on the network.
const TUNES = {
  immediate: [988, 740, 988, 740],
  soon: [659, 880],
  fault: [330, 262],
};
const NOTE_SECONDS = 0.28;

export class Chime {
  constructor(onChange) {
    this.audio = new AudioContext();
    this.audio.addEventListener("statechange", onChange);
    // Browsers allow sound only once the page has been touched.
    for (const gesture of ["click", "keydown"]) {
      addEventListener(gesture, () => this.audio.resume(), { capture: true });
    }
  }

  get allowed() {
    return this.audio.state === "running";
  }

  play(tune) {
    if (!this.allowed) return false;
    TUNES[tune].forEach((pitch, index) => {
      const start = this.audio.currentTime + index * NOTE_SECONDS;
      const note = new OscillatorNode(this.audio, { type: "triangle", frequency: pitch });
      const loudness = new GainNode(this.audio, { gain: 0 });
      loudness.gain.setValueAtTime(0.8, start);
      loudness.gain.exponentialRampToValueAtTime(0.01, start + NOTE_SECONDS * 1.6);
      note.connect(loudness).connect(this.audio.destination);
      note.start(start);
      note.stop(start + NOTE_SECONDS * 1.6);
    });
    navigator.vibrate?.(400);
    return true;
  }
}
