// Opens this device's instructions, and goes on to HTTPS as soon as the device trusts the certificate.

const TRY_EVERY_MS = 2000;
const GIVE_UP_MS = 5000;

function deviceKind() {
  const agent = navigator.userAgent;
  if (/Android/.test(agent)) return "android";
  // An iPad says that it is a Mac, but no Mac has a touch screen.
  if (/iPhone|iPad|Macintosh/.test(agent)) return navigator.maxTouchPoints > 0 ? "ios" : "mac";
  if (/Windows/.test(agent)) return "windows";
  // A large Android tablet says that it runs Linux.
  return !/CrOS/.test(agent) && navigator.maxTouchPoints > 0 ? "android" : "other";
}

// Cookies belong to a host whatever the scheme, so a paired tablet arrives still paired.
function secureAddress() {
  const { chat, pair } = document.body.dataset;
  const address = new URL(`https://${location.hostname}:${location.port || 80}`);
  address.search = location.search;
  if (location.pathname.startsWith("/trust/")) return address;
  // A conversation whose plain socket was closed has come to the pairing page, and belongs back where it was.
  address.pathname = location.pathname === pair && !location.search ? chat : location.pathname;
  return address;
}

async function goOnWhenTrusted() {
  const address = secureAddress();
  try {
    await fetch(new URL("/healthz", address), { mode: "no-cors", signal: AbortSignal.timeout(GIVE_UP_MS) });
    location.replace(address);
  } catch {
    setTimeout(goOnWhenTrusted, TRY_EVERY_MS);
  }
}

document.querySelector(`[data-device="${deviceKind()}"]`).open = true;
if ("leadsOn" in document.body.dataset) goOnWhenTrusted();
