// Takes a tablet back to the resident's page from one that is marked with data-return-after="SECONDS".
// It waits until nobody has touched it for that long, and until the resident's page would open.
// It imports nothing, because it is also what recovers a page whose other scripts failed to load.

const TRY_EVERY_MS = 3000;
let touchedAt = performance.now();

for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, () => (touchedAt = performance.now()));

function isDue() {
  const marked = document.querySelector("[data-return-after]");
  return marked && performance.now() - touchedAt >= marked.dataset.returnAfter * 1000;
}

setInterval(async () => {
  if (!isDue()) return;
  const options = { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(TRY_EVERY_MS) };
  const response = await fetch("/chat/", options).catch(() => null);
  if (response?.ok && isDue()) location.replace("/chat/");
}, TRY_EVERY_MS);
