/** Behaviour that every page shares. */
import { localizeTimes, showWords } from "./text.js";

const BUSY_MILLISECONDS = 8000;

/** @param {Element} button */
async function copyFrom(button) {
  const input = /** @type {HTMLInputElement} */ (button.previousElementSibling);
  input.select();
  // Browsers offer the clipboard only on HTTPS and on this computer.
  if (window.isSecureContext) await navigator.clipboard.writeText(input.value);
  button.textContent = window.isSecureContext ? "Copied" : "Selected";
}

document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (button?.matches("[data-reveal]") && button.parentElement) showWords(button.parentElement, true);
  if (button?.matches("[data-copy]")) copyFrom(button);
  if (button?.matches("[data-print]")) window.print();
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button || event.defaultPrevented || button.closest("dialog")) return;
  if (button.ariaBusy === "true") event.preventDefault();
  button.ariaBusy = "true";
  // A download leaves the page in place, so the button must come back by itself.
  setTimeout(() => (button.ariaBusy = null), BUSY_MILLISECONDS);
});

// Keeps the empty fields of a filter out of the address.
document.addEventListener("formdata", (event) => {
  const { formData, target } = /** @type {FormDataEvent} */ (event);
  if (/** @type {HTMLFormElement} */ (target).method !== "get") return;
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
}, true);

// The server counts days in the reader's time zone.
document.cookie = `replyguard_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=2592000; samesite=lax`;

localizeTimes(document);
