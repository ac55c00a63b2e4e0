// Opens the resident's page, with its Help button, when the server cannot. Nothing of a resident's is ever cached.
const CACHE = "clara-{{ version }}";
const SPARE_PAGE = "{% url 'offline' %}";
const PAGES = ["/", "{% url 'chat' %}", "{% url 'pair' %}"];
const FILES = {{ files|safe }};
const WAIT_MS = 4000;

// Once the server has failed, the rest of the page comes from the cache, rather than wait for each file in turn.
let failing = false;

addEventListener("install", (event) => {
  skipWaiting();
  const requests = [SPARE_PAGE, ...FILES].map((path) => new Request(path, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

addEventListener("activate", (event) => event.waitUntil(takeOver()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.mode === "navigate") {
    failing = false;
    if (PAGES.includes(path)) event.respondWith(fetchOr(request, SPARE_PAGE));
  } else if (request.method === "GET" && FILES.includes(path)) {
    event.respondWith(fetchOr(request, path));
  }
});

async function takeOver() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function fetchOr(request, sparePath) {
  const spare = await caches.match(sparePath, { cacheName: CACHE, ignoreVary: true });
  if (!spare) return fetch(request);
  if (failing) return spare;
  const tooSlow = new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  const response = await Promise.race([fetch(request).catch(() => null), tooSlow]);
  if (response && response.status < 500) return response;
  failing = true;
  return spare;
}
