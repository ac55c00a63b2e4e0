// Shows and sounds alerts on every staff page.
import { stayAwake } from "./awake.js";
import { Cards } from "./cards.js";
import { Chime } from "./chime.js";
import { guard } from "./guard.js";
import { stayConnected } from "./live.js";
import { becomeStation } from "./station.js";
import { Steps } from "./steps.js";
import { UnsavedCalls } from "./unsaved.js";

const SOUND_EVERY_MS = 3000;
const FAULT_EVERY_MS = 30000;
// With more cards than this, a phone's bar has to be scrolled.
const FIT_IN_BAR = 2;

const board = document.getElementById("alerts");
const cards = new Cards(board.querySelector("[data-cards]"));
const steps = new Steps(board.querySelector("[data-receipt]"));
const unsaved = new UnsavedCalls(board.querySelector("[data-unsaved]"));
const allClear = board.querySelector("[data-all-clear]");
const count = board.querySelector("[data-count]");
const warning = (name) => board.querySelector(`[data-warning="${name}"]`);
const chime = new Chime(sound);
let title = document.title;
let signedIn = board.dataset.signedIn === "yes";
// Kept across pages, so that a `soon` alert chimes once and not on each one.
let chimed = new Set(JSON.parse(sessionStorage.chimed ?? "[]"));
let sounding = [];
let faultHeardAt = 0;
let leftAt = 0;

const send = stayConnected("/ws/board/", {
  onFrame(frame) {
    if (frame.type === "board") show(frame);
    if (frame.type === "unsaved" && unsaved.add(frame)) {
      allClear.hidden = true;
      bringIntoView();
      if (unsaved.anyImmediate) sound();
      else chime.play("soon");
    }
  },
  onLost() {
    warning("connection").hidden = false;
    allClear.hidden = true;
  },
  onRefused() {
    if (signedIn) document.dispatchEvent(new Event("clara:signing-out"));
    toBoard();
  },
});

function show(frame) {
  if (frame.signed_in && !signedIn) return toBoard();
  if (signedIn && !frame.signed_in) becomeStation();
  const rang = new Set(sounding.flatMap((card) => card.rings));
  sounding = frame.alerts.filter((card) => card.sounds);
  const fresh = sounding.filter((card) => card.rings.some((ring) => !rang.has(ring)));
  const shown = isBar() ? frame.alerts.filter((card) => card.sounds || card.mine) : frame.alerts;
  unsaved.replaceWith(fresh);
  warning("connection").hidden = true;
  warning("escalation").hidden = frame.escalation_running;
  allClear.hidden = frame.alerts.length > 0 || unsaved.any;
  count.hidden = shown.length <= FIT_IN_BAR;
  count.querySelector("span").textContent = shown.length;
  cards.show({ cards: shown, groups: frame.groups, now: frame.now, rang: fresh.length > 0 });
  document.title = sounding.length ? `(${sounding.length}) Alert · ${title}` : title;

  // Only a call that is new to this screen: scrolling at each later ring would stop anyone working down a long list.
  const known = new Set([...rang].map(alertOf));
  const isNew = (card) => card.rings.some((ring) => !known.has(alertOf(ring)));
  if (fresh.some((card) => card.tier === "immediate" && isNew(card) && !card.group)) bringIntoView();
  if (fresh.length) sound();
  else reportHeard();
}

function isBar() {
  return board.classList.contains("alert-bar");
}

function alertOf(ring) {
  return ring.split(":")[0];
}

function bringIntoView() {
  if (isBar() ? board.scrollTop === 0 : board.getBoundingClientRect().top >= 0) return;
  cards.keepStill();
  if (isBar()) board.scrollTop = 0;
  else board.scrollIntoView({ block: "start" });
}

// Signing in changes the credential under this socket, and the page that is on its way must not be cancelled.
function toBoard() {
  setTimeout(() => location.assign(board.dataset.board), Math.max(0, leftAt + 5000 - Date.now()));
}

function sound() {
  warning("sound").hidden = chime.allowed;
  const faulty = !warning("connection").hidden || !warning("escalation").hidden;
  const rings = sounding.flatMap((card) => card.rings);
  if (unsaved.anyImmediate || sounding.some((card) => card.tier === "immediate")) {
    chime.play("immediate");
  } else if (rings.some((ring) => !chimed.has(ring)) && chime.play("soon")) {
    chimed = new Set(rings);
    sessionStorage.chimed = JSON.stringify(rings);
  } else if (faulty && Date.now() - faultHeardAt > FAULT_EVERY_MS && chime.play("fault")) {
    faultHeardAt = Date.now();
  }
  reportHeard();
}

// A page that may not sound has reached nobody, even if it is lit, and the resident must not be told that it has.
function reportHeard() {
  const undelivered = sounding.filter((card) => card.state === "raised").map((card) => card.id);
  if (undelivered.length && chime.allowed && warning("connection").hidden) send({ type: "shown", ids: undelivered });
}

board.addEventListener("submit", (event) => {
  event.preventDefault();
  cards.keepStill();
  steps.send(event.target, event.submitter);
});

document.addEventListener("clara:station", () => {
  signedIn = false;
  title = document.title;
  cards.clear();
  steps.clear();
});
document.addEventListener("click", async ({ target }) => {
  if (!target.closest("[data-test-sound]")) return;
  await chime.audio.resume();
  chime.play("immediate");
});
addEventListener("beforeunload", () => (leftAt = Date.now()));
// An alert's own page is loaded again after each step, with the next step where the last one was.
for (const part of document.querySelectorAll("[data-steps]")) guard(part, 1000);
stayAwake();
setInterval(sound, SOUND_EVERY_MS);
// An allowed context takes a moment to start, and the warning should not flash meanwhile.
setTimeout(sound, 400);
