// Shows and sounds alerts on every staff page.
import { Cards } from "./cards.js";
import { Chime } from "./chime.js";
import { stayConnected } from "./live.js";
import { UnsavedCalls } from "./unsaved.js";

const SOUND_EVERY_MS = 3000;
const FAULT_EVERY_MS = 30000;

const board = document.getElementById("alerts");
const cards = new Cards(board.querySelector("[data-cards]"));
const unsaved = new UnsavedCalls(board.querySelector("[data-unsaved]"));
const allClear = board.querySelector("[data-all-clear]");
const warning = (name) => board.querySelector(`[data-warning="${name}"]`);
const chime = new Chime(sound);
const title = document.title;
// Kept across pages, so that a `soon` alert chimes once and not on each one.
let chimed = new Set(JSON.parse(sessionStorage.chimed ?? "[]"));
let sounding = [];
let faultHeardAt = 0;
let leftAt = 0;

const send = stayConnected("/ws/board/", {
  onFrame(frame) {
    if (frame.type === "board") show(frame);
    if (frame.type === "unsaved" && unsaved.add(frame)) {
      if (allClear) allClear.hidden = true;
      board.scrollIntoView({ block: "nearest" });
      sound();
    }
  },
  onLost() {
    warning("connection").hidden = false;
    if (allClear) allClear.hidden = true;
  },
  onRefused: toBoard,
});

function show(frame) {
  if (frame.signed_in !== (board.dataset.signedIn === "yes")) return toBoard();
  const rang = new Set(sounding.map(ringOf));
  sounding = frame.alerts.filter((alert) => alert.sounds);
  const fresh = sounding.filter((alert) => !rang.has(ringOf(alert)));
  unsaved.replaceWith(fresh);
  cards.show(board.dataset.show === "all" ? frame.alerts : sounding, frame.now);
  warning("connection").hidden = true;
  warning("escalation").hidden = frame.escalation_running;
  if (allClear) allClear.hidden = frame.alerts.length > 0 || unsaved.any;
  document.title = sounding.length ? `(${sounding.length}) Alert · ${title}` : title;
  document.dispatchEvent(new CustomEvent("clara:board", { detail: frame }));

  if (fresh.some((alert) => alert.tier === "immediate")) board.scrollIntoView({ block: "nearest" });
  if (fresh.length) sound();
  // A hidden, silent page has reached nobody, and the resident must not be told that it has.
  const undelivered = sounding.filter((alert) => alert.state === "raised").map((alert) => alert.id);
  if (undelivered.length && (chime.allowed || !document.hidden)) send({ type: "shown", ids: undelivered });
}

// Signing in changes the credential under this socket, and the page that is on its way must not be cancelled.
function toBoard() {
  setTimeout(() => location.assign(board.dataset.board), Math.max(0, leftAt + 5000 - Date.now()));
}

function ringOf(alert) {
  return `${alert.id}:${alert.ring}`;
}

function sound() {
  warning("sound").hidden = chime.allowed;
  const faulty = !warning("connection").hidden || !warning("escalation").hidden;
  if (unsaved.any || sounding.some((alert) => alert.tier === "immediate")) {
    chime.play("immediate");
  } else if (sounding.some((alert) => !chimed.has(ringOf(alert))) && chime.play("soon")) {
    chimed = new Set(sounding.map(ringOf));
    sessionStorage.chimed = JSON.stringify([...chimed]);
  } else if (faulty && Date.now() - faultHeardAt > FAULT_EVERY_MS && chime.play("fault")) {
    faultHeardAt = Date.now();
  }
}

board.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  body.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "");
  let refusal;
  try {
    const response = await fetch(event.target.action, { method: "POST", body, headers: { Accept: "application/json" } });
    ({ refusal } = await response.json());
  } catch {
    refusal = "That was not recorded. Please reload this page and try again.";
  }
  warning("refusal").textContent = refusal;
  warning("refusal").hidden = !refusal;
});

document.querySelector("[data-test-sound]")?.addEventListener("click", async () => {
  await chime.audio.resume();
  chime.play("immediate");
});
addEventListener("beforeunload", () => (leftAt = Date.now()));
setInterval(sound, SOUND_EVERY_MS);
// An allowed context takes a moment to start, and the warning should not flash meanwhile.
setTimeout(sound, 400);
