// Time that has really passed, on a tablet whose clock may be wrong, or be changed.
//
// performance.now() never jumps, but it starts again with each page, and may stand still while the tablet sleeps.
// So it is believed while the page is in view, and the tablet's clock is used only to measure the gaps.

// A longer gap is more likely to be a clock that was reset than a tablet that was left off.
const LONGEST_GAP_MS = 7 * 24 * 60 * 60 * 1000;

let slept = 0;
let hidden = document.hidden ? readClocks() : null;

document.addEventListener("visibilitychange", () => {
  slept += sleptSinceHidden();
  hidden = document.hidden ? readClocks() : null;
});

/** Milliseconds since the page opened. */
export function elapsed() {
  return performance.now() + slept + sleptSinceHidden();
}

/** Milliseconds since the tablet's clock read `date`, or 0 if the clock has plainly been changed since. */
export function gapSince(date) {
  const gap = Date.now() - date;
  return gap > 0 && gap < LONGEST_GAP_MS ? gap : 0;
}

function readClocks() {
  return { date: Date.now(), steady: performance.now() };
}

function sleptSinceHidden() {
  return hidden ? Math.max(0, gapSince(hidden.date) - (performance.now() - hidden.steady)) : 0;
}
