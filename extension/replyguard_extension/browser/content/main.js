// Joins the parts of the content script, and answers the popup.
/* global loadSettings, loadAlphabet, youtube, Policy, marks, Tracker, Scorer, summarise, jumpToNext */

const BADGE_DELAY_MS = 300;

/** @type {Policy | undefined} Absent for the moment that the settings take to load. */
let policy;
const loadingAlphabet = loadAlphabet();
let videoTitle = "";
let shownBadge = "";
let badgeTimer = 0;

/** @type {Tracker} */
const tracker = new Tracker({
  conceals: () => !policy || (policy.conceals && !policy.settings.paused && !scorer.serverIsAway),
  decide: (comment) => policy?.decide(comment, scorer.serverIsAway) ?? { view: "waiting" },
  settled(threads) {
    // The extension was removed or updated, and this copy can no longer reach it.
    if (!chrome.runtime?.id) return tracker.stop();
    for (const thread of threads) scorer.request(youtube.commentsIn(thread));
    const title = youtube.videoTitle();
    if (title && title !== videoTitle) scorer.request(tracker.comments.keys());
    videoTitle = title;
    badgeTimer ||= setTimeout(updateBadge, BADGE_DELAY_MS);
  },
});

/** @type {Scorer} */
const scorer = new Scorer({
  comments: tracker.comments,
  settings: () => policy?.settings,
  redraw: (elements) => tracker.redraw(elements),
});

async function applySettings() {
  const [settings, alphabet] = await Promise.all([loadSettings(), loadingAlphabet]);
  const before = policy?.settings;
  policy = new Policy(settings, alphabet);
  if (before?.server !== settings.server || before.sensitivity !== settings.sensitivity) {
    scorer.request(tracker.comments.keys());
  }
  scorer.retry();
  tracker.redraw();
}

function updateBadge() {
  badgeTimer = 0;
  if (!chrome.runtime?.id) return;
  const { counts, unreadable } = summarise(tracker.comments.values());
  const count = counts.politics + counts.religion + counts.other + counts.blocked;
  const trouble = !policy?.settings.paused && (unreadable || (scorer.serverIsAway && counts.unchecked > 0));
  const badge = `${count} ${trouble}`;
  if (badge === shownBadge) return;
  shownBadge = badge;
  chrome.runtime.sendMessage({ type: "badge", count, trouble }).catch(() => (shownBadge = ""));
}

/** @param {MouseEvent} event */
function toggleConcealment(event) {
  if (!(event.target instanceof Element)) return;
  const element = youtube.commentAround(event.target);
  const comment = element && tracker.comments.get(element);
  if (!comment?.decision || !marks.isToggle(event.target, comment.decision)) return;
  // The click must not also follow a link, or like the comment, under the blur.
  event.preventDefault();
  event.stopPropagation();
  comment.revealed = !comment.revealed;
  tracker.redraw([comment.element]);
}

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  if (message.type === "jump") jumpToNext(tracker.comments.values());
  if (message.type === "retry") scorer.retry();
  respond(summarise(tracker.comments.values()));
});
chrome.storage.local.onChanged.addListener(applySettings);
addEventListener("click", toggleConcealment, { capture: true });
// The browser clears the badge on leaving a page, also when it keeps the page for the Back button.
addEventListener("pageshow", ({ persisted }) => {
  shownBadge = "";
  if (persisted) applySettings();
});
applySettings();
chrome.runtime.sendMessage({ type: "score", texts: [] }).catch(() => {});
