// Says how the server is, and what to do about it.
/* global loadSettings, isOnThisComputer */

import { byId } from "./controls.js";

/**
 * @param {Problem} problem
 * @param {Settings} settings
 */
function explain(problem, { server, token }) {
  const { host } = new URL(server);
  return {
    model: "The model could not run in this browser.",
    unreachable: isOnThisComputer(server)
      ? `Cannot reach ${host}. Start it with “replyguard serve”, or paste a connect link in Settings.`
      : `Cannot reach ${host}. Check your connection and the address in Settings, or ask its operator.`,
    permission: `The browser has not allowed access to ${host}. Press Connect in Settings, and allow it.`,
    token: token
      ? `${host} refused the token. Ask its operator for a new connect link, and paste it in Settings.`
      : `${host} needs a token. Ask its operator for a connect link, and paste it in Settings.`,
    busy: `${host} is busy and asked for a pause. Checking goes on by itself shortly.`,
    failing: `${host} is failing. Replyguard keeps trying; if it lasts, tell its operator.`,
    not_replyguard: `${host} does not answer as a Replyguard server. Check the address in Settings.`,
  }[problem];
}

/**
 * @param {string} message
 * @param {boolean} trouble
 */
export function showState(message, trouble) {
  byId("server-state").textContent = message;
  byId("server-state").classList.toggle("trouble", trouble);
}

let latestCheck = 0;

/** @returns {Promise<boolean>} Whether the server is ready. */
export async function showServerState() {
  const check = ++latestCheck;
  const settings = await loadSettings();
  /** @type {{problem?: Problem}} */
  const { problem } = await chrome.runtime.sendMessage({ type: "check" });
  const message = problem ? explain(problem, settings) : `Connected to ${new URL(settings.server).host}.`;
  // The answer about an earlier address can come last.
  if (check === latestCheck) showState(message, Boolean(problem));
  return !problem;
}
