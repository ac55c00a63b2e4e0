// The resident's page: joins the socket to what is on the screen.

import { Circle } from "../../moderator/js/circle.js";
import { Answering } from "./answering.js";
import { startClock } from "./clock.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { Discretion } from "./discretion.js";
import { watchHelp } from "./help.js";
import { keepAtHand } from "./installing.js";
import { Outbox } from "./outbox.js";
import { hasChangedHands, refreshPage, remember, remembered, resident } from "./pairing.js";
import { Reading } from "./reading.js";
import { StatusLine } from "./status.js";
import { fitToVisibleScreen } from "./viewport.js";
import { Voice } from "./voice/voice.js";

const RESEND_EVERY_MS = 5000;
const SYNC_WHEN_QUIET_MS = 5 * 60 * 1000;

let quiet = null;
let checking = false;

const outbox = new Outbox(resident);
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
const status = new StatusLine(document.getElementById("status"), outbox, {
  onStuck: (frames) => conversation.markUnsent(frames),
  onLine: (line, { waiting }) => voice.announce(line, waiting),
});
const discretion = new Discretion({
  // Yes and No must not be left without their question.
  isBusy: () => voice.busy || conversation.busy || (checking && !status.cutOff),
  hasUnansweredWords: () =>
    outbox.visible.some(({ type }) => type === "message") || (status.cutOff && conversation.endsUnanswered),
  clear: clearScreen,
  redraw: sync,
});

const handlers = {
  state(frame) {
    const { lostLastReply } = conversation.restore(frame, unsentToClara());
    if (lostLastReply) voice.forget();
    handlers.status(frame);
    if (frame.voice) {
      voice.configure(frame.voice);
      remember({ voice: frame.voice });
    }
    refreshPage();
  },
  status({ chat_on, call, check, bell }) {
    checking = check;
    remember({ chatOn: chat_on, bell });
    answering.update({ chatOn: chat_on, check });
    // Before the line is read aloud, because clearing the screen also silences Clara.
    discretion.noteCall(call);
    status.mentionBell(bell);
    status.setCall(call);
    circle.allow(chat_on);
    voice.allow(chat_on);
  },
  circle(frame) {
    const wasShown = circle.shown;
    if (circle.wouldLoseLastLine(frame.circle)) voice.forget();
    const fresh = circle.show(frame.circle);
    voice.readCircle(wasShown ? fresh : fresh.slice(-1));
    if (circle.shown) answering.update({ suggestions: circle.suggestions, thinking: false });
    else if (wasShown) sync();
  },
  received({ id }) {
    outbox.remove(id);
    status.settle(id);
    if (!circle.id) conversation.expectReply(id);
  },
  reply(frame) {
    if (frame.urgent) voice.hush();
    else voice.prepare(frame.pacing?.chunks?.[0]?.text ?? frame.text);
    discretion.noteReply(frame);
    // In a circle, Clara's word comes among the circle's own lines, unless the server is keeping it out of them.
    if (!circle.id) conversation.showReply(frame);
    else if (frame.private) voice.readCircle(circle.showAside(frame));
    if (frame.private && discretion.someoneIsComing) conversation.hideMessage(frame.to);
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
    // The socket has the new pairing, and must not be given the last resident's words.
    if (hasChangedHands()) return startAfresh();
    // Help waits for nothing, not even the conversation to be restored.
    const help = outbox.help;
    if (help) connection.send(help);
    sync();
    for (const frame of outbox.frames) if (frame !== help) connection.send(frame);
  },
  onFrame(frame) {
    if (frame.type !== "pong") syncWhenQuiet();
    handlers[frame.type]?.(frame);
  },
  onLost() {
    status.linkLost();
    conversation.stopExpecting();
  },
  onRevoked: startAfresh,
});

// The server knows what this tablet is now: someone's, or to be paired.
function startAfresh() {
  connection.stop();
  location.replace("/chat/");
}

// Speech comes with when it was said and, if the server has already stored it, with the id that it was stored under.
function say(text, speech) {
  post(outbox.add({ type: "message", text, circle: circle.id }, speech));
}

function post(frame) {
  discretion.noteWords();
  voice.hush();
  // Speaking after the goodbye goes back to Clara.
  if (circle.shown && !circle.id) circle.leave();
  if (!connection.send(frame)) connection.wake();
  showWaiting(frame);
  status.awaitReceipt(frame);
}

function showWaiting(frame) {
  if (frame.circle) circle.show();
  else conversation.showOwn(frame);
}

function unsentToClara() {
  return outbox.visible.filter((frame) => !frame.circle);
}

function sync() {
  connection.send({ type: "sync" });
}

// Everything goes at once, link or no link, and the server puts back what anyone may see.
function clearScreen({ draft }) {
  voice.sendHeard();
  voice.forget();
  if (draft) answering.discardDraft();
  answering.update({ check: false });
  outbox.conceal();
  conversation.clear();
  circle.clear();
  sync();
}

// A tablet stays on for days. This takes old talk off its screen.
function syncWhenQuiet() {
  clearTimeout(quiet);
  quiet = setTimeout(sync, SYNC_WHEN_QUIET_MS);
}

// Until the server speaks, the page goes by what it last said.
const settings = remembered();
status.mentionBell(settings.bell);
answering.update({ chatOn: settings.chatOn ?? null });
if (settings.voice) voice.useProfile(settings.voice);

connection.start();
// The link can be up while the server fails to store a message.
setInterval(() => status.stuck.forEach((frame) => connection.send(frame)), RESEND_EVERY_MS);
watchHelp(document.getElementById("help"), () => {
  post(outbox.help ?? outbox.add({ type: "help", circle: circle.id }));
  // Puts an on-screen keyboard away, so that the answer can be seen.
  document.getElementById("message").blur();
});
outbox.visible.forEach(showWaiting);
outbox.frames.forEach((frame) => status.awaitReceipt(frame));
// A page that Back has brought out of the browser's memory may be from an earlier pairing.
addEventListener("pageshow", () => hasChangedHands() && startAfresh());
document.getElementById("not-started").remove();
fitToVisibleScreen();
startClock();
keepAtHand();
