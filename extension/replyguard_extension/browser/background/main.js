// The background script. It keeps nothing in memory, since the browser stops it whenever it is idle.
/* global importScripts, scoreComments, scoreTexts, checkServer */

// Firefox loads these from the manifest.
if (typeof importScripts === "function") importScripts("../settings.js", "server.js");

chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === "install") chrome.tabs.create({ url: chrome.runtime.getURL("pages/welcome.html") });
});

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (message.type === "score" && message.texts) scoreTexts(message).then(respond);
  else if (message.type === "score") scoreComments(message.comments, message.sensitivity).then(respond);
  else if (message.type === "check") checkServer().then(respond);
  else if (message.type === "badge") showBadge(sender.tab?.id, message).then(respond);
  else return false;
  return true;
});

/**
 * @param {number | undefined} tabId
 * @param {{count: number, trouble: boolean}} badge
 */
async function showBadge(tabId, { count, trouble }) {
  const number = count > 999 ? "999+" : String(count || "");
  // Settled, because the tab may have closed since it asked.
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: trouble ? "!" : number }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: trouble ? "#5f6368" : "#b3261e" }),
  ]);
}
