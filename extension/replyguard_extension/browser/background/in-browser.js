// Scores in this browser. The model stays loaded for as long as a tab that used it is on YouTube.
/* global loadSettings */

import { judgeAll } from "./model.js";

// Under the 30 idle seconds after which a browser stops this script, and so frees the model.
const KEEP_ALIVE_MS = 20_000;

/** @type {Worker | undefined} */
let worker;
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
    return { results: await inTurn(message) };
  } catch (error) {
    console.error(error);
    return { problem: "model" };
  }
}

/** @param {ScoreMessage} message */
function inTurn(message) {
  // Chrome runs this script in a worker, which can start no other.
  const judge = "Worker" in globalThis ? judgeInWorker : judgeAll;
  return navigator.locks.request("model", () => judge(message));
}

/**
 * Firefox runs all extensions on one thread, and keeps a stopped script's memory. It frees a worker's.
 * @param {ScoreMessage} message
 * @returns {Promise<Verdict[]>}
 */
function judgeInWorker(message) {
  return new Promise((resolve, reject) => {
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (error) => {
      stopWorker();
      reject(error);
    };
    worker.postMessage(message);
  });
}

function stopWorker() {
  worker?.terminate();
  worker = undefined;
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
  navigator.locks.request("model", stopWorker);
}
