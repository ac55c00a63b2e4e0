// Runs on the audio thread: turns the microphone's samples into 30 ms frames at 16 kHz.
const RATE = 16000;
const FRAME = 480;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    frame = [];
    sum = 0;
    count = 0;
    phase = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.sum += sample;
        this.count += 1;
        for (this.phase += RATE; this.phase >= sampleRate; this.phase -= sampleRate) {
          this.frame.push(this.count ? this.sum / this.count : sample);
          this.sum = this.count = 0;
        }
        if (this.frame.length >= FRAME) this.port.postMessage(Float32Array.from(this.frame.splice(0)));
      }
      return true;
    }
  },
);
