// Talks to the Replyguard server, and backs off when it fails.
/* global loadSettings, hostPermission */
/* exported scoreComments, scoreTexts, checkServer */

// Under the 30 seconds after which Chrome stops a service worker that waits for an answer.
const REQUEST_TIMEOUT_MS = 20_000;
const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 600_000;

/** @typedef {{body?: any, problem?: Problem, waitMs?: number}} Answer */

/**
 * @param {Settings} settings
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
async function callApi({ server, token }, path, body) {
  if (!(await chrome.permissions.contains(hostPermission(server)))) return { problem: "permission" };
  let response;
  try {
    response = await fetch(`${server}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: body && JSON.stringify(body),
      credentials: "omit",
      referrerPolicy: "no-referrer",
      // Comments go to the address that the viewer chose, and nowhere else.
      redirect: "manual",
      cache: "no-store",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
  } catch {
    return { problem: "unreachable" };
  }
  if (response.ok) return { body: await response.json().catch(() => null) };
  if (response.status === 401) return { problem: "token", waitMs: LONGEST_BACKOFF_MS };
  if (response.status === 429) return { problem: "busy", waitMs: retryAfterMs(response) };
  return { problem: response.status >= 500 ? "failing" : "not_replyguard" };
}

/** @param {Response} response */
function retryAfterMs(response) {
  return Math.min(Number(response.headers.get("Retry-After")) * 1000 || 0, LONGEST_RETRY_AFTER_MS);
}

/**
 * Session storage holds it, so that all tabs back off together and a stopped service worker remembers.
 * @param {Settings} settings
 * @returns {Promise<(Failure & {attempts: number}) | undefined>}
 */
async function lastFailure({ server, token }) {
  const { failure } = /** @type {any} */ (await chrome.storage.session.get("failure"));
  return failure?.server === server && failure.token === token ? failure : undefined;
}

function forgetFailure() {
  return chrome.storage.session.remove("failure");
}

/**
 * @param {SentComment[]} comments
 * @param {Settings["sensitivity"]} sensitivity
 * @returns {Promise<{results: Verdict[]} | Failure>}
 */
async function scoreComments(comments, sensitivity) {
  const settings = await loadSettings();
  const earlier = await lastFailure(settings);
  if (earlier && earlier.retryAt > Date.now()) return earlier;

  const {
    body,
    problem = "not_replyguard",
    waitMs = 0,
  } = await callApi(settings, "score", { comments, sensitivity });
  if (Array.isArray(body?.results) && body.results.length === comments.length) {
    if (earlier) await forgetFailure();
    return body;
  }
  const attempts = earlier?.attempts ?? 0;
  // The random share keeps viewers from all coming back in the same instant.
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** attempts, LONGEST_BACKOFF_MS) * (1 + Math.random() / 4);
  const failure = { problem, retryAt: Date.now() + Math.max(waitMs, backoffMs), attempts: attempts + 1 };
  await chrome.storage.session.set({
    failure: { ...failure, server: settings.server, token: settings.token },
  });
  return failure;
}

/**
 * @param {ScoreMessage} message
 * @returns {Promise<ScoreAnswer>}
 */
async function scoreTexts({ texts, sensitivity }) {
  if (!texts.length) return { results: [] };
  const answer = await scoreComments(/** @type {any} */ (texts.map((text) => ({ text }))), sensitivity);
  if (!("results" in answer)) return answer;
  const results = answer.results.map((verdict, place) => ({
    ...verdict,
    // Without a thread, `review` says whether its own words reach the viewer's sensitivity.
    abusive: verdict.review,
    spam: Boolean(verdict.spam),
    words: verdict.spans.map((span) => [...texts[place]].slice(...span).join("")),
  }));
  return { results };
}

/** @returns {Promise<{problem?: Problem}>} */
async function checkServer() {
  const settings = await loadSettings();
  const earlier = await lastFailure(settings);
  if (earlier?.problem === "busy" && earlier.retryAt > Date.now()) return earlier;

  const { body, problem = "not_replyguard" } = await callApi(settings, "status");
  if (!body?.limits) return { problem };
  // A server can answer here and still fail to score. Only scoring shows that this is over.
  if (earlier?.problem === "failing" && earlier.retryAt > Date.now()) return earlier;
  await forgetFailure();
  return {};
}
