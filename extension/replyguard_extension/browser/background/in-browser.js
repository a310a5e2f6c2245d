// Scores in this browser. The model stays loaded for as long as a tab that used it is on YouTube.
/* global loadSettings */

import { Model } from "./model.js";

// Under the 30 idle seconds after which a browser stops this script, and so frees the model.
const KEEP_ALIVE_MS = 20_000;

/** @type {Model | undefined} */
let model;
/** @type {Set<number>} */
const tabs = new Set();
let timer = 0;

/**
 * @param {ScoreMessage} message
 * @param {number | undefined} tab
 * @returns {Promise<Attempt>}
 */
export async function askModel(message, tab) {
  if (tab !== undefined) tabs.add(tab);
  timer ||= setInterval(keepAlive, KEEP_ALIVE_MS);
  try {
    return { results: await navigator.locks.request("model", () => judgeAll(message)) };
  } catch (error) {
    console.error(error);
    return { problem: "model" };
  }
}

/** @param {ScoreMessage} message */
async function judgeAll({ texts, sensitivity }) {
  model ??= await Model.load();
  if (!texts.length) for (const route of model.manifest.encoders.keys()) await model.encoder(route);
  const verdicts = [];
  for (const text of texts) verdicts.push(await model.judge(text, sensitivity));
  return verdicts;
}

async function keepAlive() {
  // Both browsers count this call as activity. Firefox does not count the two below.
  chrome.runtime.getPlatformInfo();
  const { server, paused } = await loadSettings();
  if (server || paused) tabs.clear();
  // The message fails once the tab has closed or left YouTube.
  for (const tab of tabs) chrome.tabs.sendMessage(tab, { type: "ping" }).catch(() => tabs.delete(tab));
  if (tabs.size) return;
  clearInterval(timer);
  timer = 0;
}
