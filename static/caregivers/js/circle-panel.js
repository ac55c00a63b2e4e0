// Keeps the facilitator's panel live.
import { stayConnected } from "./live.js";
import { becomeStation, secondsLeft } from "./station.js";

const panel = document.getElementById("panel");
let drawn = null;

stayConnected(panel.dataset.socket, {
  onFrame({ html, over }) {
    // The summary has forms, which need a page of their own.
    if (over) return location.reload();
    if (!html || html === drawn) return;
    const focused = panel.contains(document.activeElement) && document.activeElement.outerHTML;
    // The server's templates have already escaped the residents' words.
    panel.innerHTML = drawn = html;
    [...panel.querySelectorAll("a, button")].find((control) => control.outerHTML === focused)?.focus({ preventScroll: true });
  },
  // The alert strip on this page says when the link is down.
  onLost() {},
  onRefused: async () => ((await secondsLeft()) ? location.reload() : becomeStation()),
});
