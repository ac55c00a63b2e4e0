// The shared screen: the facilitator marks who is speaking, and enters what they say.
import { newId } from "../../companion/js/outbox.js";
import { Reading } from "../../companion/js/reading.js";
import { Speaking } from "../../companion/js/voice/speaking.js";
import { CircleLines, whoseTurn } from "../../moderator/js/lines.js";
import { stayConnected } from "./live.js";

const OFFLINE = "This screen is not connected. If someone needs help, use the call bell.";

const [form, input, status, turn] = ["spoken", "message", "status", "circle-turn"].map((id) => document.getElementById(id));
const lines = new CircleLines(new Reading(document.getElementById("scroller"), document.getElementById("more")));
const speaking = new Speaking(() => {});
// Kept until the server has the words, so that pressing again cannot store them twice.
let unsent = { words: null, id: null };
let addressed = "";
let notice = "";
let call = null;

// With the link down, the last word on a call may no longer be true.
function tell(latest) {
  notice = latest;
  const shown = notice === OFFLINE ? null : call;
  const text = [shown?.text, notice].filter(Boolean).join(" ");
  if (status.textContent !== text) status.textContent = text;
  status.dataset.status = shown?.status ?? "";
  status.hidden = !text;
}

stayConnected(document.body.dataset.socket, {
  onFrame({ circle, call: latest }) {
    if (!circle) return;
    call = latest;
    tell(notice === OFFLINE ? "" : notice);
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
  onLost: () => tell(OFFLINE),
  onRefused: () => location.reload(),
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const words = JSON.stringify([...body]);
  if (unsent.words !== words) unsent = { words, id: newId() };
  body.set("id", unsent.id);
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body, headers: { Accept: "application/json" } });
    tell((await response.json()).notice);
    unsent = { words: null, id: null };
    if (response.ok && body.get("step") === "say" && input.value === body.get("text")) input.value = "";
  } catch {
    tell("That was not recorded. If someone needs help, use the call bell.");
  }
});

input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit(document.getElementById("add"));
});
