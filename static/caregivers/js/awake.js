// Keeps the screen on: a device that sleeps sounds nothing. The browser lets go whenever the page is hidden.
let lock;

async function hold() {
  if (document.hidden || lock) return;
  try {
    lock = navigator.wakeLock.request("screen");
    (await lock).addEventListener("release", () => (lock = null));
  } catch {
    // Not offered over plain HTTP, and refused on a low battery or, in Safari, before the first touch.
    lock = null;
  }
}

export function stayAwake() {
  for (const chance of ["visibilitychange", "click"]) document.addEventListener(chance, hold);
  hold();
}
