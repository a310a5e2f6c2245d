/** Sends the file without leaving the page, so that it stays chosen when the server has a question about it. */

/** @param {ParentNode} page */
const fileField = (page) => /** @type {HTMLInputElement} */ (page.querySelector("#file"));

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.id !== "upload" || event.defaultPrevented) return;
  event.preventDefault();
  const body = new FormData(form);
  body.set("in_place", "yes");
  form.inert = true;
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (response?.status === 201) return location.assign(response.headers.get("Location") ?? "");

  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const answered = page.querySelector("#upload");
  form.inert = false;
  // Any other answer is a page of its own, which the browser shows best.
  if (!answered) return form.submit();
  fileField(answered).files = fileField(form).files;
  form.replaceWith(answered);
  /** @type {HTMLElement | null} */ (answered.querySelector("[type=radio], [aria-invalid]"))?.focus();
});

// Choices made for one file could garble another.
document.addEventListener("change", (event) => {
  if (event.target !== fileField(document)) return;
  for (const answer of document.querySelectorAll("#upload .error, #upload fieldset")) answer.remove();
  for (const field of document.querySelectorAll("input"))
    if (field.matches("#upload [type=text]")) field.value = field.value === field.defaultValue ? "" : field.value;
});

addEventListener("pageshow", () => document.querySelector("#upload")?.removeAttribute("inert"));
