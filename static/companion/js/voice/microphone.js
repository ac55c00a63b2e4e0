// The microphone, as frames of samples. It is open only while Clara is listening.

export const RATE = 16000;

/** Why it cannot be used, as far as can be known without asking the resident anything. */
export async function obstacle() {
  if (!navigator.mediaDevices?.getUserMedia) return "insecure";
  const devices = await navigator.mediaDevices.enumerateDevices();
  if (!devices.some(({ kind }) => kind === "audioinput")) return "missing";
  const permission = await navigator.permissions?.query({ name: "microphone" }).catch(() => null);
  return permission?.state === "denied" ? "refused" : null;
}

/** Returns a function that closes it. */
export async function openMicrophone({ onFrame, onLost }) {
  const audio = { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext();
  await context.audioWorklet.addModule(new URL("tap.js", import.meta.url));
  const tap = new AudioWorkletNode(context, "tap");
  tap.port.onmessage = ({ data }) => onFrame(data);
  context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
  stream.getAudioTracks()[0].onended = onLost;
  return () => {
    tap.port.onmessage = null;
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
}

export function asWav(frames) {
  const length = frames.reduce((total, frame) => total + frame.length, 0);
  const wav = new DataView(new ArrayBuffer(44 + 2 * length));
  const letters = (at, text) => [...text].forEach((letter, index) => wav.setUint8(at + index, letter.charCodeAt(0)));
  letters(0, "RIFF");
  letters(8, "WAVEfmt ");
  letters(36, "data");
  // Sizes, then one channel of 16-bit PCM.
  const fields = { 4: 36 + 2 * length, 16: 16, 20: 0x10001, 24: RATE, 28: 2 * RATE, 32: 0x100002, 40: 2 * length };
  for (const [at, value] of Object.entries(fields)) wav.setUint32(Number(at), value, true);
  let at = 42;
  for (const frame of frames) for (const sample of frame) wav.setInt16((at += 2), Math.max(-1, Math.min(1, sample)) * 0x7fff, true);
  return new Blob([wav], { type: "audio/wav" });
}
