// Says where comments are checked, how that is going, and what to do about it.
/* global loadSettings */

import { isExposed, isOnThisComputer } from "../connection.js";
import { byId } from "./controls.js";

const LATE = "Answers are late, so some comments are not checked yet. Replyguard keeps trying.";

/**
 * @param {Problem} problem
 * @param {Connection} connection
 */
export function explain(problem, { server, token }) {
  if (problem === "model") {
    return "The model could not run in this browser, so comments are not checked. Restart the browser, or connect a server in Settings.";
  }
  const { host } = new URL(server);
  return {
    unreachable: isOnThisComputer(server)
      ? `Cannot reach ${host}. Start it with “replyguard serve”.`
      : `Cannot reach ${host}. Check your connection and the address, or ask its operator.`,
    permission: `The browser has not allowed access to ${host}. Connect to it again in Settings, and allow it.`,
    token: token
      ? `${host} refused the token. Ask its operator for a new connect link.`
      : `${host} needs a token. Ask its operator for a connect link.`,
    busy: `${host} is busy and asked for a pause.`,
    slow: `${host} is too slow to answer. If that lasts, tell its operator.`,
    refused: `${host} refuses to check comments. Tell its operator.`,
    failing: `${host} is failing. If that lasts, tell its operator.`,
    not_replyguard: `${host} does not answer as a Replyguard server. Check the address.`,
  }[problem];
}

/**
 * @param {Problem | undefined} problem
 * @param {Connection} connection
 */
function describe(problem, connection) {
  const { server } = connection;
  if (!server) return problem ? explain(problem, connection) : "Checked in this browser. Nothing is sent.";
  const instead = "To check comments in this browser instead, disconnect it in Settings.";
  if (problem) return `${explain(problem, connection)} ${instead}`;
  const connected = `Connected to ${new URL(server).host}`;
  return isExposed(server)
    ? `${connected} without https, so others on the network can read the comments and the token. ${instead}`
    : `${connected}.`;
}

let latestCheck = 0;

/**
 * @param {() => Promise<boolean | undefined>} [isPageKeptWaiting] A check can pass while real comments fail.
 * @returns {Promise<boolean>} Whether comments can be checked.
 */
export async function showServerState(isPageKeptWaiting) {
  const check = ++latestCheck;
  const settings = await loadSettings();
  /** @type {{problem?: Problem}} */
  const { problem } = await chrome.runtime.sendMessage({ type: "check" });
  const isLate = !problem && Boolean(await isPageKeptWaiting?.());
  const [state, text] = [byId("server-state"), isLate ? LATE : describe(problem, settings)];
  // The answer about an earlier address can come last, and a screen reader repeats what is written again.
  if (check === latestCheck && state.textContent !== text) {
    state.textContent = text;
    state.classList.toggle("trouble", Boolean(problem) || isLate || isExposed(settings.server));
  }
  return !problem;
}
