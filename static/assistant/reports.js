// Follows a report while it is written, and opens the evidence map for a citation that leads there.
const EVERY_MS = 600;
const writing = document.querySelector("[data-progress]");

async function follow() {
  const doing = document.getElementById("doing");
  try {
    const response = await fetch(writing.dataset.progress, {
      headers: { "X-Clara-Background": "1" },
      redirect: "manual",
      cache: "no-store",
    });
    // Signed out, or the report has gone: the page itself says which.
    if (response.status < 500 && !response.ok) return location.reload();
    const progress = await response.json();
    if (!progress.writing) return location.reload();
    writing.querySelector("progress").value = progress.percent;
    if (doing.textContent !== progress.doing) doing.textContent = progress.doing;
  } catch {
    doing.textContent = "Waiting for the server. The report will carry on from where it was.";
  }
  setTimeout(follow, EVERY_MS);
}

if (writing) setTimeout(follow, EVERY_MS);
document.querySelector("[data-print]")?.addEventListener("click", () => print());
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#claim-"]');
  if (link) document.getElementById(link.hash.slice(1)).closest("details").open = true;
});
