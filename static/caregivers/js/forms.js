// For every form on a staff page: ignores a second tap, hands what was typed to the server when the screen is
// signed out, and fills it in again for its author. Nothing typed is stored in the browser, which is shared.
const KEEP = document.querySelector("script[data-keep-unsaved]").dataset.keepUnsaved;
const DOUBLE_TAP_MS = 1500;
const RETRY_MS = 10000;
const REFUSED = '[aria-invalid="true"], .notice-error, .errornote';
const NEVER_KEPT = ["password", "file"];

const typedIn = new WeakSet();
const sentAt = new WeakMap();

const staffForms = () => [...document.forms].filter((form) => form.elements.form_token);
// The admin's lists have a field named "action", which hides the form's own property.
const actionOf = (form) => new URL(form.getAttribute("action") ?? "", location.href).pathname;

// The server acts on a form once in any case. This keeps the first answer, which may show a code that is shown once.
function ignoreSecondTap(event) {
  const form = event.target;
  if (event.defaultPrevented || !form.elements.form_token) return;
  if (performance.now() - (sentAt.get(form) ?? -Infinity) < DOUBLE_TAP_MS) event.preventDefault();
  else sentAt.set(form, performance.now());
}

function keepUnsaved() {
  for (const form of staffForms()) {
    if (!typedIn.has(form) && !form.querySelector(REFUSED)) continue;
    if (form.querySelector('[type="password"]')) continue;
    typedIn.delete(form);
    const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
    body.set("form_action", actionOf(form));
    send(body);
  }
}

async function send(body) {
  try {
    // Browsers refuse `keepalive` for a body over 64 KB.
    const keepalive = body.toString().length < 60000;
    const response = await fetch(KEEP, { method: "POST", body, keepalive, headers: { "X-Clara-Background": "1" } });
    if (response.status < 500) return;
  } catch {
    // The network is down, so it is tried again below.
  }
  setTimeout(send, RETRY_MS, body);
}

function restore(offer) {
  const values = JSON.parse(offer.querySelector("script").textContent);
  const fits = (form) => [...form.elements].some((control) => control.type !== "hidden" && control.name in values);
  const form = staffForms().find((form) => actionOf(form) === offer.dataset.action && fits(form));
  if (!form || form.elements.form_restored) return;
  for (const control of form.elements) fill(control, values);
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "form_restored", value: offer.dataset.restore }));
  form.closest("details")?.setAttribute("open", "");
  offer.querySelector("[data-restored]").hidden = false;
  offer.querySelector("details")?.removeAttribute("open");
}

function fill(control, values) {
  const kept = values[control.name];
  if (control.type === "checkbox" || control.type === "radio") {
    // A browser sends nothing for a box that is not ticked.
    if (kept || `opened-with-${control.name}` in values) control.checked = kept?.includes(control.value) ?? false;
  } else if (!kept || NEVER_KEPT.includes(control.type) || control.type === "submit") {
    return;
  } else if (control.options) {
    for (const option of control.options) option.selected = kept.includes(option.value);
  } else if (control.type !== "hidden" || `opened-with-${control.name}` in values || control.name.startsWith("opened-with-")) {
    // The old fingerprints go back too, so that a colleague's change since then is still noticed.
    control.value = kept[0];
  }
}

// Otherwise the browser would suggest one person's entries, such as a resident's name, to whoever uses it next.
for (const form of document.forms) {
  if (!form.querySelector('[type="password"]')) form.setAttribute("autocomplete", "off");
}
addEventListener("input", (event) => event.target.form && typedIn.add(event.target.form));
addEventListener("submit", ignoreSecondTap);
document.addEventListener("clara:signing-out", keepUnsaved);
document.querySelectorAll("[data-restore]").forEach(restore);
