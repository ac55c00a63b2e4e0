{% load static %}// Shows the call-bell message when Clara cannot be reached. Nothing of a resident's is ever cached.
const CACHE = "clara-offline";
const OFFLINE = "{% url 'offline' %}";
const FILES = [
  OFFLINE,
  "{% static 'companion/css/themes.css' %}",
  "{% static 'companion/css/elements.css' %}",
  "{% static 'companion/css/offline.css' %}",
  "{% static 'companion/js/offline.js' %}",
];
const WAIT_MS = 6000;

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  const spare = event.request.mode === "navigate" ? OFFLINE : FILES.includes(path) && path;
  if (spare) event.respondWith(fetchOr(event.request, spare));
});

async function fetchOr(request, spare) {
  const tooSlow = new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  const response = await Promise.race([fetch(request).catch(() => null), tooSlow]);
  return response && response.status < 500 ? response : caches.match(spare, { ignoreVary: true });
}
