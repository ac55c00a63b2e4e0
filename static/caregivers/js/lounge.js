// The shared screen: the facilitator marks who is speaking, and enters what they say.
import { newId } from "../../companion/js/outbox.js";
import { Reading } from "../../companion/js/reading.js";
import { Speaking } from "../../companion/js/voice/speaking.js";
import { CircleLines, whoseTurn } from "../../moderator/js/lines.js";
import { stayConnected } from "./live.js";

const OFFLINE = "This screen is not connected. If someone needs help, use the call bell.";
const PATIENCE_MS = 10000;

const parts = ["spoken", "message", "status", "notice", "circle-turn"];
const [form, input, status, notice, turn] = parts.map((id) => document.getElementById(id));
const lines = new CircleLines(new Reading(document.getElementById("scroller"), document.getElementById("more")));
const speaking = new Speaking(() => {});
// Kept until the server has the words, so that pressing again cannot store them twice.
let unsent = { words: null, id: null };
let addressed = "";

// Writing the same words again would make a screen reader repeat them.
function show(line, text) {
  if (line.textContent !== text) line.textContent = text;
  line.hidden = !text;
}

function showStatus(call) {
  show(status, call?.text ?? "");
  status.dataset.status = call?.status ?? "";
}

stayConnected(document.body.dataset.socket, {
  onFrame({ circle, call }) {
    if (!circle) return;
    showStatus(call);
    // The residents' own lines were said aloud already.
    const newest = lines.show(circle.lines).at(-1);
    if (newest && newest.speaker !== "member") speaking.add({ text: newest.text, speaker: newest.name });
    if (turn.textContent !== whoseTurn(circle)) turn.textContent = whoseTurn(circle);
    document.getElementById("begin").hidden = !["gathering", "paused"].includes(circle.state);
    // Whoever was asked is the likeliest to speak, but words half typed keep their speaker.
    const asked = [...form.querySelectorAll("[name=member]")].find((choice) => choice.dataset.name === circle.turn);
    if (asked && circle.turn !== addressed && !input.value) asked.checked = true;
    addressed = circle.turn;
  },
  // With the link down, the last word on a call may no longer be true.
  onLost: () => showStatus({ text: OFFLINE }),
  onRefused: () => location.reload(),
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const words = JSON.stringify([...body]);
  if (unsent.words !== words) unsent = { words, id: newId() };
  body.set("id", unsent.id);
  try {
    const request = { method: "POST", body, headers: { Accept: "application/json" } };
    const response = await fetch(form.getAttribute("action"), { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    show(notice, (await response.json()).notice);
    unsent = { words: null, id: null };
    if (response.ok && body.get("step") === "say" && input.value === body.get("text")) input.value = "";
  } catch {
    show(notice, "That may not have been recorded. If someone needs help, use the call bell.");
  }
});

// Left to the browser, Enter on a speaker's name would press the form's first button, which is Help.
form.addEventListener("keydown", (event) => {
  const isNewLine = event.target === input && event.shiftKey;
  if (event.key !== "Enter" || isNewLine || event.isComposing || event.target.matches("button")) return;
  event.preventDefault();
  form.requestSubmit(document.getElementById("add"));
});
