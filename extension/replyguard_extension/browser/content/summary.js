// What the popup and the toolbar icon say about the page.
/* global youtube, marks */
/* exported summarise, jumpToNext */

/** @type {WeakRef<HTMLElement> | undefined} */
let lastJump;

/**
 * Each comment once, though YouTube may hold it twice, and none that YouTube keeps out of sight.
 * @param {Iterable<PageComment>} comments
 */
function shownOnce(comments) {
  const shown = [...comments].filter(({ element }) => element.checkVisibility());
  return [...new Map(shown.map((comment) => [comment.id ?? comment, comment])).values()];
}

/**
 * @param {Iterable<PageComment>} comments
 * @returns {Summary}
 */
function summarise(comments) {
  const counts = {
    politics: 0,
    religion: 0,
    other: 0,
    spam: 0,
    blocked: 0,
    review: 0,
    unchecked: 0,
    waiting: 0,
    all: 0,
  };
  for (const { decision = {} } of shownOnce(comments)) {
    counts.all++;
    if (decision.category) counts[decision.category]++;
    else if (decision.view === "faint") counts.review++;
    else if (decision.state === "unchecked") counts.unchecked++;
    else if (!decision.state) counts.waiting++;
  }
  return { counts, unreadable: youtube.hasUnreadableSection() };
}

/**
 * Go to the next marked comment down the page, and from the last to the first.
 * @param {Iterable<PageComment>} comments
 */
function jumpToNext(comments) {
  const marked = shownOnce([...comments].filter(({ decision }) => decision?.category))
    .map(({ element }) => ({ element, top: element.getBoundingClientRect().top }))
    .sort((one, other) => one.top - other.top);
  const last = marked.findIndex(
    ({ element, top }) => element === lastJump?.deref() && top >= 0 && top < innerHeight,
  );
  const next = (last < 0 ? marked.find(({ top }) => top >= 0) : marked[last + 1]) ?? marked[0];
  if (!next) return;
  lastJump = new WeakRef(next.element);
  marks.jumpTo(next.element);
}
