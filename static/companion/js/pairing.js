// Whom this tablet serves, and what the page must know of them when it opens without the server.

import { load, save } from "./storage.js";

const SETTINGS = "clara.settings";
const REFRESH_EVERY_MS = 24 * 60 * 60 * 1000;
const PERSONAL_PARTS = ["welcome", "home-name"];

const pairedResident = () => document.cookie.match(/(?:^|; )clara_resident=(\d+)/)?.[1];

/** The resident that this page was opened for. The spare page, which names nobody, asks the cookie. */
export const resident = document.body.dataset.resident || pairedResident();

let refreshedAt = document.body.dataset.resident ? performance.now() : -Infinity;

/** Whether the tablet has been paired with someone else since this page opened, as in another tab. */
export function hasChangedHands() {
  return Boolean(resident) && (pairedResident() ?? resident) !== resident;
}

/** Never anything that was said: only whether chat is on, whether to speak of the bell, and how to read aloud. */
export function remember(settings) {
  save(SETTINGS, { ...remembered(), ...settings, resident });
}

export function remembered() {
  const settings = load(SETTINGS);
  return settings && settings.resident === resident ? settings : {};
}

/** Fills in the spare page without reloading it under a finger. Once a day it also renews the pairing's cookies. */
export async function refreshPage() {
  if (performance.now() - refreshedAt < REFRESH_EVERY_MS) return;
  const html = await fetch("/chat/").then((response) => response.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (!fresh.getElementById("welcome") || !fresh.body.dataset.resident || hasChangedHands()) return;
  refreshedAt = performance.now();
  for (const id of PERSONAL_PARTS) document.getElementById(id).replaceWith(fresh.getElementById(id));
  document.getElementById("clock").hidden = fresh.getElementById("clock").hidden;
  document.documentElement.dataset.timeZone = fresh.documentElement.dataset.timeZone;
}
