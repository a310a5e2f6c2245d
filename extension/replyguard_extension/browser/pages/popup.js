/* global CATEGORIES, loadSettings */

import { addCategories, bindSettings, byId } from "./controls.js";
import { showServerState } from "./server-state.js";

const REFRESH_MS = 400;
const RECHECK_MS = 2000;

/**
 * @param {"summary" | "jump" | "retry"} type
 * @returns {Promise<Summary | undefined>} Nothing where the content script does not run.
 */
async function askPage(type) {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return tab?.id === undefined ? undefined : chrome.tabs.sendMessage(tab.id, { type }).catch(() => undefined);
}

/** @param {Summary["counts"]} counts */
function describe({ all, unchecked, waiting }) {
  if (!all) return "No comments yet. They are checked as YouTube loads them.";
  const parts = Object.entries({ "not checked": unchecked, waiting })
    .filter(([, count]) => count)
    .map(([name, count]) => `${count} ${name}`);
  return `${[`${all} ${all === 1 ? "comment" : "comments"} loaded`, ...parts].join(", ")}.`;
}

async function showPage() {
  const [summary, settings] = await Promise.all([askPage("summary"), loadSettings()]);
  const { paused } = settings;
  const counts = paused ? undefined : summary?.counts;
  const categories = /** @type {Category[]} */ (Object.keys(CATEGORIES));
  for (const category of categories) byId(`${category}-count`).textContent = String(counts?.[category] ?? "");
  byId("jump").disabled = !categories.some((category) => counts?.[category]);
  byId("unreadable").hidden = paused || !summary?.unreadable;
  byId("page").hidden = !byId("unreadable").hidden && !counts?.all;
  const isOff = categories.every((category) => category === "blocked" || settings[category] === "off");
  if (paused) byId("page").textContent = "Paused. Nothing is checked or marked.";
  else if (isOff) byId("page").textContent = "Abuse and spam are off, so comments are not checked.";
  else if (counts) byId("page").textContent = describe(counts);
  else byId("page").textContent = "Open a YouTube page. If this is one, reload it.";
}

async function followState(wasReady = false) {
  const isReady = await showServerState(async () => (await askPage("summary"))?.outage);
  if (isReady && !wasReady) askPage("retry");
  setTimeout(followState, RECHECK_MS, isReady);
}

addCategories();
bindSettings();
byId("jump").addEventListener("click", () => askPage("jump"));
byId("options").addEventListener("click", () => chrome.runtime.openOptionsPage());
showPage();
setInterval(showPage, REFRESH_MS);
followState();
