// Joins the parts of the content script, and answers the popup. Live chat's frame runs a copy of its own.
/* global loadSettings, loadAlphabet, Policy, marks, Tracker, Scorer, chatFrame */
/* global summarise, jumpToNext, jumpRound */

// YouTube takes comments out of sight in many ways, and few of them change the comment itself.
const REPORT_EVERY_MS = 500;

/** @type {Policy | undefined} Absent for the moment that the settings take to load. */
let policy;
const loadingAlphabet = loadAlphabet();
let shownBadge = "";

/** @type {Tracker} */
const tracker = new Tracker({
  conceals: () => !policy || (policy.conceals && !scorer.isAway),
  found: (comment) => scorer.request(comment),
  decide: (comment) => policy?.decide(comment, scorer.isAway) ?? { view: "waiting" },
  // Without an id, the extension was removed or updated, and this copy can no longer reach it.
  settled: () => (chrome.runtime?.id ? scorer.start() : leavePage()),
});
const scorer = new Scorer(tracker);
const reporting = setInterval(report, REPORT_EVERY_MS);

function leavePage() {
  clearInterval(reporting);
  scorer.configure(undefined);
  tracker.stop();
}

async function applySettings() {
  const [settings, alphabet] = await Promise.all([loadSettings(), loadingAlphabet]);
  policy = new Policy(settings, alphabet);
  scorer.configure(policy.verdictStrength ? settings : undefined);
  tracker.redraw();
}

function summary() {
  return summarise(tracker.comments.values(), scorer.isAway);
}

function report() {
  if (!chrome.runtime?.id) return leavePage();
  if (document.hidden) return;
  if (chatFrame.isThis) return chatFrame.publish(summary());
  const { counts, unreadable, outage } = summary();
  const count = counts.politics + counts.religion + counts.other + counts.spam + counts.blocked;
  const trouble = Boolean(policy?.isOn) && (unreadable || outage);
  const badge = `${count} ${trouble}`;
  if (badge === shownBadge) return;
  shownBadge = badge;
  chrome.runtime.sendMessage({ type: "badge", count, trouble }).catch(() => (shownBadge = ""));
}

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  if (message.type === "retry") scorer.retry();
  if (chatFrame.isThis) return;
  if (message.type === "jump") jumpRound(tracker.comments);
  respond(summary());
});
chatFrame.onJump(() => jumpToNext(tracker.comments.values()));
marks.revealOnClick(tracker.comments, (comment) => tracker.redraw([comment.element]));
chrome.storage.local.onChanged.addListener(applySettings);
// The browser clears the badge on leaving a page, also when it keeps the page for the Back button.
addEventListener("pageshow", ({ persisted }) => {
  shownBadge = "";
  if (persisted) applySettings();
});
applySettings();
