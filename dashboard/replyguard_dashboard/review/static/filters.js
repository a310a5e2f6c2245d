/** The filter panel: it holds a period or dates, and forgets its changes unless they are applied. */

const panel = /** @type {HTMLElement} */ (document.getElementById("filter-panel"));
const form = /** @type {HTMLFormElement} */ (panel.closest("form"));

panel.addEventListener("change", ({ target }) => {
  if (target === form.days) form.since.value = form.until.value = "";
  if (target === form.since || target === form.until) form.days.value = "0";
});

panel.addEventListener("beforetoggle", (event) => {
  if (/** @type {ToggleEvent} */ (event).newState !== "closed") return;
  const search = form.q.value;
  form.reset();
  form.q.value = search;
});
