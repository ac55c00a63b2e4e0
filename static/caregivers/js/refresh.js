// Keeps each [data-live] part of a page current. The server answers the page's own address with those parts.
const EVERY_MS = 1000 * (document.querySelector("[data-refresh-seconds]")?.dataset.refreshSeconds ?? 10);
const PATIENCE_MS = 15000;
const HANDS_OFF_MS = 1500;
const TYPING_MS = 200;

const parts = () => document.querySelectorAll("[data-live]");
const drawn = new Map([...parts()].map((part) => [part.id, part.innerHTML]));
const stale = document.querySelector("[data-stale]");
const search = document.querySelector("[data-live-search]");
let touchedAt = 0;
let latest = 0;
let timer;

async function refresh({ asked = false } = {}) {
  // The page has become the station board.
  if (!stale.isConnected) return;
  const mine = ++latest;
  const fresh = document.hidden ? undefined : await fetchParts();
  if (mine !== latest) return;
  if (fresh !== undefined) stale.hidden = fresh !== null;
  // Nothing moves under a finger.
  const inUse = Date.now() - touchedAt < HANDS_OFF_MS;
  if (fresh && (asked || !inUse)) for (const part of parts()) redraw(part, fresh.getElementById(part.id));
  schedule(fresh && inUse ? HANDS_OFF_MS : EVERY_MS);
}

function schedule(delay, options) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay, options);
}

// Null for anything but the parts themselves, such as a redirect to the sign-in page.
async function fetchParts() {
  try {
    const response = await fetch(location.href, {
      headers: { "X-Clara-Background": "1" },
      redirect: "manual",
      // The address is the whole page's, and Back must not find a fragment stored under it.
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) return null;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    return [...drawn.keys()].every((id) => fresh.getElementById(id)) ? fresh : null;
  } catch {
    return null;
  }
}

function redraw(part, fresh) {
  if (drawn.get(part.id) === fresh.innerHTML) return;
  drawn.set(part.id, fresh.innerHTML);
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...part.querySelectorAll("details[open]")].map((details) => details.id);
  part.replaceChildren(...fresh.childNodes);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (!focused) return;
  part.tabIndex = -1;
  const same = document.getElementById(focused.id) ?? part.querySelector(`a[rel="${focused.rel || "none"}"]`);
  (same ?? part).focus({ preventScroll: true });
}

for (const gesture of ["pointerdown", "pointermove"]) {
  addEventListener(gesture, (event) => {
    if (event.target.closest?.("[data-live]")) touchedAt = Date.now();
  });
}
document.addEventListener("visibilitychange", () => schedule(0));
search?.addEventListener("input", () => {
  const filled = [...new FormData(search)].filter(([, value]) => value);
  history.replaceState(null, "", `${location.pathname}?${new URLSearchParams(filled)}`);
  schedule(TYPING_MS, { asked: true });
});
schedule(EVERY_MS);
