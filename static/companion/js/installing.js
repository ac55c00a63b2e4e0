// Keeps the screen awake, and the page ready for a day with no network. Both need HTTPS.

export function keepAtHand() {
  navigator.serviceWorker?.register(document.body.dataset.worker, { scope: "/" }).catch(() => {});
  // The browser drops the lock whenever the page is hidden, and may refuse it on a low battery.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
}
