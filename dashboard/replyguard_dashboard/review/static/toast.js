/** The message that floats over the list. A tap on its text dismisses it. */
import { byId } from "./server.js";

const toast = byId("toast");
const [text, undoButton] = /** @type {HTMLElement[]} */ ([...toast.children]);
let timer = 0;

/**
 * @param {string} message
 * @param {{undoable?: boolean, failed?: boolean, seconds?: number}} [options]
 */
export function showMessage(message, { undoable = false, failed = false, seconds = 8 } = {}) {
  text.textContent = message;
  undoButton.hidden = !undoable;
  toast.classList.toggle("failed", failed);
  clearTimeout(timer);
  if (message) timer = setTimeout(() => showMessage(""), seconds * 1000);
}

text.addEventListener("click", () => showMessage(""));

/** @param {unknown} error */
export function showError(error) {
  showMessage(/** @type {Error} */ (error).message, { failed: true, seconds: 20 });
}
