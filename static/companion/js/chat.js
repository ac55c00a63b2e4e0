// The resident's page: joins the socket to what is on the screen.

import { Answering } from "./answering.js";
import { startClock } from "./clock.js";
import { Connection } from "./connection.js";
import { Conversation } from "./conversation.js";
import { watchHelp } from "./help.js";
import { Outbox, wipeOutboxes } from "./outbox.js";
import { StatusLine } from "./status.js";
import { fitToVisibleScreen } from "./viewport.js";

const outbox = new Outbox(document.body.dataset.resident);
const answering = new Answering((text) => post(outbox.add({ type: "message", text })));
const conversation = new Conversation((changes) => answering.update(changes));
const status = new StatusLine(document.getElementById("status"), outbox, (stuck) => conversation.markUnsent(stuck));

const handlers = {
  state(frame) {
    conversation.restore(frame, outbox.frames);
    handlers.status(frame);
  },
  status({ chat_on, call, check }) {
    answering.update({ chatOn: chat_on, check });
    status.setCall(call);
  },
  received({ id }) {
    outbox.remove(id);
    status.settle(id);
    conversation.expectReply(id);
  },
  reply(frame) {
    conversation.showReply(frame);
  },
  error({ id, message }) {
    const helpRefused = Boolean(id) && outbox.help?.id === id;
    outbox.remove(id);
    status.settle(id, { helpRefused });
    conversation.showRefusal(message);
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

function post(frame) {
  if (!connection.send(frame)) connection.wake();
  showWaiting(frame);
}

function showWaiting(frame) {
  conversation.showOwn(frame);
  status.awaitReceipt(frame);
}

connection.start();
watchHelp(document.getElementById("help"), () => {
  post(outbox.help ?? outbox.add({ type: "help" }));
  // Puts an on-screen keyboard away, so that the answer can be seen.
  document.getElementById("message").blur();
});
outbox.frames.forEach(showWaiting);
document.getElementById("not-started").remove();
fitToVisibleScreen();
startClock();
