/** The message that floats over the list. A tap on its text sends it away. */
import { byId } from "./server.js";

const toast = byId("toast");
const [text, undoButton] = /** @type {HTMLElement[]} */ ([...toast.children]);
let timer = 0;

/**
 * @param {string} message
 * @param {{undoable?: boolean, failed?: boolean, seconds?: number}} [options]
 */
export function say(message, { undoable = false, failed = false, seconds = 8 } = {}) {
  text.textContent = message;
  undoButton.hidden = !undoable;
  toast.classList.toggle("failed", failed);
  clearTimeout(timer);
  if (message) timer = setTimeout(() => say(""), seconds * 1000);
}

text.addEventListener("click", () => say(""));

/** @param {unknown} error */
export function complain(error) {
  say(/** @type {Error} */ (error).message, { failed: true, seconds: 20 });
}
