/** Decisions show at once and are sent in order. One that fails is put back. */
import {
  allCards,
  bringBack,
  controlsOf,
  currentCard,
  markDecided,
  movePast,
  moveTo,
  refresh,
  reload,
  replaceCards,
} from "./cards.js";
import { asking, showDialog } from "./dialog.js";
import { fieldsFor, fieldsForAll, idsOf, selectListed } from "./selection.js";
import { list, post, Refusal } from "./server.js";
import { showError, showMessage } from "./toast.js";

/** @typedef {import("./selection.js").Choice} Choice */

const FINAL_ACTIONS = ["reject", "ban"];
const UNDO_SECONDS = 60;
const POLL_MILLISECONDS = 4000;
// For this long after the highlight has jumped back, a key was meant for the comment that it left.
const REACTION_MILLISECONDS = 700;

/** @type {(Choice & {batch: string})[]} */
let history = [];
/** @type {Map<Choice, {action: string, batches: (string | undefined)[]}>} Decisions that may or may not be saved. */
const unanswered = new Map();
let lastFailure = { action: "", at: -Infinity };
/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();
let unsaved = 0;

/** @param {() => Promise<unknown>} request */
function enqueue(request) {
  lastRequest = lastRequest.then(request).catch(showError);
}

/**
 * @param {HTMLElement[]} cards
 * @param {Record<string, number[]>} copies
 */
function rememberCopies(cards, copies) {
  for (const card of cards) {
    const ids = copies[card.dataset.id ?? ""];
    if (ids) card.dataset.copies = ids.join(" ");
  }
}

/**
 * Show the new text of comments that were edited. Any other error is thrown on.
 * @param {unknown} error
 * @param {HTMLElement[]} cards
 */
async function showEdits(error, cards) {
  if (!(error instanceof Refusal && error.answer.html && error.answer.cards)) throw error;
  // The edited comment may have been one of these copies.
  for (const card of cards) delete card.dataset.copies;
  // A campaign's card has to be made anew, without the edited comment.
  if (cards.some((card) => card.dataset.members)) await reload();
  else replaceCards(error.answer.cards);
  showMessage("");
  await showDialog({ html: error.answer.html });
  moveTo(currentCard());
  return null;
}

/**
 * @param {string} action
 * @param {Choice} choice
 * @returns {Promise<Record<string, string> | null>} The form for exactly what was confirmed.
 */
async function confirm(action, { cards, all }) {
  const request = lastRequest.then(() =>
    post(list.preview, { action, ...(all ? fieldsForAll() : fieldsFor(cards)) }),
  );
  const preview = await showDialog(request).catch((error) => showEdits(error, cards));
  if (!preview) return null;
  rememberCopies(cards, preview.copies);
  return { ids: preview.ids.join(" "), texts: preview.texts, confirmed: "yes" };
}

/**
 * @param {string} action
 * @param {Choice} choice
 */
export async function decide(action, choice) {
  const { cards, all } = choice;
  const isMisaimed =
    action !== lastFailure.action && performance.now() - lastFailure.at < REACTION_MILLISECONDS;
  if (asking || isMisaimed) return;
  const form = FINAL_ACTIONS.includes(action) || all ? await confirm(action, choice) : undefined;
  if (form === null) return;

  if (all || cards.some((card) => card.querySelector(".pick :checked"))) selectListed(false);
  for (const card of cards) card.ariaBusy = "true";
  markDecided(cards, true);
  if (cards.length) movePast(cards[0]);
  unsaved += 1;
  enqueue(() => save(action, choice, form ?? fieldsFor(cards)));
}

/**
 * @param {string} action
 * @param {Choice} choice
 * @param {Record<string, string>} form
 */
