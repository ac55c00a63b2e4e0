// Makes buttons ignore taps for a moment after they appear or move, since a tap that soon was aimed at something else.
const GUARD_MS = 600;

const guarded = new WeakMap();

export function guard(part, ms = GUARD_MS) {
  const until = performance.now() + ms;
  for (const control of part.querySelectorAll("button, a")) {
    if (guarded.get(control)?.until > until) continue;
    clearTimeout(guarded.get(control)?.timer);
    // `disabled` would take the keyboard's focus away.
    control.setAttribute("aria-disabled", "true");
    guarded.set(control, { until, timer: setTimeout(() => control.removeAttribute("aria-disabled"), ms) });
  }
}

addEventListener(
  "click",
  (event) => {
    if (!guarded.has(event.target.closest?.('[aria-disabled="true"]'))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
