// What the popup and the toolbar icon say about the page.
/* global youtube, marks, chatFrame */
/* exported summarise, jumpToNext, jumpRound */

/** @type {WeakRef<HTMLElement> | undefined} */
let lastJump;
let isPastLast = false;
let isChatsTurn = false;

/**
 * Each comment once, though YouTube may hold it twice, and none that YouTube keeps out of sight.
 * @param {Iterable<PageComment>} comments
 */
function shownOnce(comments) {
  const shown = [...comments].filter(({ element }) => element.checkVisibility());
  return [...new Map(shown.map((comment) => [comment.id ?? comment, comment])).values()];
}

/**
 * Of the page and its live chat together.
 * @param {Iterable<PageComment>} comments
 * @param {boolean} scorerIsAway
 * @returns {Summary}
 */
function summarise(comments, scorerIsAway) {
  const none = { politics: 0, religion: 0, other: 0, spam: 0, blocked: 0, unchecked: 0, waiting: 0, all: 0 };
  const { counts, unreadable, outage } = chatFrame.summary() ?? {
    counts: none,
    unreadable: false,
    outage: false,
  };
  for (const { decision = {} } of shownOnce(comments)) {
    counts.all++;
    if (decision.category) counts[decision.category]++;
    else if (decision.state === "unchecked") counts.unchecked++;
    else if (decision.isAwaited) counts.waiting++;
  }
  return {
    counts,
    unreadable: unreadable || youtube.hasUnreadableSection(),
    outage: outage || (scorerIsAway && counts.unchecked > 0),
  };
}

/**
 * Go to the next marked comment down this document. After the last, one call finds none and the next starts over.
 * @param {Iterable<PageComment>} comments
 * @returns {boolean} Whether there was one.
 */
function jumpToNext(comments) {
  const marked = shownOnce([...comments].filter(({ decision }) => decision?.category))
    .map(({ element }) => ({ element, top: element.getBoundingClientRect().top }))
    .sort((one, other) => one.top - other.top);
  const last = marked.findIndex(
    ({ element, top }) => element === lastJump?.deref() && top >= 0 && top < innerHeight,
  );
  const below = last < 0 ? marked.find(({ top }) => top >= 0) : marked[last + 1];
  const next = isPastLast ? marked[0] : below;
  isPastLast = !next && marked.length > 0;
  if (!next) return false;
  lastJump = new WeakRef(next.element);
  marks.jumpTo(next.element);
  return true;
}

/**
 * Go through the page's marks, then its live chat's, and round again.
 * @param {Map<HTMLElement, PageComment>} comments
 */
function jumpRound(comments) {
  // Where only one of the two has marks, its turn comes again on the third try.
  for (let tries = 0; tries < 3; tries++) {
    if (isChatsTurn ? chatFrame.jump() : jumpToNext(comments.values())) return;
    isChatsTurn = !isChatsTurn;
  }
  isChatsTurn = false;
}