async function save(action, choice, form) {
  const { cards, all } = choice;
  const settle = () => {
    unsaved -= 1;
    for (const card of cards) card.ariaBusy = null;
  };
  let outcome;
  try {
    outcome = await post(list.decide, { action, ...form });
  } catch (error) {
    settle();
    return recover(error, action, choice);
  }
  for (const earlier of unanswered.keys())
    if (earlier.cards.some((card) => cards.includes(card))) unanswered.delete(earlier);
  rememberCopies(cards, outcome.copies);
  if (outcome.batch) history.push({ ...choice, batch: String(outcome.batch) });
  else markDecided(cards, false);
  const seconds = FINAL_ACTIONS.includes(action) ? UNDO_SECONDS : undefined;
  showMessage(outcome.message, { undoable: Boolean(outcome.batch), seconds });
  await (all ? reload() : refresh(cards)).finally(settle);
}

/**
 * @param {unknown} error
 * @param {string} action
 * @param {Choice} choice
 */
async function recover(error, action, choice) {
  bringBack(choice.cards);
  lastFailure = { action, at: performance.now() };
  if (error instanceof Refusal) return showEdits(error, choice.cards);
  const cards = choice.all ? allCards() : choice.cards;
  unanswered.set(
    { ...choice, cards },
    { action, batches: cards.map((card) => controlsOf(card).dataset.batch) },
  );
  for (const card of cards) controlsOf(card).classList.add("unanswered");
  showError(error);
  await poll();
}

/** Bring pending decisions up to date, and find out whether unanswered ones were saved after all. */
async function poll() {
  const doubtful = [...unanswered.keys()].flatMap(({ cards }) => cards);
  const cards = allCards().filter((card) => doubtful.includes(card) || "pending" in controlsOf(card).dataset);
  // Nobody asked for this request, so its failure is not announced. The next one will try again.
  if (cards.length) await refresh(cards).catch(() => {});
  for (const [choice, { action, batches }] of unanswered) {
    const states = choice.cards.map((card) => controlsOf(card).dataset);
    const batch = states.find((state, at) => state.decision === action && state.batch !== batches[at])?.batch;
    if (!batch) continue;
    unanswered.delete(choice);
    history.push({ ...choice, batch });
    markDecided(
      choice.cards.filter((_, at) => states[at].batch === batch),
      true,
    );
    showMessage("The answer was lost, but your decision was saved.", {
      undoable: true,
      seconds: UNDO_SECONDS,
    });
  }
}

/**
 * @param {Record<string, string>} form
 * @param {Choice} choice
 */
async function undo(form, { cards, all }) {
  const outcome = await post(list.undoUrl, form).catch(async (error) => {
    // The card may be out of date, or only the answer may have been lost.
    await refresh(cards).catch(() => {});
    markDecided(
      cards.filter((card) => controlsOf(card).dataset.batch !== form.batch),
      false,
    );
    throw error;
  });
  await (all || cards.some((card) => !card.isConnected) ? reload() : refresh(cards));
  markDecided(cards, false);
  moveTo(cards.find((card) => card.isConnected));
  showMessage(outcome.message);
}

/** Start the list afresh, once every decision is saved. */
export function showNew() {
  enqueue(async () => {
    await reload();
    scrollTo(0, 0);
  });
}

export function undoLast() {
  enqueue(async () => {
    const last = history.at(-1);
    if (!last) return showMessage("There is nothing to undo.");
    await undo({ batch: last.batch }, last).catch((error) => {
      // After a lost connection the same undo can be tried again. A refusal is final.
      if (error instanceof Refusal) history.pop();
      throw error;
    });
    history.pop();
  });
}

/** @param {HTMLElement} card */
export function undoCard(card) {
  // Only the decision that the card shows, and not one made since.
  const batch = controlsOf(card).dataset.batch ?? "";
  // After a lost answer a group's copies are not known, so its whole decision is undone.
  const all = "group" in card.dataset && !card.dataset.copies;
  enqueue(async () => {
    await undo({ batch, ids: all ? "" : idsOf([card]) }, { cards: [card], all });
    history = history.filter((step) => step.batch !== batch || step.cards.length !== 1);
  });
}

setInterval(() => document.hidden || enqueue(poll), POLL_MILLISECONDS);

window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
