// The first-run page. Its sample is drawn by the scripts that draw on YouTube.
/* global CATEGORIES, loadSettings, Policy, marks */

import { byId } from "./controls.js";

const categories = /** @type {Category[]} */ (Object.keys(CATEGORIES));
const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<HTMLElement, PageComment>} */
const sample = new Map();
for (const element of document.querySelectorAll("article")) {
  const { kind = "", word = "", spam } = element.dataset;
  /** @type {Verdict} */
  const verdict = {
    abusive: Boolean(kind),
    spam: spam !== undefined,
    topic: "other",
    kinds: [kind],
    words: [word],
    unchecked: null,
  };
  sample.set(element, { element, id: null, author: "", text: element.innerText, isChat: false, verdict });
}

async function draw() {
  const settings = await loadSettings();
  const policy = new Policy({ ...settings, paused: false });
  for (const comment of sample.values()) {
    comment.decision = policy.decide(comment, false);
    marks.show(comment.element, comment.decision);
  }
  for (const choice of byId("modes").querySelectorAll("input")) {
    choice.checked = categories.every((category) => settings[category] === choice.value);
  }
}

function followTheme() {
  document.documentElement.toggleAttribute("dark", darkTheme.matches);
}

byId("modes").addEventListener("change", ({ target }) => {
  const { value } = /** @type {HTMLInputElement} */ (target);
  for (const comment of sample.values()) comment.revealed = false;
  chrome.storage.local.set(Object.fromEntries(categories.map((category) => [category, value])));
});
marks.revealOnClick(sample, draw);
chrome.storage.local.onChanged.addListener(draw);
darkTheme.addEventListener("change", followTheme);
followTheme();
draw();
