// Safari slides the page up under its keyboard, taking Help with it. This fits the page to what can be seen.

export function fitToVisibleScreen() {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const fit = () => {
    // Someone who has pinched to zoom needs to move about the page freely.
    const zoomed = viewport.scale > 1.01;
    document.body.style.setProperty("--visible-top", zoomed ? "" : `${viewport.offsetTop}px`);
    document.body.style.setProperty("--visible-height", zoomed ? "" : `${viewport.height}px`);
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}
