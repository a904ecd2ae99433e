// Keyboard focus in a drawing, which is rebuilt for each position.

const BUTTONS = "button:enabled, [role=button]";
const STOPS = ":is(button:enabled, input, [tabindex='0']):not([tabindex='-1'])";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let lastKey = null;
let newest = null;

const isLast = (node) => node.dataset.key === lastKey;

/**
 * Call it while the old drawing is still in the page. The focus goes to what has `data-focus`, else
 * to the same `data-key`, else to the first control. Between turns the root holds it.
 */
export function keepFocus(root) {
  const focused = document.activeElement;
  newest = root;
  if (!focused?.closest(".drawing")) return;
  lastKey = focused.dataset.key ?? lastKey;
  queueMicrotask(() => {
    const stops = [...newest.querySelectorAll(STOPS)];
    const next = newest.querySelector("[data-focus]") ?? stops.find(isLast) ?? stops[0] ?? newest;
    next.focus({ preventScroll: true });
  });
}

/**
 * Makes a group's buttons one stop for Tab, at first the one with `data-start`. Left and right go
 * through them in order, so that each can be reached however they lie.
 */
export function useArrowKeys(group) {
  const buttons = [...group.querySelectorAll(BUTTONS)];
  const stopAt = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  stopAt(buttons.find(isLast) ?? group.querySelector("[data-start]") ?? buttons[0]);
  group.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || !buttons.includes(event.target)) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    const next = dx ? buttons[buttons.indexOf(event.target) + dx] : neighbour(event.target, buttons, dy);
    if (!next) return;
    stopAt(next);
    next.focus();
  });
}

/** The nearest button above or below; straight ahead counts as nearer. */
function neighbour(from, buttons, dy) {
  const [x, y] = centre(from);
  let [best, least] = [null, Infinity];
  for (const button of buttons) {
    const [toX, toY] = centre(button);
    const ahead = (toY - y) * dy;
    const cost = ahead + 3 * Math.abs(toX - x);
    if (ahead > 2 && cost < least) [best, least] = [button, cost];
  }
  return best;
}

function centre(button) {
  const box = (button.querySelector(".halo") ?? button).getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}
