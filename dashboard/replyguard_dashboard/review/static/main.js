/** Connects the list's keys and buttons to what they do. */
import {
  allCards,
  applyShowAll,
  currentCard,
  isInView,
  isOpen,
  loadMore,
  moveTo,
  step,
  toggleThread,
  toggleWords,
} from "./cards.js";
import { decide, showNew, undoCard, undoLast } from "./deciding.js";
import { asking } from "./dialog.js";
import { checkboxOf, selection } from "./selection.js";
import { byId } from "./server.js";
import { ignoreSecondTap } from "./taps.js";
import { showError } from "./toast.js";

const SHOW_ALL = "show all text";

/** @param {Event} event */
const cardOf = (event) => allCards().find((card) => card.contains(/** @type {Node} */ (event.target)));

/**
 * A key never acts on a comment that is out of view. It shows the comment instead.
 * @param {(card: HTMLElement) => unknown} act
 */
const onCurrent = (act) => () => {
  const card = currentCard();
  return card && (isInView(card) ? act(card) : moveTo(card));
};

/**
 * Press the button that a mouse would: the selection's if there is one, else the current comment's.
 * @param {string} action
 */
function press(action) {
  /** @param {HTMLElement} place */
  const click = (place) =>
    /** @type {HTMLElement | null} */ (place.querySelector(`[data-action="${action}"]`))?.click();
  if (selection().cards.length) click(byId("bulk"));
  // One press too many at the end of a list must not overturn the last decision.
  else onCurrent((card) => isOpen(card) && click(card))();
}

/** @param {boolean} shown */
function showAll(shown) {
  byId("show-all").ariaPressed = String(shown);
  applyShowAll(byId("cards"));
  localStorage.setItem(SHOW_ALL, String(shown));
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  a: () => press("keep"),
  h: () => press("hold"),
  r: () => press("reject"),
  b: () => press("ban"),
  u: undoLast,
  s: onCurrent(toggleWords),
  t: onCurrent((card) => toggleThread(card).catch(showError)),
  x: onCurrent((card) => checkboxOf(card).click()),
  "?": () => byId("keys").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // Held down on Reject, it would go on to confirm the dialog.
  if (key === "enter" && event.repeat) event.preventDefault();
  const typing = /** @type {Element} */ (event.target).matches(
    "input:not([type=checkbox]), select, textarea",
  );
  if (!Object.hasOwn(KEYS, key) || typing || asking || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key !== "?" && document.querySelector(":popover-open")) return;
  event.preventDefault();
  // A key that is held down must not decide on a whole queue.
  if (!event.repeat || key === "j" || key === "k") KEYS[key]();
});

byId("cards").addEventListener("focusin", (event) => {
  moveTo(cardOf(event), { focus: false });
});

document.addEventListener("click", ignoreSecondTap, { capture: true });
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const card = cardOf(event);
  const button = target.closest("button");
  moveTo(card, { focus: false });
  if (button?.dataset.action) {
    const choice = card ? { cards: [card], all: false } : selection();
    decide(button.dataset.action, "all" in button.dataset ? { cards: [], all: true } : choice).catch(
      showError,
    );
  }
  if (card && button?.matches("[data-undo]")) undoCard(card);
  if (card && button?.matches("[data-thread]")) toggleThread(card).catch(showError);
  if (button?.closest("#toast")) undoLast();
  if (button?.id === "show-all") showAll(button.ariaPressed !== "true");
  if (target.closest("[data-show-new]")) {
    event.preventDefault();
    showNew();
  }
  if (target.closest("#more a")) {
    event.preventDefault();
    loadMore();
  }
});

byId("sort").addEventListener("change", ({ target }) => {
  const url = new URL(location.href);
  url.searchParams.set("sort", /** @type {HTMLSelectElement} */ (target).value);
  url.searchParams.delete("after");
  location.assign(url);
});

new IntersectionObserver(([end]) => end.isIntersecting && loadMore(), { rootMargin: "800px" }).observe(
  byId("more"),
);
moveTo(allCards()[0], { focus: false });
showAll(localStorage.getItem(SHOW_ALL) === "true");
