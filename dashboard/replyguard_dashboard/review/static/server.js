/** The list's requests. Its addresses, with the filter in them, are data attributes of the list. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const list = /** @type {Record<string, string>} */ (byId("review").dataset);

/** The server said no, so nothing was saved. After any other error that is not known. */
export class Refusal extends Error {
  /** @param {{error: string, html?: string, cards?: string}} answer For edited comments, a dialog and new cards. */
  constructor(answer) {
    super(answer.error);
    this.answer = answer;
  }
}

/**
 * @param {URL | string} address
 * @param {RequestInit} [options]
 */
async function ask(address, options) {
  const response = await fetch(address, { ...options, headers: { Accept: "application/json" } }).catch(() => {
    throw new Error("Replyguard cannot be reached. Check that it is running, then try again.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.status < 500 && answer?.error) throw new Refusal(answer);
  throw new Error(answer?.error ?? `The server answered with error ${response.status}. Try again.`);
}

/**
 * @param {string} address
 * @param {Record<string, string>} [query]
 */
export function get(address, query = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return ask(url);
}

/**
 * @param {string} address
 * @param {Record<string, string>} form
 */
export function post(address, form) {
  return ask(address, { method: "POST", body: new URLSearchParams({ ...form, csrf_token: list.csrf }) });
}
