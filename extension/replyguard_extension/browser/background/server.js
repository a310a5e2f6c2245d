// Scores on the server that the viewer has connected.

import { permissionFor } from "../connection.js";

// Under the 30 seconds after which Chrome stops a service worker that waits for an answer.
const REQUEST_TIMEOUT_MS = 20_000;
const REFUSED_TOKEN_WAIT_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 600_000;

/**
 * @param {Connection} connection
 * @param {ScoreMessage} message
 * @returns {Promise<Attempt>}
 */
export async function askServer({ server, token }, { texts, sensitivity }, timeoutMs = REQUEST_TIMEOUT_MS) {
  if (!(await chrome.permissions.contains(permissionFor(server)))) return { problem: "permission" };
  const signal = AbortSignal.timeout(timeoutMs);
  const response = await fetch(`${server}/api/v1/score`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ comments: texts.map((text) => ({ text })), sensitivity }),
    credentials: "omit",
    referrerPolicy: "no-referrer",
    // Comments go to the address that the viewer chose, and nowhere else.
    redirect: "manual",
    cache: "no-store",
    signal,
  }).catch(() => undefined);
  if (!response) return { problem: signal.aborted ? "slow" : "unreachable" };
  if (!response.ok) return refusal(response);
  try {
    const { results } = await response.json();
    if (results.length !== texts.length) return { problem: "not_replyguard" };
    return { results: texts.map((text, place) => verdictOn(text, results[place])) };
  } catch {
    return { problem: signal.aborted ? "slow" : "not_replyguard" };
  }
}

/**
 * @param {Response} response
 * @returns {Attempt}
 */
function refusal({ status, headers }) {
  if (status === 401) return { problem: "token", waitMs: REFUSED_TOKEN_WAIT_MS };
  if (status === 429) {
    const waitMs = Math.min(Number(headers.get("Retry-After")) * 1000 || 0, LONGEST_RETRY_AFTER_MS);
    return { problem: "busy", waitMs };
  }
  if ([403, 413, 422].includes(status)) return { problem: "refused" };
  return { problem: status >= 500 ? "failing" : "not_replyguard" };
}

/**
 * @param {string} text
 * @param {ApiVerdict} verdict
 * @returns {Verdict}
 */
function verdictOn(text, { review, spam, topic, kinds, spans, unchecked }) {
  // Spans count code points, and JavaScript strings do not.
  const words = spans.map((span) => [...text].slice(...span).join(""));
  // Without a thread, `review` says whether its own words reach the viewer's sensitivity.
  return { abusive: review, spam: Boolean(spam), topic, kinds, words, unchecked };
}
