// Takes a signed-in page off the screen when its session ends, and counts typing and reading as activity.
import { becomeStation, secondsLeft, signedOut } from "./station.js";

const { minutes } = document.querySelector("script[data-idle]").dataset;
const PRIVATE = "main > :not(#alerts), .breadcrumbs, #alerts [data-cards]";
const TICK_MS = 5000;
// Longer than the server's own interval, so that each report counts.
const REPORT_EVERY_MS = 35000;

let askedAt = Date.now();
let endsAt = askedAt + minutes * 60000;
let touched = false;

async function tick() {
  if (signedOut) return;
  const due = Date.now() >= endsAt;
  if (!due && !(touched && Date.now() - askedAt > REPORT_EVERY_MS)) return;
  const active = touched;
  touched = false;
  askedAt = Date.now();
  try {
    const seconds = await secondsLeft({ active });
    if (!seconds) return becomeStation();
    endsAt = Date.now() + seconds * 1000;
    cover(false);
  } catch {
    // Leaving for an error page would lose the warning that this screen is not connected.
    if (due && !signedOut) cover(true);
  }
}

function cover(covered) {
  for (const part of document.querySelectorAll(PRIVATE)) part.style.display = covered ? "none" : "";
  if (covered) document.title = "Clara";
}

for (const gesture of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(gesture, () => (touched = true), { capture: true, passive: true });
}
document.addEventListener("clara:station", () => cover(false));
// The Back button can restore a page from memory without asking the server.
addEventListener("pageshow", (event) => event.persisted && location.reload());
setInterval(tick, TICK_MS);
