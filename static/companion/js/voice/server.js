// Clara's own server is the only place that sound is ever sent to or fetched from.

const GIVE_UP_MS = 45000;

export function post(path, body, type) {
  const headers = { "Content-Type": type, "X-CSRFToken": csrfToken() };
  return fetch(path, { method: "POST", body, headers, signal: AbortSignal.timeout(GIVE_UP_MS) });
}

export async function abilities() {
  const response = await fetch("/voice/").catch(() => null);
  return response?.ok ? response.json() : null;
}

// The cookie, because a sign-in elsewhere in this browser replaces the token that the page was given.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrf;
}
