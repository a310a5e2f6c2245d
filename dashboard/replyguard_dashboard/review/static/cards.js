/** The comments on the page: moving among them, loading more, and keeping their decisions current. */
import { localizeTimes, showWords } from "../../shared/static/text.js";
import { showCounts } from "./counts.js";
import { byId, get, list } from "./server.js";
import { showError } from "./toast.js";

// The next page is fetched while this many comments are still to go, so a key press never waits for it.
const LOOK_AHEAD = 12;
const IDS_PER_REQUEST = 200;
// Less of a text than this is not enough to read.
const LINE_PIXELS = 12;

const holder = byId("cards");
const more = byId("more");
const [moreButton, moreSpinner] = /** @type {HTMLElement[]} */ ([...more.children]);

/** @type {Promise<void> | null} */
let loading = null;

export const allCards = () => /** @type {HTMLElement[]} */ ([...holder.children]);
export const currentCard = () => allCards().find((card) => card.classList.contains("current"));
/** @param {HTMLElement} card */
export const isOpen = (card) => !card.classList.contains("decided");
/** @param {HTMLElement} card */
export const controlsOf = (card) => /** @type {HTMLElement} */ (card.querySelector(".controls"));
/** @param {HTMLElement} card The comment's own words, or the whole card once it is folded. */
const textOf = (card) => (isOpen(card) && card.querySelector(".body > :has(+ .facts)")) || card;

/** @param {HTMLElement} card */
export function isInView(card) {
  const { top, bottom } = textOf(card).getBoundingClientRect();
  return (
    bottom > byId("toolbar").getBoundingClientRect().bottom + LINE_PIXELS && top < innerHeight - LINE_PIXELS
  );
}

/** @param {HTMLElement | undefined} card */
export function moveTo(card, { focus = true } = {}) {
  if (!card) return;
  currentCard()?.classList.remove("current");
  card.classList.add("current");
  if (focus) {
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
    if (!isInView(card)) textOf(card).scrollIntoView({ block: "center" });
  }
  if (allCards().length - allCards().indexOf(card) <= LOOK_AHEAD) loadMore();
}

/** @param {1 | -1} direction */
export function step(direction) {
  const current = currentCard();
  const cards = allCards().filter((card) => !card.hidden || card === current);
  moveTo(cards[current ? cards.indexOf(current) + direction : 0]);
}

/**
 * Take decided comments out of the way, or bring them back. The latest stays as one line, with its Undo.
 * @param {HTMLElement[]} cards
 * @param {boolean} decided
 */
export function markDecided(cards, decided) {
  for (const card of cards) card.classList.toggle("decided", decided);
  for (const card of decided ? allCards() : cards)
    card.hidden = !isOpen(card) && !(cards.length === 1 && card === cards[0]);
  byId("finished").hidden = Boolean(list.after) || allCards().some(isOpen);
}

/** @param {HTMLElement} card */
export function movePast(card) {
  const cards = allCards();
  moveTo(cards.slice(cards.indexOf(card)).find(isOpen) ?? card);
}

/**
 * Unfold comments whose decision failed, and go back to the first, unless the highlight is before it already.
 * @param {HTMLElement[]} cards
 */
export function bringBack(cards) {
  markDecided(cards, false);
  if (cards.length) moveTo(allCards().find((card) => cards.includes(card) || card === currentCard()));
}

/** @param {string} html Cards to take the place of those for the same comments. */
export function replaceCards(html) {
  for (const fresh of /** @type {HTMLElement[]} */ ([...parse(html).children])) {
    const stale = allCards().find((card) => card.dataset.id === fresh.dataset.id);
    fresh.classList.toggle("current", stale === currentCard());
    stale?.replaceWith(fresh);
  }
  holder.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {ParentNode} root */
export function applyShowAll(root) {
  const shown = byId("show-all").ariaPressed === "true";
  for (const button of root.querySelectorAll("[data-reveal]")) {
    showWords(/** @type {HTMLElement} */ (button.parentElement), shown);
  }
}

/**
 * @param {string} html The server's own markup, in which it has escaped every comment.
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const fragment = document.createRange().createContextualFragment(html);
  localizeTimes(fragment);
  applyShowAll(fragment);
  return fragment;
}

/** @param {string} after A cursor, or nothing to start the list afresh. */
async function load(after) {
  const page = await get(list.comments, { after });
  if (!after) {
    holder.replaceChildren();
    list.newest = page.newest;
  }
  const current = currentCard();
  const ranOut = current && !allCards().slice(allCards().indexOf(current)).some(isOpen);
  holder.append(parse(page.html));
  list.after = page.after ?? "";
  more.hidden = !list.after;
  markDecided([], false);
  if (ranOut) movePast(current);
  if (!after) moveTo(allCards()[0], { focus: false });
  holder.dispatchEvent(new Event("change", { bubbles: true }));
}

export function loadMore() {
  if (loading || !list.after) return;
  [moreButton.hidden, moreSpinner.hidden] = [true, false];
  loading = load(list.after)
    .catch(showError)
    .finally(() => {
      loading = null;
      [moreButton.hidden, moreSpinner.hidden] = [false, true];
    });
}

export async function reload() {
  await loading;
  await load("");
  document.dispatchEvent(new Event("list-reloaded"));
  await refresh([]);
}

/**
 * Show how the cards' decisions stand now.
 * @param {HTMLElement[]} cards
 */
export async function refresh(cards) {
  const batch = cards.slice(0, IDS_PER_REQUEST);
  const states = await get(list.states, { ids: batch.map((card) => card.dataset.id).join(" ") });
  showCounts(states);
  for (const card of batch) {
    const fresh = parse(states.controls[card.dataset.id ?? ""] ?? "").firstElementChild;
    // Replacing a button loses a press that is under way, and the focus.
    if (!fresh || fresh.isEqualNode(controlsOf(card))) continue;
    const hadFocus = card.querySelector(".controls:focus-within");
    controlsOf(card).replaceWith(fresh);
    if (hadFocus) card.focus({ preventScroll: true });
  }
  if (cards.length > batch.length) await refresh(cards.slice(batch.length));
}

/** @param {HTMLElement} card */
export async function toggleThread(card) {
  const button = /** @type {HTMLElement | null} */ (card.querySelector("[data-thread]"));
  const panel = /** @type {HTMLElement} */ (card.querySelector(".thread"));
  if (!button) return;
  if (panel.hidden) {
    button.ariaBusy = "true";
    const thread = await get(button.dataset.thread ?? "").finally(() => (button.ariaBusy = null));
    panel.replaceChildren(parse(thread.html));
  }
  panel.hidden = !panel.hidden;
  button.ariaExpanded = String(!panel.hidden);
}

/** @param {HTMLElement} card */
export function toggleWords(card) {
  const wrapper = card.querySelector(".body > div:not(.parent):has(> [data-reveal])");
  if (wrapper) showWords(wrapper, wrapper.classList.contains("blurred"));
}
