/* global isOnThisComputer */

/**
 * Read what a viewer pasted: a connect link, or the address of any page of the server.
 * @param {string} pasted
 * @returns {{server: string, token: string | null} | undefined} The token is null unless a link gave one.
 */
export function readConnection(pasted) {
  const text = pasted.trim();
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `https://${text}`;
  if (/\s/.test(text) || !URL.canParse(address)) return undefined;
  const isLocal = !hasScheme && isOnThisComputer(address);
  const url = new URL(isLocal ? `http://${text}` : address);
  if (!["http:", "https:"].includes(url.protocol) || !/^[\w.:[\]-]+$/.test(url.hostname)) return undefined;
  // A proxy may serve Replyguard under a path of its own.
  const prefix = url.pathname.replace(/\/(viewers|api\/v1|channels|sign-in)(\/.*)?$|\/+$/, "");
  return { server: url.origin + prefix, token: new URLSearchParams(url.hash.slice(1)).get("token") };
}
