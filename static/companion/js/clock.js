// The day, the time of day and the night theme, by the home's clock and not the tablet's.

const TICK_MS = 30000;
const NIGHT_THEME = { from: 20, until: 7 };
const root = document.documentElement;
let skew = 0;

export function startClock() {
  const tick = async () => {
    await askServer();
    show(new Date(Date.now() + skew));
  };
  tick();
  setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", tick);
}

// A tablet with no route to the internet can be days out.
async function askServer() {
  try {
    const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(3000) });
    const serverTime = Date.parse(response.headers.get("Date"));
    if (serverTime) skew = serverTime - Date.now();
  } catch {
    // Offline: the last known difference still holds.
  }
}

function show(now) {
  const format = (options) => now.toLocaleString("en-GB", { timeZone: root.dataset.timeZone || undefined, ...options });
  const hour = Number(format({ hour: "numeric", hourCycle: "h23" }));
  root.dataset.theme = hour >= NIGHT_THEME.from || hour < NIGHT_THEME.until ? "night" : "day";
  write("day", dayAndPart(format({ weekday: "long" }), hour));
  write("date", `${format({ day: "numeric", month: "long" })},`);
  write("time", format({ hour: "numeric", minute: "2-digit", hourCycle: "h12" }));
}

// The same hours as Situation.part_of_day, so that the page and Clara agree.
function dayAndPart(weekday, hour) {
  // At 3 a.m. on a Friday, "Friday night" would mean the night to come.
  if (hour < 5) return `${weekday}, night-time`;
  if (hour < 12) return `${weekday} morning`;
  if (hour < 17) return `${weekday} afternoon`;
  return `${weekday} ${hour < 21 ? "evening" : "night"}`;
}

function write(id, text) {
  const element = document.getElementById(id);
  if (element && element.textContent !== text) element.textContent = text;
}
