/** A decision moves the next card, or a dialog, under the finger. A double tap must not act on that too. */
const MOVING_BUTTONS = "[data-action], [data-undo], #toast button, dialog button";
const DOUBLE_TAP_MILLISECONDS = 600;
const DOUBLE_TAP_PIXELS = 30;

/** @type {MouseEvent | undefined} */
let lastTap;

/** @param {MouseEvent} event */
function isSecondTap(event) {
  if (!lastTap || event.timeStamp - lastTap.timeStamp > DOUBLE_TAP_MILLISECONDS) return false;
  return Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP_PIXELS;
}

/** @param {MouseEvent} event */
export function ignoreSecondTap(event) {
  // A click from the keyboard has no position.
  if (event.detail === 0) return;
  if (isSecondTap(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (/** @type {Element} */ (event.target).closest(MOVING_BUTTONS)) {
    lastTap = event;
  }
}
