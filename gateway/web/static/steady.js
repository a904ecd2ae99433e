// Keeps the play page from shifting under the pointer.

/** Call the result before each change to `box`, and what is below it never moves up. */
export function heightKeeper(box, viewSwitch) {
  const release = () => box.style.removeProperty("min-height");
  addEventListener("resize", release);
  viewSwitch.addEventListener("click", release);
  return () => box.style.setProperty("min-height", `${box.getBoundingClientRect().height}px`);
}

/** Runs `change`, and scrolls by as much as that has moved `box`. */
export function keepInPlace(box, change) {
  const { top, height } = box.getBoundingClientRect();
  change();
  const shift = box.getBoundingClientRect().top - top;
  if (height && shift) scrollBy(0, shift);
}

/** Call the result when a move is made: the rest of a double click would hit what comes next. */
export function doubleClickGuard() {
  let isSpent = false;
  function guard(event) {
    if (event.type === "mousedown" && event.detail <= 1) isSpent = false;
    if (!isSpent || event.detail <= 1) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) addEventListener(type, guard, { capture: true });
  return () => (isSpent = true);
}
