// The Help button: one press of any kind, however long or unsteady.

const SAME_PRESS_MS = 1500;

export function watchHelp(button, callForHelp) {
  let lastCall = -Infinity;
  const press = () => {
    if (performance.now() - lastCall < SAME_PRESS_MS) return;
    lastCall = performance.now();
    callForHelp();
  };
  button.addEventListener("click", press);
  // A finger that rests or slides makes no click.
  button.addEventListener("pointerdown", ({ pointerType }) => pointerType !== "mouse" && press());
  button.addEventListener("contextmenu", (event) => event.preventDefault());
}
