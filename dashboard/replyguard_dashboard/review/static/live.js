/** Keeps an open list honest: tells of comments that arrive, and of scanning or sending that stops. */
import { showCounts } from "./counts.js";

const EVERY_MILLISECONDS = 10_000;
const WHILE_READING_MILLISECONDS = 3000;
// The server names no more arrivals than fit on a page.
const MANY = 25;

/**
 * @typedef {{id: number, text: string, threat: boolean}} Listed
 * @typedef {import("./counts.js").Counts & {first: Listed[], newest: Listed[], ending: string, notices: string}} Update
 */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const ending = find("#finished");
// It floats above the list, so that no card moves under a finger.
const headline = find("#announcement a");
const banner = find("#notices");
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

/**
 * @param {string} text
 * @param {{urgent?: boolean, inPlace?: boolean}} [options] In place, a click shows the list afresh, not the page.
 */
function announce(text, { urgent = true, inPlace = false } = {}) {
  headline.hidden = !text;
  headline.classList.toggle("urgent", urgent);
  headline.toggleAttribute("data-show-new", inPlace);
  if (headline.textContent !== text) headline.textContent = text;
}

/**
 * The comments that the page lacks, apart from any that it has yet to load.
 * @param {Update} update
 */
function arrivals({ first, newest }) {
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#cards > *")]);
  const onPage = new Set(cards.map((card) => `${card.dataset.id} ${card.dataset.text}`));
  const known = first.map((comment) => onPage.has(`${comment.id} ${comment.text}`));
  const passed = first.filter(
    (_, place) => !known[place] && (!list?.dataset.after || known.includes(true, place)),
  );
  // A card of copies has the id of the latest.
  const isShown = (/** @type {Listed} */ { id, text }) =>
    cards.some((card) => card.dataset.text === text && Number(card.dataset.id) >= id);
  const stored = newest.filter((comment) => comment.id > Number(list?.dataset.newest) && !isShown(comment));
  return [...new Map([...passed, ...stored].map((comment) => [comment.id, comment])).values()];
}

/** @param {ParentNode} notices */
const headlinesIn = (notices) =>
  [...notices.querySelectorAll("[data-headline]")].map((notice) => notice.getAttribute("data-headline"));

/**
 * Each notice on the page gives way to its latest wording, or to word that it has ended. No card moves up.
 * @param {ParentNode} notices
 */
function updateNotices(notices) {
  for (const stale of /** @type {HTMLElement[]} */ ([...banner.children])) {
    const { topic } = stale.dataset;
    const latest =
      notices.querySelector(`[data-topic="${topic}"]`) ??
      /** @type {HTMLTemplateElement} */ (find("#resolved")).content.children[0];
    if (latest.textContent === stale.textContent) continue;
    const fresh = /** @type {HTMLElement} */ (latest.cloneNode(true));
    fresh.dataset.topic = topic;
    fresh.style.minHeight = `${stale.getBoundingClientRect().height}px`;
    stale.replaceWith(fresh);
    shown.delete(banner);
  }
}

/** @param {Update} update */
function tell(update) {
  const arrived = arrivals(update);
  const threat = arrived.some((comment) => comment.threat);
  const inUse = document.querySelector(":popover-open, :is(input, select):focus");
  if (!list && arrived.length && !inUse) return location.reload();
  // While a decision is being saved, these counts may be older than those on the page.
  if (!document.querySelector(".comment[aria-busy]")) showCounts(update);
  if (ending.hidden) {
    const notices = parse(update.notices);
    updateNotices(notices);
    const trouble = headlinesIn(notices).find((text) => !headlinesIn(banner).includes(text));
    if (threat) return announce("A likely threat has arrived. Show it", { inPlace: true });
    if (trouble) return announce(`${trouble}. See why`);
    const number = arrived.length < MANY ? arrived.length : `${MANY}+`;
    const text = number === 1 ? "1 new comment. Show it" : `${number} new comments. Show them`;
    return announce(number ? text : "", { urgent: false, inPlace: true });
  }
  announce("");
  show(banner, update.notices);
  if (arrived.length) endWith(threat ? "A likely threat has arrived" : "More comments have arrived");
  else show(ending, update.ending);
}

async function look() {
  clearTimeout(timer);
  underWay?.abort();
  if (document.hidden) return;
  const { signal } = (underWay = new AbortController());
  const url = new URL(ending.dataset.live ?? "", location.href);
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
document.addEventListener("list-reloaded", () => {
  announce("");
  look();
});
lookLater();
