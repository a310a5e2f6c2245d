/** Keeps an open list honest: tells of comments that arrive, and of scanning or sending that stops. */

const EVERY_MILLISECONDS = 10_000;
const WHILE_READING_MILLISECONDS = 3000;

/**
 * @typedef {{id: number, text: string, threat: boolean}} Listed
 * @typedef {{comments: Listed[], ending: string, notices: string}} News
 */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const ending = find("#finished");
// It floats above the list, so that no card moves under a finger.
const headline = find("#news a");
const list = /** @type {HTMLElement | null} */ (document.querySelector("#review"));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();
/** @type {AbortController | undefined} */
let underWay;
let timer = 0;

/** @param {string} html The server's own markup, which holds no comment. */
const parse = (html) => document.createRange().createContextualFragment(html);

/**
 * Leaving a place alone while its content is the same keeps the reader's focus.
 * @param {Element} place
 * @param {string} html
 */
function show(place, html) {
  if (shown.get(place) !== html) place.replaceChildren(parse(html));
  shown.set(place, html);
}

/** @param {string} title */
function endWith(title) {
  if (shown.get(ending) === title) return;
  ending.replaceChildren(/** @type {HTMLTemplateElement} */ (find("#plain-ending")).content.cloneNode(true));
  find("#finished .empty-title").textContent = title;
  shown.set(ending, title);
}

/** @param {string} text */
function announce(text) {
  headline.hidden = !text;
  if (headline.textContent !== text) headline.textContent = text;
}

/**
 * Those of the list's first comments that the page lacks, apart from any that it has yet to load.
 * @param {Listed[]} first
 */
function arrivals(first) {
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#cards > *")]);
  const onPage = new Set(cards.map((card) => `${card.dataset.id} ${card.dataset.text}`));
  const known = first.map((comment) => onPage.has(`${comment.id} ${comment.text}`));
  return first.filter((_, place) => !known[place] && (!list?.dataset.after || known.includes(true, place)));
}

/** @param {ParentNode} banner */
const headlinesIn = (banner) =>
  [...banner.querySelectorAll("[data-headline]")].map((notice) => notice.getAttribute("data-headline"));

/** @param {News} news */
function tell(news) {
  const arrived = arrivals(news.comments);
  const threat = arrived.some((comment) => comment.threat);
  const inUse = document.querySelector(":popover-open, :is(input, select):focus");
  if (!list && arrived.length && !inUse) return location.reload();
  if (ending.hidden) {
    const told = headlinesIn(find("#notices"));
    const trouble = headlinesIn(parse(news.notices)).find((text) => !told.includes(text));
    return announce(threat ? "A likely threat has arrived. Show it" : trouble ? `${trouble}. See why` : "");
  }
  announce("");
  show(find("#notices"), news.notices);
  if (arrived.length) endWith(threat ? "A likely threat has arrived" : "More comments have arrived");
  else show(ending, news.ending);
}

async function look() {
  clearTimeout(timer);
  underWay?.abort();
  if (document.hidden) return;
  const { signal } = (underWay = new AbortController());
  const url = new URL(ending.dataset.news ?? "", location.href);
  if (!list) url.searchParams.set("empty", "yes");
  try {
    const response = await fetch(url, { signal, headers: { Accept: "application/json" } });
    if (!response.ok) throw new Error(response.statusText);
    tell(await response.json());
  } catch {
    if (signal.aborted) return;
    endWith("This page cannot tell whether more comments have arrived");
    if (ending.hidden && headline.hidden) announce("This page cannot look for new comments. Reload it");
  }
  lookLater();
}

function lookLater() {
  const reading = !ending.hidden && ending.querySelector("[data-state=reading]");
  timer = window.setTimeout(look, reading ? WHILE_READING_MILLISECONDS : EVERY_MILLISECONDS);
}

// The list shows its ending when the last card is decided. What it said earlier may be out of date by then.
new MutationObserver(() => {
  show(ending, "");
  if (!ending.hidden) look();
}).observe(ending, { attributeFilter: ["hidden"] });
document.addEventListener("visibilitychange", look);
lookLater();
