import { startClock } from "./clock.js";
import { watchHelp } from "./help.js";
import { Outbox, wipeOutboxes } from "./outbox.js";

const { resident } = document.body.dataset;
const goToClara = () => location.replace("/chat/");

// After a wrong code this page is the answer to a form, and Back would end on the browser's "send it again?" page.
history.replaceState(null, "");
// A page that Back has brought out of the browser's memory may be from before the pairing.
addEventListener("pageshow", ({ persisted }) => persisted && goToClara());

if (resident) {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") goToClara();
  watchHelp(document.getElementById("help"), () => {
    const outbox = new Outbox(resident);
    if (!outbox.help) outbox.add({ type: "help" });
    goToClara();
  });
} else {
  // A revoked tablet may still hold unsent words.
  wipeOutboxes();
}
startClock();
