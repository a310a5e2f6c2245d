// The background script. The browser stops it whenever it is idle.

import "../settings.js";
import { currentProblem, problemWith, score } from "./scoring.js";

chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === "install") chrome.tabs.create({ url: chrome.runtime.getURL("pages/welcome.html") });
});

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (message.type === "score") score(message, sender.tab?.id).then(respond);
  else if (message.type === "check") currentProblem().then((problem) => respond({ problem }));
  else if (message.type === "try") problemWith(message.connection).then((problem) => respond({ problem }));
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
    chrome.action.setBadgeBackgroundColor({ tabId, color: trouble ? "#5f6368" : "#0f7162" }),
  ]);
}
