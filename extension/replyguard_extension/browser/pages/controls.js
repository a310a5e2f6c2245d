// What the popup and the settings page share.
/* global CATEGORIES, loadSettings */

const MODES = { highlight: "Highlight", blur: "Blur", hide: "Hide", off: "Off" };

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** A row for each topic: its name, room for a count, and what to do with its abuse. */
export function addCategories() {
  for (const [category, subject] of Object.entries(CATEGORIES)) {
    // "Politics: Hide" alone would read as hiding all talk of politics.
    const name = ["spam", "blocked"].includes(category) ? subject : `Abuse · ${subject}`;
    const [row, title, count, choice] = ["label", "span", "b", "select"].map((tag) =>
      document.createElement(tag),
    );
    row.className = "category";
    row.style.setProperty("--colour", `var(--${category})`);
    title.textContent = name;
    count.id = `${category}-count`;
    choice.dataset.setting = category;
    choice.ariaLabel = `${name}: what to do`;
    choice.append(...Object.entries(MODES).map(([mode, label]) => new Option(label, mode)));
    row.append(title, count, choice);
    byId("categories").append(row);
  }
}

/** Keep every control that has a data-setting equal to that setting, in both directions. */
export async function bindSettings() {
  /** @type {NodeListOf<HTMLInputElement>} */
  const controls = document.querySelectorAll("[data-setting]");
  const settings = await loadSettings();
  for (const control of controls) {
    const name = /** @type {keyof Settings} */ (control.dataset.setting);
    const property = control.type === "checkbox" ? "checked" : "value";
    Object.assign(control, { [property]: settings[name] });
    control.addEventListener("input", () => chrome.storage.local.set({ [name]: control[property] }));
    chrome.storage.local.onChanged.addListener(({ [name]: change }) => {
      const isBeingEdited = document.hasFocus() && control === document.activeElement;
      if (change && !isBeingEdited) Object.assign(control, { [property]: change.newValue });
    });
  }
}
