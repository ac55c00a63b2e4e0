// Turns a signed-in page into the station board. It must not navigate: a browser then withdraws leave to make sound.
const { ask: ASK, board: BOARD } = document.querySelector("script[data-idle]")?.dataset ?? {};
const PATIENCE_MS = 5000;

export let signedOut = false;

/** How long the session has left. Unless `active`, asking does not count as using it. */
export async function secondsLeft({ active = false } = {}) {
  const headers = active ? {} : { "X-Clara-Background": "1" };
  const response = await fetch(ASK, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  return (await response.json()).seconds;
}

export function becomeStation() {
  if (signedOut) return;
  signedOut = true;
  document.dispatchEvent(new Event("clara:signing-out"));
  const template = document.querySelector("template[data-station]");
  // A curator's page has no alerts to keep sounding.
  if (!template) return location.replace(BOARD);

  const board = document.getElementById("alerts");
  const page = template.content.firstElementChild;
  template.remove();
  board.classList.remove("alert-bar");
  page.append(board);
  document.body.replaceChildren(...document.querySelectorAll(".ribbon"), page);
  for (const name of document.body.getAttributeNames()) document.body.removeAttribute(name);
  document.title = "Station board · Clara";
  history.replaceState(null, "", board.dataset.board);
  useOnlyStyles(template.dataset.styles);
  document.dispatchEvent(new Event("clara:station"));
}

// The admin has styles of its own. They stay until the portal's have loaded.
function useOnlyStyles(href) {
  const others = document.querySelectorAll('link[rel="stylesheet"]');
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  link.onload = () => others.forEach((other) => other.remove());
  document.head.append(link);
}
