// Hands texts to the model or to the server, backs off when that fails, and says how it is going.
/* global loadSettings */

import { askModel } from "./in-browser.js";
import { askServer } from "./server.js";

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;
// As long as a page waits before it shows comments as not checked.
const SLOW_MS = 4000;

/** @type {Set<{server: string, since: number}>} */
const unanswered = new Set();

/**
 * @param {ScoreMessage} message
 * @param {number | undefined} tab
 * @returns {Promise<ScoreAnswer>}
 */
export async function score(message, tab) {
  const settings = await loadSettings();
  const { server, token } = settings;
  // A server has nothing to prepare, and need not learn that a page was opened.
  if (!message.texts.length && (server || settings.paused)) return { results: [] };
  const earlier = await lastFailure(settings);
  if (earlier && earlier.retryAt > Date.now()) return { problem: earlier.problem, retryAt: earlier.retryAt };

  const request = { server, since: Date.now() };
  unanswered.add(request);
  const attempt = await (server ? askServer(settings, message) : askModel(message, tab));
  unanswered.delete(request);
  if ("results" in attempt) {
    if (earlier) await forgetFailure();
    return attempt;
  }
  const attempts = earlier?.attempts ?? 0;
  // The random share keeps viewers from all coming back in the same instant.
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** attempts, LONGEST_BACKOFF_MS) * (1 + Math.random() / 4);
  const failure = {
    problem: attempt.problem,
    retryAt: Date.now() + Math.max(attempt.waitMs ?? 0, backoffMs),
  };
  await chrome.storage.session.set({ failure: { ...failure, attempts: attempts + 1, server, token } });
  return failure;
}

/**
 * What keeps comments from being checked now, if anything.
 * @returns {Promise<Problem | undefined>}
 */
export async function currentProblem() {
  const settings = await loadSettings();
  const earlier = await lastFailure(settings);
  if (!settings.server) return earlier?.problem;
  if (earlier?.problem === "busy" && earlier.retryAt > Date.now()) return "busy";

  const problem = await problemWith(settings);
  if (problem) return problem;
  // A server can answer for no comments and still fail on real ones. A page that has some tries again soon.
  const isSlow = [...unanswered].some(
    ({ server, since }) => server === settings.server && since + SLOW_MS < Date.now(),
  );
  if (isSlow) return "slow";
  if (!earlier) return undefined;
  const isMended = ["unreachable", "permission", "token", "busy"].includes(earlier.problem);
  if (!isMended && earlier.retryAt + 2 * SLOW_MS > Date.now()) return earlier.problem;
  await forgetFailure();
  return undefined;
}

/**
 * Asks for the scores of no comments.
 * @param {Connection} connection
 */
export async function problemWith(connection) {
  const attempt = await askServer(connection, { type: "score", texts: [], sensitivity: "medium" }, SLOW_MS);
  return "problem" in attempt ? attempt.problem : undefined;
}

/**
 * Session storage holds it, so that all tabs back off together and a stopped service worker remembers.
 * @param {Connection} connection
 * @returns {Promise<(Failure & {attempts: number}) | undefined>}
 */
async function lastFailure({ server, token }) {
  const { failure } = /** @type {any} */ (await chrome.storage.session.get("failure"));
  return failure?.server === server && failure.token === token ? failure : undefined;
}

function forgetFailure() {
  return chrome.storage.session.remove("failure");
}
