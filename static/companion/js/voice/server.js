// Clara's own server is the only place that sound is ever sent to or fetched from.

import { newId } from "../outbox.js";
import { RATE, asWav } from "./microphone.js";

const GIVE_UP_MS = 45000;
const RETRY_MS = 1000;
const PROBE_EVERY_MS = 5000;

export function post(path, body, type, moreHeaders = {}) {
  const headers = { "Content-Type": type, "X-CSRFToken": csrfToken(), ...moreHeaders };
  return fetch(path, { method: "POST", body, headers, signal: AbortSignal.timeout(GIVE_UP_MS) });
}

export async function abilities() {
  const response = await fetch("/voice/", { signal: AbortSignal.timeout(GIVE_UP_MS) }).catch(() => null);
  return response?.ok ? response.json().catch(() => null) : null;
}

/** The server's answer to a segment of speech, or null if it failed twice running. The same id makes a retry safe. */
export async function transcribe(segment, age) {
  return (await hear(segment, age)) ?? (await pause(RETRY_MS).then(() => hear(segment, age)));
}

/** Waits until the server takes a moment of silence, which goes the same way as speech. */
export async function untilHearing() {
  const wav = asWav([new Float32Array(RATE / 2)]);
  do await pause(PROBE_EVERY_MS);
  while (!(await abilities())?.listening || !(await hear({ wav, id: newId() })));
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function hear({ wav, id, circle, claraSaid }, age = 0) {
  const query = new URLSearchParams({ id, ...(circle && { circle }), ...(age && { age_ms: Math.round(age) }) });
  try {
    // A header, because addresses end up in logs.
    const headers = claraSaid ? { "X-Clara-Was-Saying": encodeURIComponent(claraSaid) } : {};
    const response = await post(`/voice/hear/?${query}`, wav, wav.type, headers);
    return response.status < 500 && response.status !== 429 ? await response.json() : null;
  } catch {
    return null;
  }
}

// The cookie, because a sign-in elsewhere in this browser replaces the token that the page was given.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrf;
}
