/** Decisions show at once and are sent in order. One that fails is put back. */
import { allCards, markDecided, movePast, moveTo, parse, refresh, reload } from "./cards.js";
import { fieldsFor, selectListed } from "./selection.js";
import { byId, list, post } from "./server.js";
import { showError, showMessage } from "./toast.js";

/** @typedef {import("./selection.js").Choice} Choice */

const FINAL_ACTIONS = ["reject", "ban"];
const UNDO_SECONDS = 60;
const POLL_MILLISECONDS = 4000;

const dialog = /** @type {HTMLDialogElement} */ (byId("confirmation"));
/** @type {(Choice & {batch: number})[]} */
let history = [];
let lastRequest = Promise.resolve();
let unsaved = 0;

/** True from the key press that asks for a confirmation until it is answered. */
export let confirming = false;

/** @param {() => Promise<void>} request */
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
 * @param {string} action
 * @param {Choice} choice
 * @returns {Promise<Record<string, string> | null>} The form for exactly what was confirmed.
 */
async function confirm(action, { cards, all }) {
  confirming = true;
  try {
    await lastRequest;
    const preview = await post(list.preview, { action, ...(all ? { all: "yes" } : fieldsFor(cards)) });
    dialog.replaceChildren(parse(preview.html));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    if (dialog.returnValue !== "confirmed") return null;
    rememberCopies(cards, preview.copies);
    return { ids: preview.ids.join(" "), confirmed: "yes" };
  } finally {
    confirming = false;
  }
}

/**
 * @param {string} action
 * @param {Choice} choice
 */
export async function decide(action, choice) {
  const { cards, all } = choice;
  const isFinal = FINAL_ACTIONS.includes(action);
  if (confirming) return;
  const form = isFinal || all ? await confirm(action, choice) : undefined;
  if (form === null) return;

  if (all || cards.some((card) => card.querySelector(".pick :checked"))) selectListed(false);
  for (const card of cards) card.ariaBusy = "true";
  markDecided(cards, true);
  if (cards.length) movePast(cards[0]);
  unsaved += 1;
  enqueue(async () => {
    try {
      const outcome = await post(list.decide, { action, ...(form ?? fieldsFor(cards)) }).catch((error) => {
        markDecided(cards, false);
        throw error;
      });
      rememberCopies(cards, outcome.copies);
      if (outcome.batch) history.push({ ...choice, batch: outcome.batch });
      else markDecided(cards, false);
      showMessage(outcome.message, { undoable: Boolean(outcome.batch), seconds: isFinal ? UNDO_SECONDS : undefined });
      await (all ? reload() : refresh(cards));
    } finally {
      unsaved -= 1;
      for (const card of cards) card.ariaBusy = null;
    }
  });
}

/**
 * @param {Record<string, string>} form
 * @param {Choice} choice
 */
async function undo(form, { cards, all }) {
  const outcome = await post(list.undoUrl, form);
  await (all || cards.some((card) => !card.isConnected) ? reload() : refresh(cards));
  markDecided(cards, false);
  moveTo(cards.find((card) => card.isConnected));
  showMessage(outcome.message);
}

export function undoLast() {
  enqueue(async () => {
    const last = history.at(-1);
    if (!last) return showMessage("There is nothing to undo.");
    await undo({ batch: String(last.batch) }, last).catch((error) => {
      // After a lost connection the same undo can be tried again. A refusal is final.
      if (error.cause === "refused") history.pop();
      throw error;
    });
    history.pop();
  });
}

/** @param {HTMLElement} card */
export function undoCard(card) {
  enqueue(async () => {
    await undo({ ids: card.dataset.copies ?? card.dataset.id ?? "" }, { cards: [card], all: false });
    history = history.filter(({ cards }) => cards.length !== 1 || cards[0] !== card);
  });
}

setInterval(() => {
  const pending = allCards().filter((card) => card.querySelector("[data-pending]"));
  // Nobody asked for this request, so its failure is not announced. The next one will try again.
  if (pending.length && !document.hidden) enqueue(() => refresh(pending).catch(() => {}));
}, POLL_MILLISECONDS);

window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
