// A server's address: how it is read, and what the browser must allow for it.

// Firefox asks the viewer's consent itself. Chrome refuses this key.
export const CONSENT = /** @type {chrome.permissions.Permissions} */ (
  location.protocol === "moz-extension:"
    ? { data_collection: ["websiteContent", "personalCommunications"] }
    : {}
);

/**
 * Firefox refuses a port in the pattern.
 * @param {string} server
 */
export function permissionFor(server) {
  const { protocol, hostname } = new URL(server);
  return { origins: [`${protocol}//${hostname}/*`], ...CONSENT };
}

/** @param {string} server */
export function isOnThisComputer(server) {
  return ["127.0.0.1", "localhost", "[::1]"].includes(new URL(server).hostname);
}

/** @param {string} server */
export function isExposed(server) {
  return server.startsWith("http:") && !isOnThisComputer(server);
}

/**
 * Read what a viewer pasted: a connect link, or the address of any page of the server.
 * @param {string} pasted
 * @returns {{server: string, token: string | null} | undefined} The token is null unless a link gave one.
 */
export function readConnection(pasted) {
  // A link copied from the end of a sentence brings its full stop.
  const text = pasted.trim().replace(/\.$/, "");
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `https://${text}`;
  // Two addresses run together can parse as a third.
  if (/\s|:\/\/.*:\/\//.test(text) || !URL.canParse(address)) return undefined;
  const isLocal = !hasScheme && isOnThisComputer(address);
  const url = new URL(isLocal ? `http://${text}` : address);
  if (!["http:", "https:"].includes(url.protocol) || !/^[\w.:[\]-]+$/.test(url.hostname)) return undefined;
  const token = new URLSearchParams(url.hash.slice(1)).get("token");
  if (!/^[!-~]*$/.test(token ?? "")) return undefined;
  // A proxy may serve Replyguard under a path of its own.
  const prefix = url.pathname.replace(/\/(viewers|api\/v1|channels|sign-in)(\/.*)?$|\/+$/, "");
  return { server: url.origin + prefix, token };
}
