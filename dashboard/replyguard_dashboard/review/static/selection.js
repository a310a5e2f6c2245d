/** Which comments are selected: some cards, or everything that matches the filter. */
import { allCards } from "./cards.js";
import { byId, list } from "./server.js";

/** @typedef {{cards: HTMLElement[], all: boolean}} Choice */

const selectAll = /** @type {HTMLInputElement} */ (byId("select-all"));
let allMatching = false;

/** @param {HTMLElement} card */
export const checkboxOf = (card) => /** @type {HTMLInputElement} */ (card.querySelector(".pick input"));

/** @returns {Choice} */
export const selection = () => ({ cards: allCards().filter((card) => checkboxOf(card).checked), all: allMatching });

/**
 * A card of copies is sent as a group until the server has said which comments it stands for.
 * @param {HTMLElement[]} cards
 */
export function fieldsFor(cards) {
  const groups = cards.filter((card) => "group" in card.dataset && !card.dataset.copies);
  const others = cards.filter((card) => !groups.includes(card));
  return {
    ids: others.map((card) => card.dataset.copies ?? card.dataset.id).join(" "),
    groups: groups.map((card) => card.dataset.id).join(" "),
  };
}

/** @param {boolean} selected */
export function selectListed(selected) {
  allMatching = false;
  for (const card of allCards()) checkboxOf(card).checked = selected && !card.classList.contains("decided");
  show();
}

function show() {
  const { cards } = selection();
  const none = cards.length === 0;
  selectAll.checked = !none;
  selectAll.indeterminate = !none && cards.length < allCards().length;
  byId("selected").textContent = allMatching ? `All ${byId("count").textContent}` : `${cards.length} selected`;
  byId("selected").hidden = byId("bulk").hidden = none;
  byId("unselected").hidden = byId("browsing").hidden = !none;
  byId("select-matching").hidden = allMatching || (!list.after && !selectAll.indeterminate);

  const evidence = /** @type {HTMLFormElement} */ (byId("evidence"));
  for (const [name, value] of Object.entries(fieldsFor(allMatching ? [] : cards))) evidence[name].value = value;
}

selectAll.addEventListener("change", () => selectListed(selectAll.checked));

byId("select-matching").addEventListener("click", () => {
  selectListed(true);
  allMatching = true;
  show();
});

byId("cards").addEventListener("change", (event) => {
  if (event.target instanceof HTMLInputElement) allMatching = false;
  if (allMatching) for (const card of allCards()) checkboxOf(card).checked = true;
  show();
});
