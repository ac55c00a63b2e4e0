// The resident's page: joins the socket to what is on the screen.

import { Circle } from "../../moderator/js/circle.js";
import { Answering } from "./answering.js";
import { startClock } from "./clock.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { watchHelp } from "./help.js";
import { keepAtHand } from "./installing.js";
import { Outbox, wipeOutboxes } from "./outbox.js";
import { Reading } from "./reading.js";
import { StatusLine } from "./status.js";
import { fitToVisibleScreen } from "./viewport.js";
import { Voice } from "./voice/voice.js";

const RESEND_EVERY_MS = 5000;
const SYNC_WHEN_QUIET_MS = 5 * 60 * 1000;

let quiet = null;
let stuck = [];

const outbox = new Outbox(document.body.dataset.resident);
const reading = new Reading(document.getElementById("scroller"), document.getElementById("more"));
const answering = new Answering(say);
const conversation = new Conversation(reading, {
  onChange: (changes) => circle.shown || answering.update(changes),
  onShown: (text, first) => voice.read({ text, continues: !first }),
});
const voice = new Voice({
  reading,
  say,
  keep: (text) => answering.draft(text),
  circleId: () => circle.id,
  report: (state) => connection.send({ type: "microphone", state }),
});
const circle = new Circle({ reading, outbox, send: (frame) => connection.send(frame) });
const status = new StatusLine(document.getElementById("status"), outbox, (frames) => {
  stuck = frames;
  conversation.markUnsent(frames);
});

const handlers = {
  state(frame) {
    conversation.restore(frame, outbox.frames.filter((waiting) => !waiting.circle));
    handlers.status(frame);
    if (frame.voice) voice.configure(frame.voice);
  },
  status({ chat_on, call, check }) {
    answering.update({ chatOn: chat_on, check });
    status.setCall(call);
    circle.allow(chat_on);
    voice.allow(chat_on);
    voice.announce(call);
  },
  circle(frame) {
    const wasShown = circle.shown;
    const fresh = circle.show(frame.circle);
    voice.readCircle(wasShown ? fresh : fresh.slice(-1));
    if (circle.shown) answering.update({ suggestions: circle.suggestions, thinking: false });
    else if (wasShown) connection.send({ type: "sync" });
  },
  received({ id }) {
    outbox.remove(id);
    status.settle(id);
    if (!circle.id) conversation.expectReply(id);
  },
  reply(frame) {
    if (frame.urgent) voice.hush();
    else voice.prepare(frame.pacing?.chunks?.[0]?.text ?? frame.text);
    // In a circle, Clara's private word comes among the circle's own lines.
    if (!circle.id) conversation.showReply(frame);
  },
  error({ id, message }) {
    const helpRefused = Boolean(id) && outbox.help?.id === id;
    outbox.remove(id);
    status.settle(id, { helpRefused });
    // With no id the page sends the message again every few seconds, and must not say so each time.
    if (conversation.showRefusal(message) || id) voice.read({ text: message });
  },
};

const connection = new Connection("/ws/chat/", {
  onOpen() {
    // Help waits for nothing, not even the conversation to be restored.
    const help = outbox.help;
    if (help) connection.send(help);
    connection.send({ type: "sync" });
    for (const frame of outbox.frames) if (frame !== help) connection.send(frame);
  },
  onFrame(frame) {
    status.linkUp();
    if (frame.type !== "pong") syncWhenQuiet();
    handlers[frame.type]?.(frame);
  },
  onLost() {
    status.linkLost();
    conversation.stopExpecting();
  },
  onRevoked() {
    wipeOutboxes();
    location.replace(document.body.dataset.pairUrl);
  },
});

// Speech that the server has already stored comes with the id that it was stored under.
function say(text, id) {
  post(outbox.add({ type: "message", text, circle: circle.id }, id));
}

function post(frame) {
  voice.hush();
  // Speaking after the goodbye goes back to Clara.
  if (circle.shown && !circle.id) circle.leave();
  if (!connection.send(frame)) connection.wake();
  showWaiting(frame);
}

function showWaiting(frame) {
  if (frame.circle) circle.show();
  else conversation.showOwn(frame);
  status.awaitReceipt(frame);
}

// A tablet stays on for days. This takes old talk, and any private disclosure, off its screen.
function syncWhenQuiet() {
  clearTimeout(quiet);
  quiet = setTimeout(() => connection.send({ type: "sync" }), SYNC_WHEN_QUIET_MS);
}

connection.start();
// The link can be up while the server fails to store a message.
setInterval(() => stuck.forEach((frame) => connection.send(frame)), RESEND_EVERY_MS);
watchHelp(document.getElementById("help"), () => {
  post(outbox.help ?? outbox.add({ type: "help", circle: circle.id }));
  // Puts an on-screen keyboard away, so that the answer can be seen.
  document.getElementById("message").blur();
});
outbox.frames.forEach(showWaiting);
document.getElementById("not-started").remove();
fitToVisibleScreen();
startClock();
keepAtHand();
